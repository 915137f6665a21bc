"""Jupyter notebooks, whose Python cells are read as one module. A line is a line of the JSON file."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec
from tree_sitter import Range, Tree

from reviewbot.facts import FileFacts, Flag
from reviewbot.languages.containers.container import Container, blanked
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.python import parsing
from reviewbot.languages.python.extract import extract

_JSON_TOKEN = re.compile(rb'("(?:[^"\\]++|\\.)*+")(\s*:)?|[\[\]{}]')
_ESCAPE = re.compile(rb"\\u[0-9a-fA-F]{4}|\\.")
_ESCAPED = {b"n": b"\n", b"t": b"\t", b"r": b"", b"f": b"", b"b": b""}
_LINE_PART = re.compile(
    rb'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|'''
    rb"#[^\n]*|\\\n|[()\[\]{}\n]",
    re.DOTALL,
)
_TIMED = re.compile(rb"[ \t]*(%time(?:it)?[ \t]+)(?![-\s])")
_COMMAND = re.compile(
    rb"[ \t]*(?:[\w., ]+=[ \t]*(?=[%!]))?"
    rb"((?:[%!?]|[\w.*]+\?+[ \t]*(?=\n)|(?:pip|conda|cd|ls|cat|mkdir|run)[ \t]+[-\w./~])(?:\\\n|[^\n])*)"
)
_OTHER_LANGUAGE = re.compile(rb"(?:\s|#[^\n]*+)*+%%(?!(?:time|timeit|capture|prun)\b)")


class _Named(msgspec.Struct):
    name: str | None = None
    language: str | None = None


class _Metadata(msgspec.Struct):
    kernelspec: _Named | None = None
    language_info: _Named | None = None


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] = ""


class _Document(msgspec.Struct):
    cells: list[_Cell] = []
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _Code(NamedTuple):
    text: bytes
    positions: list[int]
    """Where each byte stands in the file."""


class Notebook(Container):
    name = "notebook"
    host = "python"

    def parse(self, source: bytes) -> Tree:
        shown, ranges, starts = blanked(source), [], _line_starts(source)
        for code in _read(source)[0]:
            for byte, position in zip(*code, strict=True):
                shown[position] = byte
            for start, end in _runs(code):
                row = bisect_right(starts, start) - 1
                ranges.append(Range((row, start - starts[row]), (row, end - starts[row]), start, end))
        return parsing.parse_ranges(bytes(shown), ranges) if ranges else parsing.parse(b"")

    def extract(self, tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts:
        cells, errors = _read(source)
        visible = blanked(source)
        for code in cells:
            for byte, position in zip(*code, strict=True):
                visible[position] = ord(" ") if byte == ord("\n") else byte
        facts = extract(tree, bytes(visible), frameworks)
        facts.definitions[0].flags |= Flag.OPEN  # Cells run in any order, and commands such as `%run` add names.
        facts.errors = sorted({*facts.errors, *(source.count(b"\n", 0, position) + 1 for position in errors)})
        return facts

    def searched_text(self, source: bytes) -> bytes:
        return "\n".join("".join(cell.source) for cell in _python_cells(source) or () if cell).encode(errors="replace")


def _python_cells(source: bytes) -> list[_Cell | None] | None:
    """Return each cell that holds Python, and None for each other. A file that is no notebook gives None."""
    try:
        document = msgspec.convert(json.loads(source, strict=False), _Document)
    except (ValueError, msgspec.ValidationError, RecursionError):
        return None
    kernel, info = document.metadata.kernelspec, document.metadata.language_info
    language = (kernel and kernel.language) or (info and info.name) or "python"
    is_python = language.lower().startswith("python")
    return [cell if is_python and cell.cell_type == "code" else None for cell in document.cells]


@lru_cache(maxsize=1)
def _read(source: bytes) -> tuple[list[_Code], list[int]]:
    """Return the cells that parse, and the position of an error in each other. One cell's error spoils no other."""
    cells = _python_cells(source)
    if cells is None:
        return [], [0] if source.lstrip().startswith(b"{") else []  # Otherwise it is empty, or a pointer to a file.
    found, errors = [], []
    for cell, strings in zip(cells, _source_strings(source), strict=False):
        code = _decoded(source, strings) if cell and strings else None
        if code is None or _OTHER_LANGUAGE.match(code.text):
            continue
        if parsing.first_error(code.text) is not None:
            code = _without(code, list(_commands(code.text)))
            code = _without(code, parsing.spans_to_hide(code.text), filler=b"")
            if (error := parsing.first_error(code.text)) is not None:
                errors.append(code.positions[min(error, len(code.positions) - 1)])
                continue
        found.append(code)
    return found, errors


