"""Extracts the sections and cited names from a document's text."""

from reviewbot.documents.markup.draft import Draft
from reviewbot.documents.markup.inline import read_inline, read_spoken
from reviewbot.documents.model import Outline, Text


def outline(content: Text) -> Outline:
    draft = Draft(content.text)
    if content.markup == "markdown":
        from reviewbot.documents.markup.markdown import read_markdown

        read_markdown(draft)
    elif content.markup == "rst":
        from reviewbot.documents.markup.rst import read_rst

        read_rst(draft, range(len(draft.lines)))
    else:
        for paragraph in draft.paragraphs(range(len(draft.lines))):
            read_inline(draft, *draft.extent(paragraph))
            if content.markup == "spoken":
                read_spoken(draft, *draft.extent(paragraph))
    draft.headings = list(content.headings) or draft.headings
    return draft.finish()
