"""Reads a body as GitHub would, to find text that stopped being text."""

import re

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])

_NOTIFIES_OR_LINKS = re.compile(r"(?<!\w)@\w|#\d|\bGH-\d|://|www\.", re.IGNORECASE)
_OUR_HTML = re.compile(
    r"<!-- reviewbot:[\w ]+ -->|</?(?:details|sub|br)>|<summary>(?:[\w ,:]|</?b>|</?code>)+</summary>|</?code>|\s"
)


def suggestion_in(body):
    """The text that a comment suggests for its line, or None."""
    fences = [block for block in MARKDOWN.parse(body) if block.type == "fence" and block.info == "suggestion"]
    return fences[0].content if fences else None


def live_text(body, server_url=None):
    """Mentions, issue references, foreign links, images and HTML outside code, and folds that do not close."""
    own_link = re.compile(
        re.escape(server_url or "https://github.com")
        + r"/[\w.-]+/[\w.-]+/(?:blob/[0-9a-f]{40,64}/[\w/%.~?=-]+#L\d+|pulls\?q=[0-9a-f]{40,64})"
    )
    # GitHub takes a bare permalink whole, before it looks for emphasis in it.
    blocks = [block for block in MARKDOWN.parse(body) if not own_link.fullmatch(block.content)]
    tokens = [token for block in blocks for token in block.children or [block]]
    faults, depth = [], 0
    for token in tokens:
        if token.type == "text" and _NOTIFIES_OR_LINKS.search(token.content):
            faults.append(f"live text: {token.content}")
        elif token.type == "image" or (token.type == "link_open" and not own_link.fullmatch(token.attrs["href"])):
            faults.append(f"foreign link: {token.attrs}")
        elif token.type.startswith("html"):
            depth += token.content.count("<details>") - token.content.count("</details>")
            if _OUR_HTML.sub("", token.content) or depth < 0:
                faults.append(f"live HTML: {token.content}")
    return faults + (["a fold is not closed"] if depth else [])
