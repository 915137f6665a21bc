"""Why a site is invalid in one snapshot. Asked of both snapshots, this is the proof that a change breaks it."""

from collections.abc import Sequence

from msgspec import Struct

from reviewbot.facts import NONE, Call, Flag, Kind, Member, Role, Site, Use
from reviewbot.resolve.arguments import Fit, Invalid, Problem, Undecided
from reviewbot.resolve.graph.graph import Graph, Usage
from reviewbot.resolve.meaning import Missing
from reviewbot.resolve.resolution import Status
from reviewbot.resolve.source import Def, Source
from reviewbot.reviewing.rules import Break, Rule
from reviewbot.reviewing.spelling import counted, label, quoted, with_article


class Fault(Struct, frozen=True):
    rule: Rule
    reason: str
    doubt: str = ""
    """The one unknown that keeps it from being a proof."""
    names: tuple[str, ...] = ()
    """The parameters at fault."""


def of_name(graph: Graph, usage: Usage) -> Fault | None:
    """What the site names does not exist, or may not be used from there."""
    source, site, resolution = usage
    if resolution.missing:
        return _of_missing(graph, usage, resolution.missing)
    if hidden := graph.resolver.fitting.hidden(source, site, resolution):
        reason = f"{verb(site)} {label(hidden[0])}, which is no longer visible from here"
        return Fault(Break.NOT_VISIBLE, reason, resolution.doubt)
    return None


def _of_missing(graph: Graph, usage: Usage, missing: Missing) -> Fault | None:
    source, site, _ = usage
    if missing.is_module:
        how = "imports" if site.role is Role.IMPORT else f"{verb(site)} a name from"
        return Fault(Break.MISSING_MODULE, f"{how} `{missing.name}`, which no longer exists")
    is_member = type(source.expressions[source.subject(site)]) is Member and site.role is not Role.IMPORT
    if is_member and site.role is Role.WRITE and source.traits.members.dynamic_members:
        return None
    doubt = ""
    if is_member and source.traits.members.dynamic_members and _is_attached(graph, source, missing):
        doubt = f"other code attaches {with_article(missing.name)} to some object"
    elif is_member and source.traits.members.absent_members_are_null and not _uses_value(site):
        doubt = "reading it gives no error"
    lack = f"`{missing.owner}` no longer has" if missing.owner else "no longer exists"
    rule = Break.MISSING_MEMBER if missing.type else Break.MISSING_NAME
    return Fault(rule, f"{verb(site)} `{missing.name}`, which {lack}", doubt)


def _uses_value(site: Site) -> bool:
    return site.role in (Role.CALL, Role.INHERIT) or site.use is Use.DEREFERENCED


def _is_attached(graph: Graph, like: Source, missing: Missing) -> bool:
    """Whether any code assigns to a member of this name that is not known to be another type's."""
    return any(
        graph.usage(source, site).resolution.status not in (Status.FOUND, Status.EXTERNAL)
        for source in graph.resolver.sources_containing(missing.name, like)
        for site in source.sites.get(missing.name, ())
        if site.role is Role.WRITE and type(source.expressions[site.expression]) is Member
    )


def of_fit(fit: Fit) -> Fault | None:
    """The call's arguments do not fit."""
    refusal, doubt = (fit.otherwise, fit.why) if type(fit) is Undecided else (fit, "")
    return Fault(refusal.problem, _refusal(refusal), doubt, names=refusal.names) if type(refusal) is Invalid else None


def _refusal(invalid: Invalid) -> str:
    names, target = quoted(invalid.names), label(invalid.signature.definition)
    are, it = ("are", "them") if len(invalid.names) > 1 else ("is", "it")
    match invalid.problem:
        case Problem.MISSING_ARGUMENT | Problem.MISSING_FIELD if all(invalid.names):
            return now_required(invalid.names)
        case Problem.MISSING_ARGUMENT | Problem.MISSING_FIELD:
            return f"passes {counted(len(invalid.names), 'argument')} too few for {target}"
        case Problem.SURPLUS_ARGUMENT:
            return f"passes {counted(int(invalid.detail), 'argument')}, more than {target} now takes"
        case Problem.UNKNOWN_KEYWORD | Problem.UNKNOWN_FIELD:
            return f"passes {names}, which {are} no longer accepted"
        case Problem.KEYWORD_ONLY:
            return f"passes {names} by position, but must now name {it}"
        case Problem.POSITIONAL_ONLY:
            return f"passes {names} by name, but must now pass {it} by position"
        case Problem.DUPLICATE_ARGUMENT:
            return f"now passes {names} twice, by position and by name"
        case Problem.WRONG_TYPE:
            passed = f"a value of type `{invalid.detail}`" if invalid.detail else "a value"
            return f"passes {passed} that no longer fits {names if all(invalid.names) else target}"
        case Problem.MISSING_METHOD:
            return f"passes {with_article(invalid.detail)}, which lacks the {names} that {are} now asked for"
        case Problem.NO_OVERLOAD:
            return f"passes arguments that no overload of {target} now takes"


def now_required(names: Sequence[str]) -> str:
    return f"passes no {quoted(names, 'or')}, which {'are' if len(names) > 1 else 'is'} now required"


def is_guarded(graph: Graph, usage: Usage) -> bool:
    """Whether the code is ready for the site to be invalid, also where only the import of its name is guarded."""
    source, site, resolution = usage
    if site.guarded or not resolution.missing:
        return site.guarded
    imports = [
        other
        for other in source.facts.sites
        if other.role is Role.IMPORT and graph.usage(source, other).resolution.missing == resolution.missing
    ]
    return bool(imports) and all(other.guarded for other in imports)


def call_of(usage: Usage) -> Call | None:
    source, site, _ = usage
    call = source.expressions[site.expression] if site.role is Role.CALL and site.expression != NONE else None
    return call if type(call) is Call else None


def has_spread(usage: Usage) -> bool:
    call = call_of(usage)
    return call is not None and any(argument.spread for argument in call.arguments)


def is_async(function: Def) -> bool:
    return function.has(Flag.ASYNC) and not function.has(Flag.GENERATOR) and function.kind is not Kind.PROPERTY


def verb(site: Site) -> str:
    return _VERBS[site.role]


_VERBS = {
    Role.CALL: "calls",
    Role.REFERENCE: "uses",
    Role.WRITE: "assigns to",
    Role.IMPORT: "imports",
    Role.INHERIT: "extends",
}
