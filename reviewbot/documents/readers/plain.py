"""Text, Markdown and reStructuredText, which keep their own line numbers."""

from reviewbot.documents.readers.pages import Pages


def read_text(data: bytes, pages: Pages) -> None:
    pages.verbatim(pages.decode(data))


def read_markdown(data: bytes, pages: Pages) -> None:
    pages.markup = "markdown"
    read_text(data, pages)


def read_rst(data: bytes, pages: Pages) -> None:
    pages.markup = "rst"
    read_text(data, pages)
