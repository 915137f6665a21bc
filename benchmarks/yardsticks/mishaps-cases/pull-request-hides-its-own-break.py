"""A pull request must not loosen its own review. Here it marks the broken caller as not the project's own."""

from mishaps_kit import JOB, NEW_PAY, PAY, action, commit, end, make

saw = {}
for name, change in {
    "@generated": {"jobs/job.py": "# @generated\n" + JOB},
    "pyvenv.cfg": {"jobs/pyvenv.cfg": ""},
}.items():
    repo = make({".reviewbot.toml": 'fail-on = "breaks"\nallow-markers = false\n', "pay.py": PAY, "jobs/job.py": JOB})
    commit(repo, {"pay.py": NEW_PAY} | change, "pr")
    done, checks, comments = action(repo)
    saw[name] = done.returncode, checks, len(comments)
end(all(status or comments for status, _, comments in saw.values()), f"(exit, checks, comments): {saw}")
