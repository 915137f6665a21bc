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
"""Returns a repository's file, or None if there is none. For a file that cannot be read it raises `ConfigError`."""

POLICY_FILE: Final = ".reviewbot.toml"
_LARGEST_FILE = 1_000_000
_FORBID_ONLY = ("embeddings", "llm", "upgrades")
_OPERATOR_FIELDS = (*_FORBID_ONLY, *Settings.__struct_fields__[len(Policy.__struct_fields__) :])
_REVIEWBOT_TABLE = re.compile(r"""^[\s\[]*(?:["']?tool["']?\s*(?:\.|=.*)\s*)?["']?reviewbot\b""", re.MULTILINE)


def load_settings(
    read: Reader | None = None,
    *,
    config: str | None = None,
    environ: Mapping[str, str] | None = None,
    **flags: Any,
) -> Settings:
    """Combine the settings. Flags win over variables, those over the policy, and that over the user's own file.

    `read` reads the repository's files. `config` is the policy's path among them,
    if not the usual one. `flags` are named as the fields of `Settings` are, and None stands for one not given.
    """
    environ = os.environ if environ is None else environ
    policy = _policy(read, config)
    forbidden = {key: False for key in _FORBID_ONLY if policy.pop(key, None) is False}
    given = {name.replace("_", "-"): value for name, value in flags.items() if value is not None}
    layers = _user_file(environ) | policy | _variables(environ) | _checked(given, Settings, "An option")
    return msgspec.convert(layers | forbidden, Settings)


def user_file_path(environ: Mapping[str, str] = os.environ) -> Path:
    if chosen := environ.get("REVIEWBOT_USER_CONFIG"):
        return Path(chosen)
    home = environ.get("XDG_CONFIG_HOME") or environ.get("APPDATA") or os.path.expanduser("~/.config")
    return Path(home, "reviewbot", "config.toml")


def read_file(file: Path) -> bytes | None:
    """Return a settings file's bytes, or None if nothing is at that path."""
    try:
        if not file.is_file() and file != Path(os.devnull):
            if os.path.lexists(file):
                raise unreadable(str(file), "it is a link to no file" if file.is_symlink() else "it is not a file")
            return None
        with file.open("rb") as stream:
            return stream.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise ConfigError(f"{file} cannot be read: {error.strerror}.", "Mend its permissions, or remove it.") from None


def unreadable(name: str, reason: str) -> ConfigError:
    """Return the error for a file that exists but cannot be read. The defaults might allow what it forbids."""
    remedy = "Make it a file, or a link to a file of the repository."
    if _is_pyproject(name):
        remedy += f" Or add a {POLICY_FILE}, which is read instead and may be empty."
    return ConfigError(f"{name} may hold settings but cannot be read: {reason}.", remedy)


def _is_pyproject(name: str) -> bool:
    return Path(name).name.lower() == "pyproject.toml"


def _policy(read: Reader | None, config: str | None) -> dict[str, Any]:
    if read is None:
        return {}
    for name in (config,) if config else (POLICY_FILE, "pyproject.toml"):
        if (data := read(name)) is not None:
            table = _pyproject_table(data, name) if _is_pyproject(name) else _parse(data, name)
            return _checked(table, Policy, name)
    if config:
        raise ConfigError(f"The config file {config} does not exist.", "Give its path from the repository's top.")
    return {}


def _pyproject_table(data: bytes, name: str) -> object:
    """Return `[tool.reviewbot]`. A file without that table is not parsed, so its syntax errors stop no review."""
    if not _REVIEWBOT_TABLE.search(_text(data, name)):
        return {}
    tools = _parse(data, name).get("tool")
    return tools.get("reviewbot", {}) if isinstance(tools, dict) else {}


def _user_file(environ: Mapping[str, str]) -> dict[str, Any]:
    file = user_file_path(environ)
    data = read_file(file)
    return {} if data is None else _checked(_parse(data, str(file)), Settings, str(file))


def _variables(environ: Mapping[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in _OPERATOR_FIELDS:
        variable = f"REVIEWBOT_{field.upper()}"
        if value := environ.get(variable):
            values |= _checked({field.replace("_", "-"): value}, Settings, variable)
    return values


def _text(data: bytes, name: str) -> str:
    if len(data) > _LARGEST_FILE:
        raise ConfigError(f"{name} is larger than 1 MB.", f"Keep the settings in a {POLICY_FILE} of their own.")
    if (text := decode(data)) is None:
        raise ConfigError(f"{name} is not text.", "Save it as UTF-8.")
    return text


def _parse(data: bytes, name: str) -> dict[str, Any]:
    import tomli

    text = _text(data, name)
    try:
        # Text pasted from a web page has no-break spaces, which TOML refuses and no editor shows.
        return tomli.loads(text.replace("\u00a0", " "))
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
