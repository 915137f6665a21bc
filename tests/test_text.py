import codecs
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.text import decode, normalise, printable

SOURCE = 'def café(größe):\n    return "naïve"\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_every_way_to_save_a_file_gives_the_same_text(mark, encoding, line_end):
    assert decode(mark + SOURCE.replace("\n", line_end).encode(encoding)) == SOURCE


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_other_wide_encodings_are_not_taken_for_text(encoding):
    assert decode(SOURCE.encode(encoding)) is None


def test_stray_byte_leaves_the_rest_of_a_utf8_file_alone():
    assert decode("größe = 1  # it".encode() + b"\x92s\n") == "größe = 1  # it\ufffds\n"


def test_lone_carriage_return_adds_no_line_that_git_does_not_count():
    assert decode(b'a = "\r"\r\nb\n') == 'a = "\r"\nb\n'


def test_binary_is_none_but_a_zero_byte_in_a_string_is_text():
    assert decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") is None
    assert decode(bytes(100)) is None
    assert decode(random.Random(1).randbytes(10_000)) is None
    source = b'const separator = "\0";\n' + b"use(separator);\n" * 20
    assert decode(source) == source.decode()


@given(st.binary() | st.binary().map(codecs.BOM_UTF16_LE.__add__))
def test_any_bytes_give_valid_utf8_or_none(data):
    normal = normalise(data)
    assert normal is None or normal.decode().encode() == normal


def test_printable_spells_out_what_steers_a_terminal():
    assert printable("a\x1b[2J\r\n\x9b\u202e\udcffé\tb") == r"a\x1b[2J\r\n\x9b\u202e\udcffé b"
