"""Where settings come from, and which source wins."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final

import msgspec

from reviewbot.config.settings import Policy, Settings
from reviewbot.errors import ConfigError
from reviewbot.text import decode

Reader = Callable[[str], bytes | None]
"""Gives the bytes of a repository's file, or None if it has no such file."""

POLICY_FILE: Final = ".reviewbot.toml"
_LARGEST_FILE = 1_000_000
_NARROWED_ONLY = ("embeddings", "llm")
_OPERATOR_FIELDS = (*_NARROWED_ONLY, *Settings.__struct_fields__[len(Policy.__struct_fields__) :])
_SPEAKS_TO_US = re.compile(r"""^[\s\[]*(?:["']?tool["']?\s*(?:\.|=.*)\s*)?["']?reviewbot\b""", re.MULTILINE)


def load_settings(
    repository: Path | Reader | None = None,
    *,
    config: str | None = None,
    environ: Mapping[str, str] | None = None,
    **flags: Any,
) -> Settings:
    """Flags win over variables, those over the repository's policy, and that over the user's own file.

    `repository` is a working tree's root or a reader such as `snapshot.read`. `config` is the policy's path in it,
    if not the usual one. `flags` are named as the fields of `Settings` are, and None stands for one not given.
    """
    environ = os.environ if environ is None else environ
    policy = _policy(_folder_reader(repository) if isinstance(repository, Path) else repository, config)
    narrowing = {key: False for key in _NARROWED_ONLY if policy.pop(key, None) is False}
    given = {name.replace("_", "-"): value for name, value in flags.items() if value is not None}
    layers = _user_file(environ) | policy | _variables(environ) | _checked(given, Settings, "An option")
    return msgspec.convert(layers | narrowing, Settings)


def user_file_path(environ: Mapping[str, str] = os.environ) -> Path:
    if chosen := environ.get("REVIEWBOT_USER_CONFIG"):
        return Path(chosen)
    home = environ.get("XDG_CONFIG_HOME") or environ.get("APPDATA") or os.path.expanduser("~/.config")
    return Path(home, "reviewbot", "config.toml")


def _policy(read: Reader | None, config: str | None) -> dict[str, Any]:
    if read is None:
        return {}
    for name in (config,) if config else (POLICY_FILE, "pyproject.toml"):
        if (data := read(name)) is not None:
            table = _pyproject_table(data, name) if Path(name).name.lower() == "pyproject.toml" else _parse(data, name)
            return _checked(table, Policy, name)
    if config:
        raise ConfigError(f"The config file {config} does not exist.", "Give its path from the repository's top.")
    return {}


def _pyproject_table(data: bytes, name: str) -> object:
    """A `pyproject.toml` that says nothing to us is not parsed, so its faults cannot stop a review."""
    if not _SPEAKS_TO_US.search(decode(data) or ""):
        return {}
    tools = _parse(data, name).get("tool")
    return tools.get("reviewbot", {}) if isinstance(tools, dict) else {}


def _user_file(environ: Mapping[str, str]) -> dict[str, Any]:
    file = user_file_path(environ)
    data = _read(file)
    return {} if data is None else _checked(_parse(data, str(file)), Settings, str(file))


def _variables(environ: Mapping[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in _OPERATOR_FIELDS:
        variable = f"REVIEWBOT_{field.upper()}"
        if value := environ.get(variable):
            values |= _checked({field.replace("_", "-"): value}, Settings, variable)
    return values


def _folder_reader(root: Path) -> Reader:
    return lambda name: _read(root / name)


def _read(file: Path) -> bytes | None:
    try:
        if not file.is_file():
            return None
        with file.open("rb") as stream:
            return stream.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise ConfigError(f"{file} cannot be read: {error.strerror}.", "Mend its permissions, or remove it.") from None


def _parse(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    if len(data) > _LARGEST_FILE:
        raise ConfigError(f"{name} is larger than 1 MB.", "Keep only settings in it.")
    if (text := decode(data)) is None:
        raise ConfigError(f"{name} is not text.", "Save it as UTF-8.")
    try:
        # Text pasted from a web page has no-break spaces, which TOML refuses and no editor shows.
        return tomllib.loads(text.replace("\u00a0", " "))
    except ValueError as error:
        raise ConfigError(f"{name} is not valid TOML: {error}.", 'Write settings as: fail-on = "breaks"') from None
    except RecursionError:
        raise ConfigError(f"{name} is nested too deeply.", "No setting needs more than a list of tables.") from None


def _checked(table: object, kind: type[Policy], source: str) -> dict[str, Any]:
    if "\ufffd" in repr(table):
        raise ConfigError(f"A setting in {source} holds bytes that are not UTF-8.", "Save the file as UTF-8.")
    if table == {}:
        return {}
    from reviewbot.config.validation import check

    return check(table, kind, source)
