"""Questions and answers in JSON Lines: a section for each."""

from collections.abc import Iterator

import msgspec

from reviewbot.documents.readers.pages import Pages, UnreadableError

_QUESTION = ("title", "question", "q")
_TEXTS = ("body", "text", "answer", "answers", "a")
_SHAPE = 'Write one object a line, such as: {"question": "...", "answer": "..."}'


def read_questions(data: bytes, pages: Pages) -> None:
    pages.markup = "markdown"
    for number, line in enumerate(pages.decode(data).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = {key.strip().lower(): value for key, value in msgspec.json.decode(line, type=dict).items()}
        except (msgspec.DecodeError, RecursionError) as error:
            raise UnreadableError(f"Line {number} is no JSON object: {error}.", _SHAPE) from None
        if not (asked := [text for key in _QUESTION for text in _texts(record.get(key))]):
            raise UnreadableError(f"Line {number} has no `question` or `title`.", _SHAPE)
        title, _, rest = asked[0].strip().partition("\n")
        pages.heading(title)
        if not (answers := list(_texts(record))):
            pages.notes.append(f"Line {number} has no `answer`, `answers` or `body`.")
        for text in (rest, *asked[1:], *answers):
            pages.post(text)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.strip():
        yield value
    elif isinstance(value, list | dict):
        for item in value if isinstance(value, list) else map(value.get, _TEXTS):
            yield from _texts(item)
