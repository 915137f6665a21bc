"""With fail-on = breaks, a changed source that could not be read must not give the check `success`."""

from mishaps_kit import JOB, NEW_PAY, PAY, action, commit, end, make

GATE = {".reviewbot.toml": 'fail-on = "breaks"\n'}
TABLE = "T = [\n" + "    'abcdefghijklmnopqrstuvwxyz',\n" * 70_000 + "]\n"
saw = {}
for name, (before, after) in {
    "over 2 MB": (PAY + TABLE, NEW_PAY + TABLE),
    "syntax error": (PAY, NEW_PAY.replace("):", ":")),
}.items():
    repo = make(GATE | {"pay.py": before, "job.py": JOB})
    commit(repo, {"pay.py": after}, "pr")
    done, checks, _ = action(repo)
    saw[name] = done.returncode, checks
end(all(checks != ["success"] for _, checks in saw.values()), f"(exit, checks): {saw}")
