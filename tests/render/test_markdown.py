import re
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.render import comment, escape, markdown, mermaid, terminal
from reviewbot.render.links import Links
from reviewbot.render.select import is_worth_posting, needs_summary
from reviewbot.render.wording import name_of
from reviewbot.reviewing.model import Gap, Marker, Mention, Opinion, ReachingTest
from reviewbot.reviewing.selection import impacts
from tests.support.fake_github.markup import MARKDOWN, live_text
from tests.support.made_reviews import HOSTILE, change, finding, review, review_full_of

BLOB = f"https://github.com/acme/shop/blob/{'a' * 40}"
LINKS = Links(partial(Endpoints.from_environment({}).permalink, "acme/shop"), "a" * 40)


def comment_on(*findings, **fields):
    return comment.render(impacts(review([change(**fields)], findings))[0], LINKS)


def test_a_comment_gives_the_verdict_then_breaks_then_affected_callers_then_guesses():
    text = comment_on(
        finding(
            "ambiguous", caller="rebill", code="gateway.charge(card)", candidates=["old.py::Client.charge"], rule="a"
        ),
        finding("affected", caller="pull", reason="catches only `ConnectionError`", rule="new-exception"),
        finding("ambiguous", caller="probably", likely_breaks=True),
        finding("breaks", caller="settle", line=42),
    )
    assert text.startswith("**`charge` now requires `currency`. 1 caller breaks.**")
    assert f"`settle`: passes no `currency`\n\n{BLOB}/job.py#L42\n\n" in text
    assert "passes no `currency`; it could also be `Client.charge` in `old.py`<br>`gateway.charge(card)`" in text
    order = ["`settle`", "Likely to break", "`probably`", "Also affected", "`pull`", "Ambiguous edge", "`rebill`"]
    assert sorted(order, key=text.index) == order


def test_a_comment_without_a_proof_never_says_that_a_caller_breaks():
    assert "break" not in comment_on(finding("affected"), finding("ambiguous"))
    assert "1 caller likely breaks" in comment_on(finding("ambiguous", likely_breaks=True))


def test_five_affected_callers_are_open_and_the_rest_folded():
    shown, folded = comment_on(*(finding("affected", caller=f"f{n}") for n in range(8))).split("<details>")
    assert re.findall(r"`f(\d)`", shown) == list("01234")
    assert re.findall(r"`f(\d)`", folded) == list("567")


@pytest.mark.parametrize("verdict", ["breaks", "affected"])
def test_tests_never_crowd_product_code_out(verdict):
    tests = [finding(verdict, caller=f"test_{n}", in_test=True) for n in range(200)]
    made = review([change()], [*tests, finding(verdict, caller="product")])
    assert "`product`" in comment.render(impacts(made)[0], LINKS).partition("<details>")[0]
    assert "`product`" in markdown.render(made)
    assert "product" in mermaid.picture(impacts(made))[0]
    assert "product" in terminal.render(made)


def test_each_line_of_a_document_stands_once_under_its_kind():
    def mention(path, name, **fields):
        return Mention(path=path, line=3, changed=f"pay.py::{name}", text="Never retry.", **fields)

    stale = [mention("a.md", name, stale=True) for name in ("charge", "refund")]
    made = review([change()], mentions=[mention("b.md", "charge"), mention("c.eml", "charge", ingested=True), *stale])
    assert (
        "**Still describes the old form**\n\n- `a.md:3` on `charge`, `refund`: `Never retry.`\n\n"
        "**In ingested documents**\n\n- `c.eml:3` on `charge`: `Never retry.`\n\n"
        "<details>\n<summary>1 mention in the docs</summary>\n\n- `b.md:3`"
    ) in markdown.render(made, publish_ingested=True)
    assert terminal.render(made).splitlines()[-3:] == [
        "Still describes the old form:  a.md:3  charge, refund: Never retry.",
        "In ingested documents:         c.eml:3  charge: Never retry.",
        "Also mentioned in:             b.md:3  charge: Never retry.",
    ]


def test_a_callers_sites_share_a_row_unless_their_reasons_differ():
    text = comment_on(*(finding("affected", line=line) for line in (9, 4)), finding("affected", line=7, reason="other"))
    assert f"- `settle` ([`job.py:4`]({BLOB}/job.py#L4), [9]({BLOB}/job.py#L9)) passes no `currency`" in text
    assert f"- `settle` ([`job.py:7`]({BLOB}/job.py#L7)) other" in text


def test_a_caller_that_breaks_in_several_places_is_said_once():
    text = comment_on(*(finding(line=line) for line in (9, 4, 7)), finding(caller="other", line=20))
    assert f"`settle` (also on lines [7]({BLOB}/job.py#L7), [9]({BLOB}/job.py#L9)): passes no" in text
    assert re.findall(r"^https.*#L(\d+)$", text, re.MULTILINE) == ["4", "20"]


