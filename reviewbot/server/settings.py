"""What an operator sets for the server. Each field of `Options` is the variable `REVIEWBOT_` and its name."""

import base64
import io
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Final
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Meta, Struct

from reviewbot.config import load_settings
from reviewbot.errors import ConfigError
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.text import decode

SECRET_VARIABLES: Final = (
    "REVIEWBOT_WEBHOOK_SECRET",
    "REVIEWBOT_PRIVATE_KEY",
    "REVIEWBOT_DATABASE_URL",
    "REVIEWBOT_CHROMA_URL",
    "PGPASSWORD",
)
"""No child process inherits these."""
_ALLOW_LISTS = ("REVIEWBOT_ALLOWED_OWNERS", "REVIEWBOT_LLM_REPOSITORIES")
"""An empty one allows nothing. Any other empty variable counts as not set."""
_LARGEST_FILE = 100_000
_RUN_SETUP = "`reviewbot setup` creates the App and writes its credentials."


class Options(Struct, frozen=True, kw_only=True):
    database_url: Annotated[
        str, Meta(pattern=r"^(postgres(ql)?(\+psycopg)?://.*)?$", description="postgresql://USER:PASSWORD@HOST/NAME")
    ] = ""
    chroma_url: Annotated[str, Meta(pattern=r"^(https?://.+)?$", description="http://HOST:PORT")] = ""
    allowed_owners: str = "*"
    llm_repositories: str = "*"
    concurrency: Annotated[int, Meta(ge=0, le=64)] = 4
    jobs_per_repository: Annotated[int, Meta(ge=1, le=64)] = 1
    # A job has one token, which lasts an hour.
    job_seconds: Annotated[int, Meta(ge=1, le=3_000)] = 600
    job_memory_mb: Annotated[int, Meta(ge=16)] = 4_000
    disk_max_mb: Annotated[int, Meta(ge=1)] = 20_000
    max_attempts: Annotated[int, Meta(ge=1, le=100)] = 9
    retry_seconds: Annotated[int, Meta(ge=0, le=3_600)] = 5
    drain_seconds: Annotated[int, Meta(ge=0, le=3_600)] = 25
    worker_timeout_seconds: Annotated[int, Meta(ge=4, le=3_600)] = 30
    keep_jobs_days: Annotated[int, Meta(ge=1, le=3_650)] = 8

    def allows(self, owner: str) -> bool:
        return _matches(owner, self.allowed_owners)

    def may_ask_claude(self, repository: str) -> bool:
        return _matches(repository, self.llm_repositories)

    @property
    def secrets(self) -> list[str]:
        passwords = [os.environ.get("PGPASSWORD", "")]
        for url in (self.database_url, self.chroma_url):
            with suppress(ValueError):
                passwords.append(urlsplit(url).password or "")
        return [*passwords, *map(unquote, passwords)]


@dataclass(frozen=True)
class ServerSettings:
    options: Options
    host: Endpoints
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    """Empty in a worker, which receives nothing."""


def data_folder() -> Path:
    return load_settings().data_folder / "server"


def default_env_file() -> Path:
    return data_folder() / "app.env"


def load_env_file(chosen: Path | None) -> None:
    """Add a file's variables to those that are not set. By default it is the one that `reviewbot setup` writes."""
    from dotenv import dotenv_values

    file = chosen or default_env_file()
    if chosen or file.exists():
        values = dotenv_values(stream=io.StringIO(_read(file, "The settings file")), interpolate=False)
        # A file that names the key or the secret in one way must not override a variable that names it in the other.
        given = {name.removesuffix("_FILE") for name, value in os.environ.items() if _is_set(name, value)}
        for name, text in values.items():
            if _is_set(name, text or "") and name.removesuffix("_FILE") not in given:
                os.environ[name] = text or ""


def load_options(environment: Mapping[str, str] = os.environ) -> Options:
    values = {}
    for option in msgspec.structs.fields(Options):
        variable = f"REVIEWBOT_{option.name.upper()}"
        if variable in environment and _is_set(variable, text := environment[variable].strip()):
            try:
                values[option.name] = msgspec.convert(text, option.type, strict=False)
            except msgspec.ValidationError:
                # The value is not shown, as it may hold a password.
                raise ConfigError(f"{variable} has a bad value.", _wanted(option.type.__metadata__[0])) from None
    return Options(**values)


def load_server_settings(*, receives: bool, environment: Mapping[str, str] = os.environ) -> ServerSettings:
    secret = _secret(environment, "REVIEWBOT_WEBHOOK_SECRET")
    if receives and not secret:
        raise ConfigError(
            "REVIEWBOT_WEBHOOK_SECRET is not set, so anyone could pass for GitHub.",
            f"Set it to the App's webhook secret. {_RUN_SETUP}",
        )
    if not (app_id := environment.get("REVIEWBOT_APP_ID", "").strip()):
        raise ConfigError("REVIEWBOT_APP_ID is not set.", f"Set it to the App's ID. {_RUN_SETUP}")
    key = _private_key(_secret(environment, "REVIEWBOT_PRIVATE_KEY"))
    load_settings(environ=environment)  # A fault here would otherwise surface in every review.
    options = load_options(environment)
    if not _patterns(options.allowed_owners):
        raise ConfigError(
            "REVIEWBOT_ALLOWED_OWNERS is empty, so no account would be served.",
            "Name the accounts, or set it to * for all that install the App.",
        )
    return ServerSettings(options, Endpoints.from_environment(environment), app_id, key, secret)


def _is_set(variable: str, value: str) -> bool:
    return bool(value) or variable in _ALLOW_LISTS


def _secret(environment: Mapping[str, str], variable: str) -> str:
    if file := environment.get(f"{variable}_FILE", "").strip():
        return _read(Path(file), f"{variable}_FILE").strip()
    return environment.get(variable, "").strip()


def _private_key(text: str) -> str:
    """Return the key as PEM. It may be given on one line: in base64, or with `\\n` written out."""
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    if not text:
        raise ConfigError("REVIEWBOT_PRIVATE_KEY_FILE is not set.", f"Set it to the App's .pem file. {_RUN_SETUP}")
    with suppress(ValueError, TypeError):
        pem = text.replace("\\n", "\n") if "-----" in text else base64.b64decode(text).decode()
        if isinstance(load_pem_private_key(pem.encode(), None), RSAPrivateKey):
            return pem
    raise ConfigError(
        "The App's private key is not an RSA key in PEM form without a passphrase.",
        "Generate one on the App's settings page, and set REVIEWBOT_PRIVATE_KEY_FILE to the file as downloaded.",
    )


def _read(file: Path, what: str) -> str:
    try:
        with file.expanduser().open("rb") as stream:
            data = stream.read(_LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        # People put the secret itself where its path belongs, so the path is shown only if it is one.
        place = f" ({file})" if os.path.exists(file) or file.suffix in (".pem", ".env") else ""
        reason = getattr(error, "strerror", None) or "it is not a path"
        raise ConfigError(f"{what}{place} cannot be read: {reason}.", "Check its path and permissions.") from None
    if len(data) > _LARGEST_FILE or (text := decode(data)) is None:
        raise ConfigError(f"{what} ({file}) is not a short text.", "Check that the path names the right file.")
    return text


def _wanted(meta: Meta) -> str:
    if meta.description:
        return f"Write it as {meta.description}"
    return f"Give a whole number from {meta.ge}" + (f" to {meta.le}." if meta.le else " up.")


def _matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in _patterns(patterns))


def _patterns(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
