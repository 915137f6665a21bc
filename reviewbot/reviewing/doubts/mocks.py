"""What a test may put in the place of the code that it names."""

from collections.abc import Iterable, Iterator

from reviewbot.facts import Call, Role
from reviewbot.resolve.doubt import Doubt, Odds
from reviewbot.resolve.resolution import Usage
from reviewbot.resolve.resolver import Resolver
from reviewbot.resolve.source import Source
from reviewbot.resolve.values import Type

_MOCKED = Doubt("the test may hold a mock there", odds=Odds.POSSIBLE)


def doubts(resolver: Resolver, usage: Usage, origins: Iterable[tuple[Source, int]]) -> Iterator[Doubt]:
    """Yield why a test's site may meet a mock. `origins` are the expressions from which its receiver comes."""
    source, site, resolution = usage
    members = source.traits.members
    if not source.in_test:
        return
    if resolution.missing and resolution.missing.name in members.mock_members:
        yield _MOCKED
    if site.role is Role.WRITE and not resolution.missing:
        places = list(origins)
        makes_mocks = any(name in file.sites for file in {file for file, _ in places} for name in members.mock_makers)
        if makes_mocks and not any(_constructs(resolver, *place) for place in places):
            yield _MOCKED


def _constructs(resolver: Resolver, source: Source, index: int) -> bool:
    call = source.expressions[index]
    return type(call) is Call and type(resolver.evaluator.value(source, call.callee)) is Type
