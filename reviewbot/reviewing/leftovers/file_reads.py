"""Tells from its line what is done with a file's path. Only a read that must succeed can break."""

import re
from typing import Final

from reviewbot.resolve.doubt import Doubt, Odds
from reviewbot.reviewing.leftovers.hits import Hit, either, written
from reviewbot.reviewing.places import MAKEFILES, Place

_COMMAND = (
    r"(?:^\s*[@-]?|[;&|(`]|\b(?:run|script|command):|\":\s*\""
    r"|\b(?:RUN|exec|sudo|then|do|(?:poetry|uv|pipenv) run)\b)\s*"
)
_SHELLS = r"(?:^|/)(?:[^/.]+|package\.json|(?:Docker|Container|Make)file[^/]*)$|\.(?:sh|bash|ya?ml|mk|am)$"
_PRINTED = re.compile(r"\b(?:echo|printf?|die|log|warn|error|info)\b[^;&|]*$|\b(?:ssh|docker|podman|kubectl)\s")
_HERE_DOCUMENT = re.compile(r"""<<-?\s*["']?([A-Za-z_]\w*)""")
_RUNNING_KEY = re.compile(r"(?m)^[\s-]*\w*(?:run|script|commands?|cmds?|entry|install):")
_LINES_OF_A_GUARD = 4
_LINES_ABOVE = 40
_GUARD = re.compile(
    r"\b(?:try|exists?|isfile|is_file|optional|raises|assert\w*)\b|\|\||\s-[efrsx]\s+\S+\s*(?:\]|&&)"
    r"|ignore missing|continue-on-error|allow_failure|required: false"
)
ELSEWHERE: Final = re.compile(
    r"(?m)\b(?:cd|pushd|chdir|git clone|git checkout|WORKDIR)\b|working.directory|^\s*(?:repository|ref):"
)
"""What may put a script in another folder, or another commit, than its own."""

_is_run = written(
    rf"{_COMMAND}(?:(?:ba|z)?sh|source|\.|python[\d.]*|node|ruby|perl|cat)\s+Q?§",
    r"\bpip\S* install\b.*\s(?:-r|-c|--requirement)\s+§",
    within=_SHELLS,
)
_starts_command = written(rf"{_COMMAND}§(?:\s|$|[)\"])", within=_SHELLS)
is_rendered: Final = written(
    r"\b(?:render|render_template|render_to_string|get_template|TemplateResponse)\((?:\w+,\s*)?Q§Q",
    r"\btemplate_name\s*=\s*Q§Q",
    r"\{%-?\s*(?:include|extends|import|from)\s+Q§Q",
)
_is_loaded = either(
    is_rendered,
    written(
        r"(?<![\w.])open\(\s*Q§Q\s*(?:\)|,\s*(?:Qr[bt]?Q|encoding))",
        r"\breadFile(?:Sync)?\(\s*Q§Q",
        r"^\s*(?:@import|import|\}? ?from|import\b.*\bfrom)\s+Q§Q",
    ),
    written(r"^\s*(?:COPY|ADD)\s+(?:--(?!from)\S+\s+)*(?:[^\s-]\S*\s+)*§\s+\S", within=r"(?:Docker|Container)file"),
    written(r"^\s*(?:-\s*)?(?:dockerfile|env_file):\s*Q?§", within=r"\.ya?ml$"),
    written(r"^\s*(?:-\s*)?uses:\s*Q?§", within=r"^\.\w+/.*\.ya?ml$|(?:^|/)action\.ya?ml$"),
    written(r"^include\s.*§", within=MAKEFILES),
    written(r"^-[rc]\s+§", within=r"\.(?:txt|in)$"),
)
is_written: Final = written(
    r"(?:(?<![-=\w\"'/])>>?|\s-[oO]|--out\w*(?:-file)?[ =]|\btouch|\btee)\s*Q?§",
    r"\b(?:cp|mv|ln)\s.*\s\"?§\"?\s*(?:$|[;&|])",
    r"open\(.*Q§Q\)*\s*,\s*Q[wax]",
    r"Q§Q\)\.write_(?:text|bytes)",
    r"(?i:write_?file\w*|os\.create)\(\s*Q§",
    r"^§\s*:(?!=)",
)
is_cleared: Final = written(r"\b(?:rm|rm_conffile|unlink|remove|rmtree)\b[^;&|]*§")
"""A script may go on removing a file that older versions left."""
is_looked_for: Final = written(r"(?:\[|\btest) +(?:! +)?-[ef] +Q?§")


def is_read(hit: Hit) -> bool:
    if hit.is_remark or hit.place not in (Place.CODE, Place.TEST):
        return False
    if _is_loaded(hit):
        return not hit.is_in_a_long_string
    is_command = _is_run(hit) or (hit.name.startswith("./") and _starts_command(hit) and not _is_item(hit))
    return is_command and not _is_only_text(hit)


def guard(hit: Hit) -> Doubt | None:
    """Return why a read may not fail though its file is gone."""
    is_asked_about = re.search(rf"\bif\b.*{re.escape(hit.name)}", hit.around(_LINES_ABOVE))
    if is_asked_about or _GUARD.search(hit.around(_LINES_OF_A_GUARD, 1)):
        return Doubt("it may be ready for that", odds=Odds.POSSIBLE)
    if hit.place is Place.TEST:
        return Doubt("a test may supply its own")
    if not _is_loaded(hit) and ELSEWHERE.search("\n".join(hit.lines)):
        return Doubt("it may run in another folder")
    return None


def _is_only_text(hit: Hit) -> bool:
    """Return whether a command is printed, or stands in a file or under a key that nothing runs."""
    above = "\n".join(hit.lines[: hit.line - 1])
    if _PRINTED.search(hit.before) or any(
        not re.search(rf"(?m)^\s*{opener[1]}$", above[opener.end() :]) for opener in _HERE_DOCUMENT.finditer(above)
    ):
        return True
    if hit.path.endswith((".yml", ".yaml")):
        return not _RUNNING_KEY.search(hit.nesting)
    return "." not in hit.path.rpartition("/")[2] and not hit.path.endswith("file") and not above.startswith("#!")


def _is_item(hit: Hit) -> bool:
    """Return whether a path that starts a line may be an argument or an item of a list, and no command."""
    return not hit.before.strip(" \t-") and (hit.command != hit.text or hit.path.endswith((".yml", ".yaml")))
