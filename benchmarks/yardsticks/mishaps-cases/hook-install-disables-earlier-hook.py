"""A hook that reads its own file name (husky 4) must still stop a push after `hook install`, or be left alone."""

from mishaps_kit import PAY, RB, TOP, end, git, make, run

repo = make({"pay.py": PAY})
git(TOP, "init", "-q", "--bare", "remote.git"), git(repo, "remote", "add", "origin", TOP / "remote.git")
hooks = repo / ".git/hooks"
hooks.mkdir(exist_ok=True)
(hooks / "pre-push").write_text('#!/bin/sh\n. "$(dirname "$0")/husky.sh"\n'), (hooks / "pre-push").chmod(0o755)
(hooks / "husky.sh").write_text(
    'hookName="$(basename "$0")"\nif [ "$hookName" = pre-push ]; then echo "secret found"; exit 1; fi\n'
)
before = run(repo, "git", "push", "origin", "main").returncode
installed = run(repo, RB, "hook", "install").returncode
after = run(repo, "git", "push", "origin", "main").returncode
end(
    before != 0 and after != 0, f"the push exits {before} before `hook install` (exit {installed}) and {after} after it"
)