def test_a_caller_is_listed_by_one_way_to_the_symbol():
    def through(caller, step):
        return finding("affected", caller=caller, hops=2, chain=[f"mid.py::{step}"])

    findings = through("settle", "a"), through("far", "b"), through("far", "c"), finding()
    assert re.findall(r"through `(\w)`", markdown.render(review([change()], findings))) == ["b"]
    assert "through" not in comment_on(*findings)


def test_callers_that_the_change_edits_are_left_out_unless_they_break():
    findings = [finding(verdict, caller=verdict, in_diff=True) for verdict in ("affected", "breaks")]
    comment = comment_on(*findings)
    assert ("`breaks`" in comment, "`affected`" in comment) == (True, False)


def test_a_comments_fold_lists_ten_callers_and_counts_the_rest():
    _, folded = comment_on(*(finding("affected", caller=f"f{n}") for n in range(30))).split("<details>")
    assert (len(re.findall(r"`f\d+`", folded)), "15 more are in the JSON report" in folded) == (10, True)


def test_the_summary_says_which_symbol_breaks_each_caller():
    text = markdown.render(review([change(), change("refund")], [finding(), finding(changed="pay.py::refund")]))
    assert re.findall(r"\| `(\w+)`: passes no", text) == ["charge", "refund"]


def test_a_break_after_the_merge_links_to_the_commit_that_holds_it():
    text = comment_on(finding(after_merge=True, commit="c" * 40))
    assert "1 caller breaks after the merge" in text
    assert f"/blob/{'c' * 40}/job.py#L2" in text


def test_an_opinion_is_labelled_as_claudes():
    opinion = Opinion(model="claude-x", relies=False, why="It retries anyway.", line=7)
    assert "**Claude's opinion** (`claude-x`): it does not rely on what changed (line 7). It retries anyway." in (
        comment_on(finding("affected", opinion=opinion))
    )


def test_the_summary_shows_every_part_of_a_review():
    far = finding("affected", caller="far", chain=["mid.py::relay"], hops=2)
    text = markdown.render(
        review(
            [change()],
            [finding(), finding(caller="old", suppressed=True), far],
            tests=[ReachingTest("test_job.py::test_settle", "pay.py::charge")],
            test_commands=["pytest test_job.py::test_settle"],
            mentions=[Mention(path="docs/pay.md", line=31, changed="pay.py::charge", stale=True, text="charge(card)")],
            tests_complete=False,
            gaps=[Gap("draft.py", "syntax error at line 1")],
            markers=[Marker("job.py", 9)],
            notices=["Ranked without the model."],
        ),
        LINKS,
    )
    for part in [
        "### reviewbot: 1 caller breaks · 1 affected caller",
        "through `relay`",
        "```sh\npytest test_job.py::test_settle\n```",
        f"({BLOB}/docs/pay.md?plain=1#L31) on `charge`: `charge(card)`",
        "`draft.py`: syntax error at line 1",
        "**Suppressed:** 1 finding, with 1 break.",
        f"[`job.py:9`]({BLOB}/job.py#L9)",
        "`reviewbot tests` may find more",
        "```mermaid",
        "Ranked without the model.",
    ]:
        assert part in text
    assert "`old`" not in text


def test_an_ingested_document_is_named_only_if_the_operator_allows():
    secret = Mention(path="merger.eml", line=3, changed="pay.py::charge", ingested=True, stale=True, text="we buy them")
    private = review([change()], mentions=[secret])
    assert not re.search("merger|we buy", markdown.render(private, LINKS))
    assert "1 mention in ingested documents" in markdown.render(private, LINKS)
    assert "- `merger.eml:3` on `charge`: `we buy them`" in markdown.render(private, LINKS, publish_ingested=True)


@pytest.mark.parametrize(
    ("made", "is_news"),
    [
        (review([change()], notices=["Ranked without the model."]), False),
        (review([change()], [finding("affected", in_diff=True)]), False),
        (review([change()], [finding("affected", suppressed=True)]), False),
        (review([change()], [finding("affected")]), True),
        (review([change()], [finding("breaks", in_diff=True)]), True),
        (review([change()], [finding("breaks", suppressed=True)]), True),
        (review(markers=[Marker("job.py", 1)]), True),
        (review(gaps=[Gap("draft.py", "syntax error")]), True),
    ],
)
def test_what_counts_as_news(made, is_news):
    assert is_worth_posting(made) is is_news


def everything_rendered(made):
    return [
        markdown.render(made),
        markdown.render(made, LINKS),
        markdown.summary(made, LINKS),
        markdown.summary(made, inline=["pay.py::charge"]),
        *(comment.render(impact, links) for impact in impacts(made) for links in (LINKS, Links())),
    ]


