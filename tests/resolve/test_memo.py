from hypothesis import given
from hypothesis import strategies as st

from reviewbot.resolve.memo import Memo

NODES = range(6)


def asker(edges):
    """Each node's answer spells out the answers below it, so any difference in how a cycle was cut shows."""
    memo = Memo()

    def ask(node):
        return memo.answer(node, "cycle", "deep", lambda: (node, *(ask(other) for other in edges.get(node, ()))))

    return ask


@given(st.dictionaries(st.sampled_from(NODES), st.lists(st.sampled_from(NODES), max_size=3)), st.permutations(NODES))
def test_an_answer_does_not_depend_on_what_was_asked_before(edges, order):
    ask = asker(edges)
    assert {node: ask(node) for node in order} == {node: asker(edges)(node) for node in NODES}


def test_an_answer_outside_any_cycle_is_worked_out_once():
    memo, calls = Memo(), []
    for _ in range(3):
        assert memo.answer("key", 0, 0, lambda: calls.append(1) or 7) == 7
    assert len(calls) == 1


def test_an_answer_that_was_cut_off_for_depth_is_not_kept():
    ask = asker({node: [node + 1] for node in range(150)})
    assert "deep" in str(ask(0))
    assert "deep" not in str(ask(90))
