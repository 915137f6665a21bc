"""Check one table of settings. Each error suggests the nearest valid key or value."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from reviewbot.config.settings import FORMAT_VERSION, Policy, Settings, path_matcher
from reviewbot.errors import ConfigError

_PATTERN_KEYS = ("exclude", "include", "ignore-paths")
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}


def check(table: object, kind: type[Policy], source: str) -> dict[str, Any]:
    """Return the table with its keys in their usual spelling. A number or a switch may be given as text."""
    if not isinstance(table, dict):
        raise ConfigError(f"{source}: `reviewbot` must be a table.", "Put the settings under [tool.reviewbot].")
    _check_version(table.get("version"), source)
    checked: dict[str, Any] = {}
    for written, value in table.items():
        key = written.lower().replace("_", "-")
        if key not in kind.__struct_encode_fields__:
            raise _unknown_key(written, key, kind, source)
        if key in checked:
            raise ConfigError(f"{source}: `{key}` is set twice.", f"Remove `{written}`.")
        checked[key] = _checked_value(key, value, source)
    return checked


def _check_version(version: object, source: str) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ConfigError(
            f"{source} is in format {version}, and this reviewbot reads format {FORMAT_VERSION}.", "Upgrade reviewbot."
        )


def _checked_value(key: str, value: Any, source: str) -> Any:
    if key == "fail-on" and isinstance(value, str):
        value = value.lower().replace("_", "-")
    if isinstance(value, str) and isinstance(_type_of(key), inspect.BoolType):
        value = _SWITCHES.get(value.lower(), value)
    try:
        value = getattr(msgspec.convert({key: value}, Settings, strict=False), key.replace("-", "_"))
    except msgspec.ValidationError as error:
        raise _bad_value(key, value, str(error), source) from None
    for pattern in value if key in _PATTERN_KEYS else ():
        try:
            path_matcher((pattern,))
        except (ValueError, re.error):
            raise ConfigError(
                f"{source}: `{key}` holds the bad pattern {_shown(pattern)}.",
                'Write it as in .gitignore, such as "docs/" or "*_pb2.py".',
            ) from None
    return value


def _unknown_key(written: str, key: str, kind: type[Policy], source: str) -> ConfigError:
    if key in Settings.__struct_encode_fields__:
        return ConfigError(
            f"{source}: `{key}` is the operator's setting, and a repository cannot set it.",
            f"Remove it, and set the variable REVIEWBOT_{key.upper().replace('-', '_')} instead.",
        )
    cause = f"{source}: unknown key `{written[:80]}`."
    if key in ("tool", "reviewbot"):
        return ConfigError(cause, "Remove the table's heading: only pyproject.toml needs one.")
    keys = kind.__struct_encode_fields__
    return ConfigError(cause, _nearest(key, keys) or f"The keys are: {', '.join(keys)}.")


def _bad_value(key: str, value: object, detail: str, source: str) -> ConfigError:
    expected = _type_of(key)
    remedy = f"It must be {_described(expected)}."
    if isinstance(expected, inspect.LiteralType):
        remedy = f"{_nearest(str(value), map(str, expected.values))} {remedy}".strip()
    if key == "languages":
        return ConfigError(f"{source}: `languages` is wrong: {detail.replace('$.', '')}.", remedy)
    return ConfigError(f"{source}: `{key}` cannot be {_shown(value)}.", remedy)


def _type_of(key: str) -> inspect.Type:
    settings = inspect.type_info(Settings)
    assert isinstance(settings, inspect.StructType)
    found = next(field.type for field in settings.fields if field.encode_name == key)
    return found.type if isinstance(found, inspect.Metadata) else found


def _described(expected: inspect.Type) -> str:
    match expected:
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType(ge=least, le=most):
            return f"a whole number from {least}" + (f" to {most}" if most else " up")
        case inspect.LiteralType(values=values):
            return " or ".join(map(_shown, values))
        case inspect.VarTupleType(item_type=inspect.StructType(fields=fields)):
            return "a list of tables, each with " + ", ".join(f"`{field.encode_name}`" for field in fields)
        case inspect.VarTupleType():
            return 'a list of strings, such as ["docs/"]'
        case _:
            return "a string"


def _nearest(word: str, choices: Iterable[str]) -> str:
    near = get_close_matches(word[:80], list(choices), n=1, cutoff=0.5)
    return f"Did you mean `{near[0]}`?" if near else ""


def _shown(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()[:80]
