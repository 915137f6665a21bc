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
        (b"", "latin-1"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_every_way_to_save_a_file_gives_the_same_text(mark, encoding, line_end):
    assert decode(mark + SOURCE.replace("\n", line_end).encode(encoding)) == SOURCE


@pytest.mark.parametrize(
    ("header", "encoding", "word"),
    [
        ("# -*- coding: cp1251 -*-\n", "cp1251", "привет"),
        ("#!/usr/bin/env python\n# coding=shift_jis\n", "shift_jis", "表示"),
        ("// vim: set fileencoding=gbk\n", "gbk", "你好"),
    ],
)
def test_coding_cookie_names_the_encoding(header, encoding, word):
    assert decode(f"{header}{word} = 1\n".encode(encoding)) == f"{header}{word} = 1\n"


def test_cookie_left_behind_by_a_conversion_to_utf8_is_not_obeyed():
    assert decode("# coding: latin-1\ncafé\n".encode()) == "# coding: latin-1\ncafé\n"


@pytest.mark.parametrize("cookie", ["nonsense", "rot13", "zlib", "unicode_escape", "utf-8", "utf-16", "undefined"])
def test_unusable_cookie_falls_back_to_western_text(cookie):
    assert decode(f"# coding: {cookie}\né\\n\n".encode("latin-1")) == f"# coding: {cookie}\né\\n\n"


def test_stray_byte_leaves_the_rest_of_a_utf8_file_alone():
    assert decode("größe = 1  # it".encode() + b"\x92s\n") == "größe = 1  # it\u2019s\n"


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
