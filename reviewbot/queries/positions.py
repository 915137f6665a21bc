"""Finds the definition of the name at a position."""

from reviewbot.queries.answers import LIMIT, Definitions
from reviewbot.queries.meanings import meanings_at, names_at
from reviewbot.queries.naming import position_named
from reviewbot.queries.workspace import View
from reviewbot.resolve.resolution import Status

_NO_DEFINITION = {
    Status.EXTERNAL: "comes from outside the repository",
    Status.MISSING: "does not exist where it is looked up",
}


def definition(view: View, position: str, *, limit: int = LIMIT) -> Definitions:
    """List the definitions of the name at a position or, without a column, of every name on the line."""
    path, line, column = position_named(view, position)
    found = meanings_at(view, path, line, column)
    answer = Definitions(definitions=found[:limit], total=len(found), truncated=len(found) > limit)
    if source := view.graph.source(path):
        names = names_at(view, path, line, column)
        for site in source.facts.sites:
            if site.line == line and site.column in names and all(names[site.column] != meant.name for meant in found):
                why = _NO_DEFINITION.get(view.graph.usage(source, site).resolution.status)
                answer.notices.append(f"`{names[site.column]}` {why or 'is a local variable, or cannot be resolved'}.")
    if not found and not answer.notices:
        answer.notices.append("No symbol is named there. Local variables and keywords are no symbols.")
    return view.with_commit_and_gaps(answer)
