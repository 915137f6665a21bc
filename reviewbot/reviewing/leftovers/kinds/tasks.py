"""Make targets, tasks, package scripts and installed commands that are gone, and are still run."""

import re
from posixpath import dirname
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, either, written
from reviewbot.reviewing.leftovers.kind import Kind
from reviewbot.reviewing.places import MAKEFILES

_MANIFEST = r"(?:^|/)package\.json$"
_TASKFILE = r"(?:^|/)[Tt]askfile(?:\.dist)?\.ya?ml$"
_SECTION = re.compile(r'\s*"([^"]+)"\s*:\s*\{')

_is_target = written(r"^(?:[\w./-]+ +)*§(?: +[\w./-]+)* *::?(?!=)", within=MAKEFILES)
_is_prerequisite = written(r"^(?!\.PHONY)[^\s:=][^:=]*:[^=#]*(?<!\S)§(?!\S)", within=MAKEFILES)
_is_made = written(
    r"(?:(?:^|[`;&|(:$@-]|\b(?:RUN|run|sudo))\s*(?:make|just)|\$[({]MAKE[)}])(?: +(?:-[\w-]+|\w+=\S*))* +§"
)
_is_key = written(r'^\s*"§"\s*:', within=_MANIFEST)
_is_run = written(r"\b(?:npm run(?:-script)?|bun run|(?:yarn|pnpm)(?: run)?)(?: +(?:-s|--silent))? +§")
_is_task_key = written(r"^\s+Q?§Q?:(?:\s|$)", within=_TASKFILE)
_is_task_run = either(
    written(r"(?:^|[`;&|($]|\b(?:RUN|run:|[cC]md:)|^\s*-)\s*task(?: +-[\w-]+)* +§"),
    written(r"\btask:\s*Q?§", r"\bdeps:.*[\[ ]§", r"^\s*- §\s*$", within=_TASKFILE),
)
_is_entry_point = written(r"^\s*Q?§Q?\s*=\s*Q[\w.]+:", within=r"(?:^|/)pyproject\.toml$")
_is_program = written(
    r"(?:^\s*|[;&|]\s+|\$\(|\b(?:RUN|CMD|ENTRYPOINT|run:?|command:|exec|npx)\s+(?:\[Q)?)§(?:Q|$|\s(?!\s*[=:]))"
)
_RUNS_PROGRAMS = re.compile(rf"{MAKEFILES}|\.(?:sh|bash|ya?ml)$|Dockerfile|Procfile")


def _section(hit: Hit) -> str:
    sections = (_SECTION.match(line) for line in reversed(hit.lines[: hit.line - 1]))
    return next((section[1] for section in sections if section), "")


def _is_script(hit: Hit) -> bool:
    return _is_key(hit) and _section(hit) == "scripts"


def _is_task(hit: Hit) -> bool:
    return _is_task_key(hit) and hit.nesting.split("\n")[1:] == ["tasks:"]


def _is_command(hit: Hit) -> bool:
    if _is_entry_point(hit):
        return hit.nesting.rstrip().endswith("scripts]")
    return _is_key(hit) and _section(hit) == "bin" and bool(re.search(r'"\s*:\s*"[^"]*(?:/|js")', hit.after))


def _is_in_reach(definition: Hit, use: Hit) -> bool:
    """Return whether a use lies in the definition's project, or names its folder."""
    folder = dirname(definition.path)
    return not folder or use.path.startswith(f"{folder}/") or folder in "\n".join(use.lines)


KINDS: Final = (
    Kind(
        "make target",
        r"\w[\w./-]*\w",
        clue=r"^\w[^=(]*:",
        defines=_is_target,
        uses=either(_is_made, _is_prerequisite),
        summary="is no longer a target",
        verb="makes",
        keeps=lambda _: False,
        documents=_is_made,
        # A target that names a file may be made by a pattern's rule, or be in the repository.
        belongs=lambda target, use: _is_in_reach(target, use) and not re.search(r"[./]", target.name),
        beside=("make", "MAKE", "just"),
        home=MAKEFILES,
    ),
    Kind(
        "task",
        r"\w[\w:.-]*\w",
        clue=r"^ {2,4}[\w\"][\w:.\"-]+:\s*$",
        defines=_is_task,
        uses=_is_task_run,
        summary="is no longer a task",
        verb="runs",
        keeps=written(r"\baliases:.*§"),
        documents=_is_task_run,
        belongs=_is_in_reach,
        beside=("task",),
        home=_TASKFILE,
    ),
    Kind(
        "package script",
        r"\w[\w:.-]*\w",
        clue=r'^\s*"[^"]+"\s*:\s*"',
        defines=_is_script,
        uses=_is_run,
        summary="is no longer a script",
        verb="runs",
        keeps=_is_key,  # `yarn NAME` also runs a dependency's program.
        documents=_is_run,
        belongs=_is_in_reach,
        beside=("npm", "yarn", "pnpm", "bun"),
        home=_MANIFEST,
    ),
    Kind(
        "command",
        r"\w[\w.-]*\w",
        clue=r"""^\s*"?[\w.-]+"?\s*[:=]\s*["']""",
        defines=_is_command,
        uses=lambda hit: bool(_RUNS_PROGRAMS.search(hit.path)) and _is_program(hit),
        summary="is no longer installed",
        verb="runs",
        keeps=lambda hit: _is_key(hit) or hit.path.endswith(("setup.py", "setup.cfg")),
    ),
)
