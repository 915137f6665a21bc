import pytest

from reviewbot.hosts.anchors import Diff
from reviewbot.hosts.host import DiffFile, Position
from reviewbot.reviewing.selection import Impact
from tests.support.made_reviews import change

RENAMED = DiffFile("old.py", "pay.py", "@@ -1,2 +1,3 @@\n-gone\n+first\n+second\n kept")


@pytest.mark.parametrize(
    ("changed", "lines"),
    [(change(line=2), (None, 2)), (change(line=3), (2, 3)), (change(path="old.py", side="base"), (1, None))],
    ids=["added", "unchanged", "removed"],
)
def test_a_position_has_both_paths_and_the_line_on_each_side_that_holds_it(changed, lines):
    assert Diff([RENAMED], "head").position(Impact(changed.symbol, changed)) == Position("old.py", "pay.py", *lines)
