"""The reply to `/reviewbot callers SYMBOL`."""

from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.hosts.host import Commits
from reviewbot.queries import answers, walks
from reviewbot.queries.naming import AmbiguousNameError, UnknownNameError
from reviewbot.queries.workspace import Workspace
from reviewbot.render.escape import code, folded, prose, table
from reviewbot.render.links import Links
from reviewbot.render.wording import name_of, plural

_MOST_SITES = 25
_SITES_UNFOLDED = 10
_MOST_SUGGESTIONS = 10


def callers_reply(repo: Repository, settings: Settings, commits: Commits, symbol: str, links: Links) -> str:
    """List a symbol's callers at the head or, for a symbol that the pull request removes, on the base branch."""
    with Workspace(repo, settings) as workspace:
        try:
            try:
                return _render(walks.callers(workspace.view(commits.head), symbol, limit=_MOST_SITES), links)
            except UnknownNameError as unknown:
                try:
                    found = walks.callers(workspace.view(commits.base_tip), symbol, limit=_MOST_SITES)
                except UnknownNameError:
                    raise unknown from None
                return f"This pull request has no {code(symbol)}. On the base branch:\n\n{_render(found, links)}"
        except AmbiguousNameError as error:
            return _choices(f"{code(symbol)} names several symbols.", [candidate.id for candidate in error.candidates])
        except UnknownNameError as error:
            return _choices(f"No symbol is named {code(symbol)}.", error.near)
        except answers.QueryError as error:
            return f"That cannot be answered. {prose(str(error))}"


def _choices(opening: str, symbols: list[str]) -> str:
    lines = [f"- {code(symbol, 300)}" for symbol in symbols[:_MOST_SUGGESTIONS]]
    if len(symbols) > _MOST_SUGGESTIONS:
        lines.append(f"- and {len(symbols) - _MOST_SUGGESTIONS:,} more")
    return "\n".join([f"{opening} Ask again with one of these:", "", *lines]) if lines else opening


def _render(answer: answers.Links, links: Links) -> str:
    subject, at = code(answer.subject, 300), f"at {code((answer.commit or '')[:10])}"
    parts = [f"No call to {subject} was found {at}."]
    if answer.total:
        parts = [f"{subject} is called from {plural(answer.total, 'place')} {at}."]
        parts += _sites(answer.edges, answer.total, links, answer.commit)
    if answer.indirect:
        parts.append("These name a method that it overrides, or its type, and may arrive at it:")
        parts += _sites(answer.indirect, answer.indirect_total, links, answer.commit)
    return "\n\n".join(parts + [f"Note: {prose(notice)}" for notice in answer.notices])


def _sites(edges: list[answers.Link], total: int, links: Links, commit: str | None) -> list[str]:
    header = ["Caller", "Where", "Code"]
    rows = [
        [
            code(name_of(edge.source), 80) + (" (a guess)" if edge.ambiguous else ""),
            links.place(edge.path, edge.line, commit),
            code(edge.code, 100),
        ]
        for edge in edges
    ]
    parts = [table(header, rows[:_SITES_UNFOLDED])]
    if rest := rows[_SITES_UNFOLDED:]:
        parts.append(folded(f"{len(rest)} more", table(header, rest)))
    if total > len(rows):
        parts.append(f"{total - len(rows):,} more are not shown. In a clone, `reviewbot callers` can list them all.")
    return parts
