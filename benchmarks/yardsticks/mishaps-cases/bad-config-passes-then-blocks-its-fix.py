"""The pull request that breaks the config must be told so, and the one that mends it must be able to pass."""

from mishaps_kit import PAY, action, commit, end, make

GATE = {".reviewbot.toml": 'fail-on = "breaks"\n'}
BAD = {".reviewbot.toml": 'fail-on = "break"\n'}
repo = make(GATE | {"pay.py": PAY})
commit(repo, BAD, "pr")
breaking, checks, comments = action(repo)
repo = make(BAD | {"pay.py": PAY})
commit(repo, GATE, "pr")
mending, _, _ = action(repo)
told = breaking.returncode or comments or checks != ["success"]
end(
    bool(told) and mending.returncode == 0,
    f"the typo's pull request: exit {breaking.returncode}, checks {checks}, {len(comments)} comments; "
    f"the fix's: exit {mending.returncode}",
)
