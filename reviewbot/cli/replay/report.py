"""A replay as text, Markdown or JSON."""

from msgspec import Struct, json

from reviewbot.cli.replay.evaluation import Evaluation
from reviewbot.cli.replay.posts import Posts, Totals
from reviewbot.render.escape import code, prose
from reviewbot.render.wording import plural
from reviewbot.text import printable


class Replay(Struct, kw_only=True):
    schema: int = 1
    merges: list[Posts]
    totals: Totals
    evaluation: Evaluation | None = None


def render(replay: Replay, output_format: str) -> str:
    if output_format == "json":
        return json.format(json.encode(replay)).decode() + "\n"
    closing = [*_totals_lines(replay.totals), *_evaluation_lines(replay.evaluation)]
    if output_format == "markdown":
        blocks = [block for posts in replay.merges for block in _markdown_blocks(posts)]
        return "\n\n".join([*blocks, "## In all", "\n".join(["```", *closing, "```"])]) + "\n"
    lines = [line for posts in replay.merges for line in _text_lines(posts)]
    return "\n".join(map(printable, [*lines, "", *closing])) + "\n"


def _text_lines(posts: Posts) -> list[str]:
    lines = [f"{'breaks ' if comment.breaks else 'comment'}  {comment.headline}" for comment in posts.comments]
    if posts.skipped:
        lines = [f"skipped  {posts.skipped}"]
    elif posts.summary and not lines:
        lines = ["summary only"]
    return [f"{posts.commit[:10]}  {posts.subject}", *(f"{'':12}{line}" for line in lines)]


def _markdown_blocks(posts: Posts) -> list[str]:
    texts = [*(comment.body for comment in posts.comments), *filter(None, [posts.summary])]
    nothing = f"Skipped. {prose(posts.skipped)}" if posts.skipped else "Nothing."
    return [f"## {posts.commit[:10]} {code(posts.subject)}", "\n\n---\n\n".join(texts).rstrip() or nothing]


def _totals_lines(totals: Totals) -> list[str]:
    return [
        f"{plural(totals.merges, 'merge')}: {totals.with_nothing} with nothing posted, "
        f"{totals.with_comments} with inline comments, {totals.with_breaks} with a break",
        f"{plural(totals.comments, 'inline comment')}: a median of {totals.median_comments:g} a merge, "
        f"and {totals.p90_comments} at the 90th percentile",
    ]


def _evaluation_lines(evaluation: Evaluation | None) -> list[str]:
    if not evaluation:
        return []
    rows = {"graph, ranked": evaluation.graph, "plain top-k": evaluation.plain}
    return [
        "",
        f"Shown one file of a merge, finding the functions changed in others ({plural(evaluation.merges, 'merge')}):",
        f"{'':15}{'recall@5':>10}{'recall@10':>11}{'MRR':>7}",
        *(f"{name:15}{row.recall_at_5:10.2f}{row.recall_at_10:11.2f}{row.mrr:7.2f}" for name, row in rows.items()),
    ]
