"""In a --filter=tree:0 clone whose remote answers, the first review must find what the second does."""

from mishaps_kit import JOB, NEW_PAY, PAY, RB, TOP, commit, end, git, make, run

origin = make({"pay.py": PAY, "job.py": JOB})
git(origin, "config", "uploadpack.allowFilter", "true"), git(origin, "config", "uploadpack.allowAnySHA1InWant", "true")
commit(origin, {"pay.py": NEW_PAY}, "feature"), git(origin, "switch", "-q", "main")
git(TOP, "clone", "-q", "--filter=tree:0", "--branch=feature", origin.as_uri(), "clone")
first, second = (run(TOP / "clone", RB, "local", "--fail-on", "breaks") for _ in range(2))
end(first.returncode == 1, f"first run exits {first.returncode}, second {second.returncode}: {first.stdout[:200]}")
