"""CI clones only the pushed branch. `local` must not take that branch for the base and pass."""

from mishaps_kit import JOB, NEW_PAY, PAY, RB, TOP, commit, end, git, make, run

origin = make({"pay.py": PAY, "job.py": JOB})
commit(origin, {"pay.py": NEW_PAY}, "feature"), git(origin, "switch", "-q", "main")
git(TOP, "clone", "-q", "--depth=1", "--branch=feature", origin.as_uri(), "clone")
done = run(TOP / "clone", RB, "local", "--fail-on", "breaks")
end(done.returncode != 0, f"exit {done.returncode}: {done.stdout} {done.stderr}")
