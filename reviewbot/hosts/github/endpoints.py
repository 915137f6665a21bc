"""The addresses of a GitHub: github.com, an Enterprise Server, or a data-residency site."""

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from urllib.parse import urlsplit

from reviewbot.errors import ConfigError
from reviewbot.render.links import line_url

_CLOUD_HOST = re.compile(r"(?:.+\.)?github\.com|.+\.ghe\.com")
_CLOUD_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN")
_ENTERPRISE_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITHUB_TOKEN")


@dataclass(frozen=True)
class Endpoints:
    server_url: str
    api_url: str
    graphql_url: str

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Endpoints":
        """Read the variables that the Actions runner sets. The server's or the API's address implies the rest."""
        server, api, graphql = (_url(environment, f"GITHUB_{name}_URL") for name in ("SERVER", "API", "GRAPHQL"))
        server = server or (_server_of(api) if api else "https://github.com")
        api = api or _api_of(server)
        return cls(server, api, graphql or api.removesuffix("/v3") + "/graphql")

    def repository_url(self, repository: str) -> str:
        return f"{self.server_url}/{repository}"

    def permalink(self, repository: str, commit: str, path: str, line: int) -> str:
        return line_url(f"{self.repository_url(repository)}/blob/{commit}", path, line)


def personal_token(host: Endpoints) -> str | None:
    """Return the user's token for this host, from the environment or else from the `gh` command.

    As in `gh`, `GH_TOKEN` goes only to GitHub's own hosts, and the enterprise variables only to other hosts.
    """
    is_cloud = all(_CLOUD_HOST.fullmatch(urlsplit(url).hostname or "") for url in astuple(host))
    for variable in _CLOUD_TOKENS if is_cloud else _ENTERPRISE_TOKENS:
        if token := os.environ.get(variable, "").strip():
            return token
    asked = ["gh", "auth", "token", "--hostname", urlsplit(host.server_url).netloc]
    try:
        return subprocess.run(asked, capture_output=True, text=True, timeout=10, check=True).stdout.strip() or None
    except (OSError, subprocess.SubprocessError):
        return None


def _url(environment: Mapping[str, str], variable: str) -> str:
    url = environment.get(variable, "").strip().rstrip("/")
    if url and not (url.startswith(("https://", "http://")) and "@" not in url):
        raise ConfigError(
            f"{variable} is not a plain web address.", "Give it as https://github.example.com, with no credentials."
        )
    return url


def _api_of(server_url: str) -> str:
    host = urlsplit(server_url).netloc
    return f"https://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else f"{server_url}/api/v3"


def _server_of(api_url: str) -> str:
    return api_url.removesuffix("/api/v3") if api_url.endswith("/api/v3") else api_url.replace("://api.", "://", 1)
