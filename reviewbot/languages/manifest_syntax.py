"""Checks that a manifest can be parsed."""

from collections.abc import Callable
from configparser import Error as IniError


def syntax_error(text: str | None, parse: Callable[[str], object]) -> str:
    """Return what `parse` finds wrong with a manifest's text, on one line, or "" if it accepts the text."""
    if text is None:
        return "it is too large, or not text"
    try:
        parse(text)
    except (ValueError, IniError) as error:
        return " ".join(str(error).split())[:150]
    except RecursionError:
        return "it is nested too deeply"
    return ""
