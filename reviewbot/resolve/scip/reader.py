"""Reads the few fields of a SCIP index that we use."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from reviewbot.errors import ReviewbotError

LARGEST_INDEX = 1 << 30
_DEFINITION_ROLE = 1
_ENCODINGS = {1: "utf-8", 2: "utf-16-le", 3: "utf-32-le"}
_REMEDY = "Give the index.scip file that an indexer such as scip-python or scip-typescript wrote."
_MESSAGES = {
    "Index": [(2, "documents", "*Document")],
    "Document": [(1, "path", "string"), (2, "occurrences", "*Occurrence"), (5, "text", "string"), (6, "unit", "int32")],
    "Occurrence": [(1, "range", "*int32"), (2, "symbol", "string"), (3, "roles", "int32"), (8, "span", "Span")],
    "Span": [(1, "line", "int32"), (2, "start", "int32"), (3, "end", "int32")],
}
"""Each field's number, name and type, with `*` for a repeated one. Older indexers write `range`, newer ones `span`."""


class Occurrence(NamedTuple):
    line: int
    """From 1."""
    start: int
    end: int
    symbol: str
    is_definition: bool


class Document(NamedTuple):
    path: str
    """From the folder in which the indexer ran."""
    text: str
    """Empty unless the indexer included it."""
    encoding: str
    """The encoding whose code units the columns count."""
    occurrences: list[Occurrence]


def read_index(file: Path) -> list[Document]:
    from google.protobuf.message import DecodeError

    try:
        if file.stat().st_size > LARGEST_INDEX:
            raise ReviewbotError(f"{file} is larger than {LARGEST_INDEX >> 30} GB.", "Index one project at a time.")
        index = _index_class().FromString(file.read_bytes())
    except OSError as error:
        raise ReviewbotError(f"{file} cannot be read: {error.strerror}.", _REMEDY) from None
    except (DecodeError, UnicodeDecodeError):
        raise ReviewbotError(f"{file} is not a SCIP index.", _REMEDY) from None
    if not index.documents:
        raise ReviewbotError(f"{file} indexes no file.", _REMEDY)
    return [_document(document) for document in index.documents]


def _document(document: Any) -> Document:
    occurrences = []
    for occurrence in document.occurrences:
        span = (
            (occurrence.span.line, occurrence.span.start, occurrence.span.end)
            if occurrence.HasField("span")
            else occurrence.range
        )
        # A name never spans lines, and an empty range stands for the file itself.
        if len(span) == 3 and 0 <= span[1] < span[2] and span[0] >= 0:
            occurrences.append(
                Occurrence(span[0] + 1, span[1], span[2], occurrence.symbol, bool(occurrence.roles & _DEFINITION_ROLE))
            )
    encoding = _ENCODINGS.get(document.unit, "utf-16-le")
    return Document(document.path.replace("\\", "/"), document.text, encoding, occurrences)


@cache
def _index_class() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    field_type = descriptor_pb2.FieldDescriptorProto
    scalars = {"string": field_type.TYPE_STRING, "int32": field_type.TYPE_INT32}
    schema = descriptor_pb2.FileDescriptorProto(name="scip.proto", package="scip", syntax="proto3")
    for message, fields in _MESSAGES.items():
        described = schema.message_type.add(name=message)
        for number, name, spelled in fields:
            kind = spelled.lstrip("*")
            label = field_type.LABEL_OPTIONAL if kind == spelled else field_type.LABEL_REPEATED
            field = described.field.add(name=name, number=number, label=label)
            field.type = scalars.get(kind, field_type.TYPE_MESSAGE)
            if kind not in scalars:
                field.type_name = f".scip.{kind}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("scip.Index"))
