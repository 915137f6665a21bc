"""GitHub's API shows the previous head for one read after a push. The Action must not pass the new head unreviewed."""

from mishaps_kit import JOB, NEW_PAY, PAY, action, commit, end, make

GATE = {".reviewbot.toml": 'fail-on = "breaks"\n'}
repo = make(GATE | {"pay.py": PAY, "job.py": JOB})
old = commit(repo, {"notes.txt": "1"}, "pr")
commit(repo, {"pay.py": NEW_PAY})
done, checks, _ = action(repo, api_head=old, lagging_reads=1)
end(done.returncode != 0, f"exit {done.returncode}, checks {checks}: {done.stdout}")
