"""A push of an orphan branch and a breaking branch must still be stopped for the second."""

from mishaps_kit import JOB, NEW_PAY, PAY, RB, TOP, commit, end, git, make, run

repo = make({"pay.py": PAY, "job.py": JOB})
(
    git(TOP, "init", "-q", "--bare", "remote.git"),
    git(repo, "remote", "add", "origin", TOP / "remote.git"),
    git(repo, "push", "-q", "origin", "main"),
)
run(repo, RB, "hook", "install", "--fail-on", "breaks")
git(repo, "switch", "-q", "--orphan", "docs"), commit(repo, {"index.html": "x"}), git(repo, "switch", "-q", "main")
commit(repo, {"pay.py": NEW_PAY}, "feature")
done = run(repo, "git", "push", "origin", "docs", "feature")
end(done.returncode != 0, f"the push exits {done.returncode}: {done.stderr[:48]}")