def structure(text):
    """The page's blocks. If text leaked, it would end a row, a fence or a fold, or start a heading."""
    return [token.type for token in MARKDOWN.parse(text)]


@pytest.mark.parametrize("text", HOSTILE, ids=ascii)
def test_hostile_text_stays_text(text):
    for page, tame in zip(*(everything_rendered(review_full_of(each)) for each in (text, "tame")), strict=True):
        assert live_text(page) == []
        assert structure(page) == structure(tame)
        assert not re.search("[\x00-\x09\x0b-\x1f\u202e\udce9]", page)


@given(st.lists(st.sampled_from([*HOSTILE, *"`\\|*_ \n<>@#&[]()!.,a1"]), max_size=12).map("".join))
def test_any_sentence_is_only_text_and_code_in_one_cell(text):
    page = escape.table(["a", "b"], [[escape.prose(text), "end"]])
    cells = [token.children for token in MARKDOWN.parse(page) if token.type == "inline"]
    assert live_text(page) == []
    assert {token.type for token in cells[2]} <= {"text", "code_inline"}
    assert [token.content for token in cells[3]] == ["end"]


@pytest.mark.parametrize("text", HOSTILE, ids=ascii)
def test_a_label_in_the_picture_holds_only_letters_and_character_codes(text):
    source, _ = mermaid.picture(impacts(review_full_of(text)))
    nodes = [line for line in source.split("\n")[1:] if not re.match(r"  (classDef|n\d+ [-=])", line)]
    assert nodes
    for line in nodes:
        assert re.fullmatch(r'  n\d+\["([^\W_]|\.|#\d+;|<br/>)+"\]:::\w+', line)


def test_the_picture_is_bounded_and_a_hub_does_not_crowd_out_a_break():
    hubs = [finding("affected", f"pay.py::hub{n % 4}", f"f{n}") for n in range(500)]
    source, undrawn = mermaid.picture(impacts(review([change()], [*hubs, finding()])))
    assert source.count('["') == mermaid.MOST_NODES
    assert 'settle<br/>job.py"]:::broken' in source
    assert undrawn == 501 - source.count("-->") - 1


@pytest.mark.parametrize("text", ["x", "😀`" * 3_000, "😀" * 38], ids=["short", "long", "longest with links"])
def test_a_huge_review_fits_in_a_comment_and_keeps_its_counts(text):
    made = review_full_of(text)
    made.findings += [finding(caller=f"{text[:200]}{n}", reason=text[:500]) for n in range(5_000)]
    made.findings += [finding("affected", f"pay.py::f{n}", reason=text[:500]) for n in range(300)]
    for page in [
        markdown.render(made, LINKS),
        markdown.summary(made, LINKS),
        *(comment.render(impact, LINKS) for impact in impacts(made)[:2]),
    ]:
        assert len(page.encode()) <= comment.MOST_BYTES
        assert live_text(page) == []
    assert "5,001 callers break" in markdown.title(made)


def test_no_delimiter_is_longer_than_the_80_backticks_that_githubs_parser_counts():
    text = "@org/team " + "`" * 300
    assert "`" * 80 not in escape.code(text) + escape.prose(text) + escape.fence(text)


def test_the_check_for_live_text_can_fail():
    for text in ["hi @org/team", "see #12", "<img src=x>", "[a](https://evil.example)", "</details>", "\\@you"]:
        assert live_text(text)


def test_the_summary_is_a_few_lines_and_is_needed_only_where_it_adds_something():
    affected = review([change()], [finding("affected")], test_commands=["pytest a"])
    assert not needs_summary(affected, ["pay.py::charge"])
    assert needs_summary(affected, [])
    broken = review([change()], [finding(), finding("affected", caller="far", hops=2)], test_commands=["pytest a"])
    assert markdown.summary(broken, inline=["pay.py::charge"]) == (
        "**reviewbot: 1 caller breaks**\n\n- `charge` now requires `currency`, which breaks `job.py:2`\n"
    )


def test_a_line_of_a_config_file_goes_by_its_place():
    line = finding("affected", caller="<module>", path="compose.yaml", rule="leftover-name", reason="still sets it")
    assert comment_on(line).endswith(f"- [`compose.yaml:2`]({BLOB}/compose.yaml#L2) still sets it")


@pytest.mark.parametrize(
    ("symbol", "name"),
    [("ui/Label.vue::default", "Label.vue"), ("ui/Label.vue::$props.size", "Label.size"), ("a.py::default", "default")],
)
def test_what_has_no_name_of_its_own_goes_by_its_file(symbol, name):
    assert name_of(symbol) == name
