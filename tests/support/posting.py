"""Hand-made reviews of one file, and ways to read what a fake host holds."""

from reviewbot.reviewing.selection import Limits
from tests.support.made_reviews import change, finding

USUAL = Limits(total=10, without_break=5)
BEFORE = "".join(f"line {number}\n" for number in range(1, 41))
AFTER = BEFORE.replace("line 1\n", "first\n")
REWRITTEN = BEFORE.replace("line", "row")
BROKEN = [change()], [finding()]


def places(pull):
    return [(comment["path"], comment["side"], comment["line"]) for comment in pull.review_comments]


def summary(pull):
    return pull.issue_comments[-1]["body"]


def many(**verdicts):
    """That many changed symbols of each verdict, each on a line of its own, with one caller."""
    kinds = [verdict for verdict, count in verdicts.items() for _ in range(count)]
    changes = [change(f"{kind}{line}", line, summary=f"has edit {line}") for line, kind in enumerate(kinds, 1)]
    return changes, [
        finding(verdict, made.symbol, f"user{made.anchor.line}", rule="default-changed")
        for verdict, made in zip(kinds, changes, strict=True)
    ]


def commented(pull):
    return [comment["body"].split("`")[1].rstrip("0123456789") for comment in pull.review_comments]