def _source_strings(source: bytes) -> list[list[tuple[int, int]]]:
    """Return, for each cell, where the strings of its source stand, without their quotes."""
    cells: list[list[tuple[int, int]]] = []
    keys: list[bytes] = []
    for token in _JSON_TOKEN.finditer(source):
        if token[2]:
            keys[-1] = token[1]
        elif token[1]:
            if keys[:3] == [b'"cells"', b"", b'"source"']:
                cells[-1].append((token.start() + 1, token.end() - 1))
        elif token[0] in b"]}":
            keys.pop()
        else:
            cells += [[]] if keys == [b'"cells"', b""] else []
            keys.append(b"")
    return cells


def _decoded(source: bytes, strings: list[tuple[int, int]]) -> _Code:
    text, positions = bytearray(), list[int]()
    for start, end in strings:
        for escape in _ESCAPE.finditer(source, start, end):
            text += source[start : escape.start()]
            positions += range(start, escape.start())
            start, byte = escape.end(), _unescaped(escape[0])
            # A quote is put next to its string, so that the string's text has no gap.
            positions += [start - 1 if text[-1:] in b" ([{,=:\n" else escape.start()] * len(byte)
            text += byte
        text += source[start:end]
        positions += range(start, end)
    return _Code(bytes(text) + b"\n", [*positions, strings[-1][1]])


def _unescaped(escape: bytes) -> bytes:
    if len(escape) == 2:
        return _ESCAPED.get(escape[1:], escape[1:])
    number = int(escape[2:], 16)
    return bytes([number]) if 0 < number < 0x80 else b"_"


def _commands(code: bytes) -> Iterator[tuple[int, int]]:
    """Yield IPython's commands. Of one that times a statement, only the statement is kept."""
    position = 0
    while position < len(code):
        if command := _TIMED.match(code, position) or _COMMAND.match(code, position):
            yield command.span(1)
            position = command.end()
        depth, start, position = 0, position, len(code)
        for part in _LINE_PART.finditer(code, start):
            depth += (part[0] in b"([{") - (part[0] in b")]}")
            if part[0] == b"\n" and depth <= 0:
                position = part.end()
                break


def _without(code: _Code, spans: list[tuple[int, int]], filler: bytes = b"_") -> _Code:
    """Return code less some spans. A filler stands for one that ends a line, so that its block is not left empty."""
    text, positions = bytearray(code.text), list(code.positions)
    for start, end in reversed(spans):
        kept = filler if text[end : end + 1] == b"\n" else b""
        text[start:end], positions[start:end] = kept, positions[start : start + len(kept)]
    return _Code(bytes(text), positions)


def _runs(code: _Code) -> Iterator[tuple[int, int]]:
    """Yield the stretches of the file that hold the code. Each ends at a line end, which the file does not have."""
    first, positions = 0, code.positions
    for index, position in enumerate(positions):
        if code.text[index] == ord("\n") or positions[index + 1 : index + 2] != [position + 1]:
            yield positions[first], position + 1
            first = index + 1


def _line_starts(source: bytes) -> list[int]:
    return [0, *(match.end() for match in re.finditer(b"\n", source))]


LANGUAGES = {Notebook.name: Notebook().language()}
