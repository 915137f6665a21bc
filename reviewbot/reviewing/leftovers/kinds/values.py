"""String values that a field is no longer given, and is still compared with."""

import re
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, written
from reviewbot.reviewing.leftovers.kind import Kind

_FIELD = re.compile(r"""(\w+)["'\]]*\s*(?:[=!]==?|[=:])\s*["']$""")


def _is_of_the_same_field(assignment: Hit, comparison: Hit) -> bool:
    assigned, compared = _FIELD.search(assignment.before), _FIELD.search(comparison.before)
    return bool(assigned and compared and assigned[1] == compared[1])


KINDS: Final = (
    Kind(
        "value",
        r"""(?<=["'])[A-Za-z][\w-]{3,}(?=["'])""",
        clue=r"""[=:]\s*["']""",
        defines=written(r"(?:\.\w+|Q\])\s*=\s*Q§Q", r"\w+Q?:\s*Q§Q"),
        uses=written(r"[=!]==?\s*Q§Q"),
        summary="is no longer assigned",
        verb="compares with",
        belongs=_is_of_the_same_field,
    ),
)
