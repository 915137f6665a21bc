"""A GitHub App on the fake: its JWT, installations and their tokens, webhook deliveries, and the manifest flow."""

import hashlib
import hmac
import html
import http.client
import json
import secrets
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.fake_github.hub import WRITE
from tests.support.fake_github.repositories import user
from tests.support.fake_github.web import Refusal, Response, Routes

SLUG = "reviewbot-acme"
_EVENT_NEEDS = {
    "pull_request": "pull_requests",
    "pull_request_review_comment": "pull_requests",
    "issue_comment": "issues",
    "push": "contents",
    "check_run": "checks",
    "check_suite": "checks",
    "merge_group": "merge_queues",
    "repository": "metadata",
}


@cache
def private_key(which="the App's"):
    """PKCS #1, as GitHub hands it out."""
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()


@dataclass
class Installation:
    id: int
    repositories: list
    permissions: dict
    suspended: bool = False


@dataclass
class Delivery:
    id: int
    guid: str
    event: str
    payload: dict | None
    at: float
    status: int = 0
    """0 if nobody answered."""


class FakeApp:
    def __init__(self, github):
        self.github = github
        self.id = 4242
        self.pem = private_key()
        self.secret = secrets.token_hex(20)
        self.hook_url = None
        self.installations = {}
        self.deliveries = []
        self.jwts = set()
        self.manifest = None
        self._codes = set()
        self._public_key = serialization.load_pem_private_key(self.pem.encode(), None).public_key()
        routes = Routes()
        routes("POST", "/app/installations/{id}/access_tokens", public=True)(self._create_token)
        routes("GET", "/app/hook/deliveries", public=True)(self._list_deliveries)
        routes("GET", "/app/hook/deliveries/{id}", public=True)(self._get_delivery)
        routes("POST", "/app/hook/deliveries/{id}/attempts", public=True)(self._redeliver)
        routes("POST", "(/organizations/[^/]+)?/settings/apps/new", public=True)(self._register)
        routes("POST", "/app-manifests/{code}/conversions", public=True)(self._convert)
        github.add_routes(routes)

    def install(self, *repositories, permissions=WRITE):
        installation = Installation(self.github.next_id(), list(repositories), dict(permissions))
        self.installations[installation.id] = installation
        for repository in repositories:
            repository.installation = installation
        return installation

    def revoke_tokens(self, repository):
        for token in list(self.github.tokens.values()):
            if token.sees(repository):
                token.expires_at = 0

    def payload(self, repository, **fields):
        return {"installation": {"id": repository.installation.id}, "repository": repository.json(), **fields}

    def pull_payload(self, pull, action="opened", **fields):
        return self.payload(pull.repository, action=action, number=pull.number, pull_request=pull.json(), **fields)

    def announce(self, pull, action="opened", **fields):
        return self.deliver("pull_request", self.pull_payload(pull, action, **fields))

    def announce_push(self, repository, branch="main"):
        return self.deliver("push", self.payload(repository, ref=f"refs/heads/{branch}", after=repository.tip(branch)))

    def announce_comment(self, pull, comment):
        if "path" in comment:
            return self.deliver("pull_request_review_comment", self.pull_payload(pull, "created", comment=comment))
        issue = {"number": pull.number, "pull_request": {"url": pull.json()["url"]}}
        return self.deliver(
            "issue_comment", self.payload(pull.repository, action="created", issue=issue, comment=comment)
        )

    def deliver(self, event, payload, guid=None):
        """As GitHub does: signed, once, with 10 s to answer, and logged whatever came of it."""
        payload = {"sender": user("zoë-ünïcode"), **payload}
        delivery = Delivery(self.github.next_id(), guid or str(uuid.uuid4()), event, payload, self.github.now())
        body = json.dumps(payload, ensure_ascii=False).encode()
        try:
            delivery.status = self.post(body, self.headers(event, body, delivery.guid))[0] if self.hook_url else 0
        except (OSError, http.client.HTTPException):
            delivery.status = 0
        self.deliveries.append(delivery)
        return delivery

    def redeliver(self, delivery):
        return self.deliver(delivery.event, delivery.payload, delivery.guid)

    def headers(self, event, body, guid=None):
        return {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": guid or str(uuid.uuid4()),
            "X-Hub-Signature-256": "sha256=" + hmac.new(self.secret.encode(), body, hashlib.sha256).hexdigest(),
        }

    def post(self, body, headers):
        url = urlsplit(self.hook_url)
        connection = http.client.HTTPConnection(url.netloc, timeout=10)
        try:
            connection.request("POST", url.path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode()
        finally:
            connection.close()

    def _require_jwt(self, request):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        try:
            claims = jwt.decode(token, self._public_key, ["RS256"], {"require": ["iat", "exp", "iss"]})
        except jwt.InvalidTokenError:
            raise Refusal(401, "A JSON web token could not be decoded") from None
        if scheme != "Bearer" or str(claims["iss"]) != str(self.id) or claims["exp"] > self.github.now() + 600:
            raise Refusal(401, "The JSON web token's scheme, issuer or expiry is not valid")
        self.jwts.add(token)

    def _create_token(self, request, id):
        self._require_jwt(request)
        if (installation := self.installations.get(id)) is None:
            raise Refusal(404, "Not Found")
        if installation.suspended:
            raise Refusal(403, "This installation has been suspended")
        sent, held = request.json or {}, {repository.id: repository for repository in installation.repositories}
        permissions, wanted = sent.get("permissions", installation.permissions), sent.get("repository_ids", held)
        if any(id not in held for id in wanted):
            raise Refusal(422, "There is at least id repository that is not accessible to the parent installation.")
        if any(installation.permissions.get(name) not in ("write", level) for name, level in permissions.items()):
            raise Refusal(422, "The permissions requested are not granted to this installation.")
        token = self.github.issue_token(
            permissions, login=f"{SLUG}[bot]", repositories=[held[id].name for id in wanted]
        )
        listed = {"repositories": [held[id].json() for id in wanted]} if "repository_ids" in sent else {}
        return Response({"token": token.value, "expires_at": _time(token.expires_at), **listed}, 201)

    def _list_deliveries(self, request):
        self._require_jwt(request)
        size, cursor = min(int(request.query.get("per_page", 30)), 100), request.query.get("cursor")
        older = sorted(self.deliveries, key=lambda delivery: -delivery.id)
        older = [delivery for delivery in older if not cursor or delivery.id < int(cursor.removeprefix("v1="))]
        headers = {}
        if len(older) > size:
            query = urlencode({"per_page": size, "cursor": f"v1={older[size - 1].id}"})
            headers["Link"] = f'<{self.github.api_url}{request.path}?{query}>; rel="next"'
        return Response([_item(delivery) for delivery in older[:size]], headers=headers)

    def _get_delivery(self, request, id):
        delivery = self._delivery(request, id)
        return _item(delivery) | {"request": {"headers": {}, "payload": delivery.payload}}

    def _redeliver(self, request, id):
        self.redeliver(self._delivery(request, id))
        return Response({}, 202)

    def _delivery(self, request, id):
        self._require_jwt(request)
        if found := [delivery for delivery in self.deliveries if delivery.id == id]:
            return found[0]
        raise Refusal(404, "Not Found")

    def _register(self, request):
        """The page on which a person confirms the App."""
        manifest = json.loads(dict(parse_qsl(request.body.decode()))["manifest"])
        if not manifest.get("url") or urlsplit(manifest["hook_attributes"]["url"]).hostname in (
            "localhost",
            "127.0.0.1",
        ):
            raise Refusal(422, "Hook url is not supported because it isn't reachable over the public Internet")
        if any(_EVENT_NEEDS.get(event) not in manifest["default_permissions"] for event in manifest["default_events"]):
            raise Refusal(422, "Default events are not supported by permissions")
        self.manifest = manifest
        self._codes.add(code := secrets.token_hex(20))
        back = f"{manifest['redirect_url']}?{urlencode({'code': code, 'state': request.query['state']})}"
        page = f'<title>Register</title><a id="confirm" href="{html.escape(back)}">Create GitHub App</a>'
        return Response(page.encode(), headers={"Content-Type": "text/html"})

    def _convert(self, request, code):
        if code not in self._codes:
            raise Refusal(404, "Not Found")
        self._codes.remove(code)
        created = {"id": self.id, "slug": SLUG, "html_url": f"{self.github.server_url}/apps/{SLUG}"}
        return Response(created | {"pem": self.pem, "webhook_secret": self.secret, "client_secret": "unused"}, 201)


def _item(delivery):
    return {
        "id": delivery.id,
        "guid": delivery.guid,
        "delivered_at": _time(delivery.at),
        "status_code": delivery.status,
        "event": delivery.event,
        "action": delivery.payload.get("action"),
    }


def _time(moment):
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
