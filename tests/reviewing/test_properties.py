"""Properties of the review, over generated Python programs and edits."""

import ast
import inspect

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewbot import pipeline
from reviewbot.config import Settings
from tests.support.repos import GitRepo
from tests.support.reviews import analyse_texts, check_self_comparison

_NAMES = "abcd"


@st.composite
def _signatures(draw):
    """The text of any parameter list that Python accepts."""
    names = draw(st.lists(st.sampled_from(_NAMES), unique=True))
    slash, star = sorted(draw(st.lists(st.integers(0, len(names)), min_size=2, max_size=2)))
    required = draw(st.integers(0, star))
    parts = [name if at < required else f"{name}=0" for at, name in enumerate(names[:star])]
    parts[slash:slash] = ["/"] if slash else []
    parts += ["*rest"] if draw(st.booleans()) else ["*"] if names[star:] else []
    parts += [name + draw(st.sampled_from(["", "=0"])) for name in names[star:]]
    return ", ".join(parts + (["**more"] if draw(st.booleans()) else []))


_CALLS = st.tuples(st.integers(0, 4), st.lists(st.sampled_from(_NAMES), unique=True, max_size=3))
_FORMS = {
    "function": ("def target({}): ...\n", "target"),
    "method": ("class Box:\n    def run(self, {}): ...\n", "Box().run"),
    "constructor": ("class Base:\n    def __init__(self, {}): ...\nclass Box(Base): ...\n", "Box"),
}


def _arguments(call):
    return ", ".join(["1"] * call[0] + [f"{name}=1" for name in call[1]])


def _binds(parameters, call):
    signature = inspect.signature(eval(f"lambda {parameters}: 0"))
    # Before Python 3.13 `bind` refuses a keyword that only shares its name with a positional-only parameter.
    takes_more = "more" in signature.parameters
    spare = {one.name for one in signature.parameters.values() if takes_more and one.kind is one.POSITIONAL_ONLY}
    try:
        signature.bind(*[1] * call[0], **{name.upper() if name in spare else name: 1 for name in call[1]})
    except TypeError:
        return False
    return True


@settings(max_examples=100)
@given(_signatures(), _signatures(), st.lists(_CALLS, min_size=12, max_size=12), st.sampled_from(sorted(_FORMS)))
def test_a_call_breaks_exactly_if_it_bound_before_and_does_not_now(old, new, calls, form):
    definition, callee = _FORMS[form]
    user = "from lib import *\n" + "".join(f"{callee}({_arguments(call)})\n" for call in calls)
    base, head = ({"lib.py": definition.format(parameters), "use.py": user} for parameters in (old, new))
    broken = {finding.line for finding in analyse_texts(base, head).findings if finding.verdict == "breaks"}
    assert broken == {line for line, call in enumerate(calls, 2) if _binds(old, call) and not _binds(new, call)}


@st.composite
def _modules(draw, number):
    """A module whose functions and methods call those of the modules before it, which may or may not exist."""
    lines = [f"import m{earlier}" for earlier in range(number)]
    for name in draw(st.lists(st.sampled_from("fgh"), unique=True, min_size=1)):
        owner = draw(st.sampled_from([f"m{earlier}." for earlier in range(number)] + ["", "unknown."]))
        call = f"{owner}{draw(st.sampled_from(['f', 'g', 'h', 'Box().f']))}({_arguments(draw(_CALLS))})"
        body = draw(st.sampled_from(["return ({})", "x = [{},'a']; return x", "if  1+2 : return {}"])).format(call)
        lines += [f"def {name}({draw(_signatures())}):", f"  {body}  # A note."]
    lines += ["class Box:", f"  def f(self, {draw(_signatures())}): return {draw(st.integers(0, 1))}"]
    return "\n".join(lines) + "\n"


_PROGRAMS = st.fixed_dictionaries({f"m{number}.py": _modules(number) for number in range(3)})


@settings(max_examples=40)
@given(_PROGRAMS)
def test_reformatting_finds_nothing(program):
    analysis = analyse_texts(program, {path: ast.unparse(ast.parse(text)) + "\n" for path, text in program.items()})
    assert (analysis.changes, analysis.findings, analysis.gaps) == ([], [], [])


@settings(max_examples=20)
@given(_PROGRAMS)
def test_a_snapshot_against_itself_finds_nothing_even_if_every_file_is_said_to_differ(program):
    assert check_self_comparison(program).gaps == []


@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(_PROGRAMS, st.lists(st.tuples(st.integers(0, 2), _PROGRAMS), min_size=3, max_size=3))
def test_a_cache_that_grew_commit_by_commit_gives_the_review_of_a_fresh_parse(tmp_path_factory, program, edits):
    repo = GitRepo.create(tmp_path_factory.mktemp("history"))
    base = repo.commit(program)
    for number, other in edits:
        edited = program | {f"m{number}.py": other[f"m{number}.py"]}
        head = repo.commit(edited)
        cached = pipeline.review(repo.open(), base, head, Settings(embeddings=False))
        fresh = analyse_texts(program, edited)
        assert cached.changes == fresh.changes
        assert _essence(cached.findings) == _essence(fresh.findings)
        program, base = edited, head


def _essence(findings):
    return sorted((one.changed, one.path, one.line, one.verdict, one.confidence, one.reason) for one in findings)
