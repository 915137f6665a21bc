"""Requests to GitLab through python-gitlab. A read is repeated after a passing fault, and a write never is."""

import time
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import gitlab
import msgspec
import requests

from reviewbot.errors import ConfigError
from reviewbot.hosts.errors import HostError, NotAllowedError, TransientError
from reviewbot.hosts.fetch import Remote, basic_credentials
from reviewbot.hosts.gitlab.variables import Pipeline
from reviewbot.hosts.retry import Retrier

T = TypeVar("T")

_PAGE_SIZE = 100
TOKEN_REMEDY = "Set GITLAB_TOKEN to an access token with the `api` scope and the Developer role."


class User(msgspec.Struct):
    id: int


class Client:
    """A job's access to its GitLab. It waits between tries for at most `max_wait` seconds in all."""

    def __init__(self, pipeline: Pipeline, *, max_wait: float = 300) -> None:
        if pipeline.ca_file and not Path(pipeline.ca_file).is_file():
            raise ConfigError(
                "CI_SERVER_TLS_CA_FILE names no file.", "Set it to the path of your authority's certificate."
            )
        self.pipeline, self.retry = pipeline, Retrier(max_wait)
        self._gitlab = gitlab.Gitlab(
            pipeline.server_url,
            private_token=pipeline.token or None,
            job_token=None if pipeline.token else pipeline.job_token or None,
            ssl_verify=pipeline.ca_file or True,
            timeout=30,
            user_agent="reviewbot",
        )
        # A redirect could take the token to another host.
        self._gitlab.session.max_redirects = 0
        self._gitlab.session.hooks["response"].append(_raise_if_throttled)

    def get(self, path: str, shape: type[T]) -> T:
        return _convert(self._read(path, {})[0], shape, path)

    def pages(self, path: str, shape: type[T]) -> Iterator[T]:
        """Yield a list's items, reading pages as needed. A `Link` says that there is more, but is not followed."""
        for page in count(1):
            items, has_more = self._read(path, {"page": page, "per_page": _PAGE_SIZE})
            yield from (_convert(item, shape, path) for item in _convert(items, list, path))
            if not has_more:
                return

    def write(self, method: str, path: str, body: dict[str, Any] | None = None) -> None:
        """Send one request, once."""
        self._send(method, path, {}, body)

    @cached_property
    def user(self) -> User:
        return self.get("/user", User)

    @property
    def remote(self) -> Remote:
        """Return the target project. The job's own token reads it, so a bad GITLAB_TOKEN costs only the comments."""
        pipeline = self.pipeline
        if pipeline.token and (pipeline.runs_in_fork or not pipeline.job_token):
            credentials = basic_credentials(pipeline.token, "oauth2")
        else:
            credentials = pipeline.job_token and basic_credentials(pipeline.job_token, "gitlab-ci-token")
        settings = [
            ("http.followRedirects", "false"),
            *([("http.sslCAInfo", pipeline.ca_file)] * bool(pipeline.ca_file)),
        ]
        permission = "read_repository (for a fork's job token, a place on the job token allowlist)"
        return Remote(pipeline.server_url, pipeline.project_path, credentials, permission, self.retry, tuple(settings))

    def _read(self, path: str, query: dict[str, int]) -> tuple[Any, bool]:
        def attempt() -> tuple[Any, bool]:
            response = self._send("GET", path, query, None)
            try:
                return response.json(), "next" in response.links
            except ValueError:
                raise TransientError(f"GitLab's answer to GET {path} is not JSON.") from None

        return self.retry(attempt)

    def _send(self, method: str, path: str, query: dict[str, int], body: dict[str, Any] | None) -> requests.Response:
        api_url = self.pipeline.api_url
        try:
            return self._gitlab.http_request(method, api_url + path, query, body, obey_rate_limit=False)
        except gitlab.GitlabError as error:
            raise _error_for(f"{method} {path}", error.response_code or 0, error.error_message) from None
        except requests.TooManyRedirects:
            raise HostError(f"{api_url} redirects elsewhere.", "Set CI_API_V4_URL to its final address.") from None
        except requests.exceptions.SSLError:
            raise HostError(
                f"The certificate of {api_url} is not trusted.",
                "Set CI_SERVER_TLS_CA_FILE to a file that holds your authority's certificate.",
            ) from None
        except requests.RequestException as error:
            raise TransientError(f"{api_url} gave no usable answer ({type(error).__name__}).") from None


def _raise_if_throttled(response: requests.Response, **_: object) -> None:
    """Raise for a 429 here, since python-gitlab's own error leaves out the headers that say how long to wait."""
    if response.status_code == 429:
        raise TransientError("GitLab answered 429: too many requests.", _rate_limit_wait(response.headers))


def _rate_limit_wait(headers: Mapping[str, str]) -> float:
    if (retry_after := headers.get("Retry-After", "")).isdecimal():
        return float(retry_after)
    reset = headers.get("RateLimit-Reset", "")
    return max(1.0, int(reset) - time.time() + 1) if reset.isdecimal() else 60.0


def _error_for(request: str, status: int, message: object) -> HostError:
    cause = f"GitLab answered {status} to {request}: {str(message)[:300].rstrip('.')}."
    if status >= 500 or status == 409:
        return TransientError(cause)
    if status == 401:
        return HostError(cause, f"The token is wrong or expired. {TOKEN_REMEDY}", status)
    if status in (403, 404):
        return NotAllowedError(cause, TOKEN_REMEDY, status)
    return HostError(cause, "If the request looks right to you, report this as a bug in reviewbot.", status)


def _convert(data: Any, shape: type[T], request: str) -> T:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        raise HostError(f"The answer to {request} is not what GitLab sends: {error}.", "Check CI_API_V4_URL.") from None
