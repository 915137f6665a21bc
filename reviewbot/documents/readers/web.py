"""HTML: what a reader of the page sees, with its code between backticks."""

import re
from html.parser import HTMLParser

from reviewbot.documents.readers.pages import Pages

_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]+)""", re.IGNORECASE)
_HIDDEN = frozenset({"script", "style", "template", "nav", "svg", "noscript"})
_CODE = frozenset({"code", "tt", "samp"})
_HEADINGS = {"title": 1} | {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset({"p", "div", "li", "tr", "pre", "dt", "dd", "blockquote", "section", "article", "body", *_HEADINGS})


def read_html(data: bytes, pages: Pages) -> None:
    declared = _CHARSET.search(data[:4096])
    add_html(pages.decode(data, declared[1].decode() if declared else None), pages)


def add_html(html: str, pages: Pages) -> None:
    parser = _Page(pages)
    parser.feed(html)
    parser.close()
    parser.flush()


class _Page(HTMLParser):
    def __init__(self, pages: Pages) -> None:
        super().__init__()
        self._pages = pages
        self._pieces: list[str] = []
        self._hidden = 0
        self._block = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden += tag in _HIDDEN
        self._mark(tag, tag)
        self._pieces.append({"br": "\n", "td": " ", "th": " "}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._hidden -= tag in _HIDDEN and self._hidden > 0
        self._mark(tag, "")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._pieces.append(data if self._block == "pre" else re.sub(r"\s+", " ", data))

    def flush(self) -> None:
        text, self._pieces = "".join(self._pieces), []
        if self._block in _HEADINGS:
            self._pages.heading(text.rstrip("¶# "), _HEADINGS[self._block])
        else:
            self._pages.paragraph(text if self._block == "pre" else text.strip())

    def _mark(self, tag: str, next_block: str) -> None:
        if tag in _BLOCKS:
            self.flush()
            self._block = next_block
        elif tag in _CODE and self._block != "pre":
            self.handle_data("`")
