"""What the routes answer."""

import http.client
import json
import socket
from contextlib import closing, suppress
from urllib.parse import quote_plus, urlsplit

import pytest

from reviewbot.server.web import LARGEST_BODY

CLOSED = {
    "action": "closed",
    "pull_request": {"number": 1},
    "installation": {"id": 7},
    "repository": {"id": 8, "full_name": "acme/gone"},
}


def send(site, body, event="pull_request", **headers):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    sent = site.app.headers(event, body) | {name.replace("_", "-"): value for name, value in headers.items()}
    return site.app.post(body, {name: value for name, value in sent.items() if value is not None})[0]


@pytest.mark.parametrize("signature", [None, "", "sha256=", "sha256=" + "0" * 64, "sha1=abc", "sha256=é"])
@pytest.mark.parametrize("body", [CLOSED, b"{not json"])
def test_a_bad_signature_is_refused_before_the_body_is_looked_at(served, body, signature):
    assert send(served, body, X_Hub_Signature_256=signature, X_GitHub_Delivery="unsigned") == 401
    assert served.queue.known(["unsigned"]) == set()


def test_the_signature_is_over_the_very_bytes(served):
    signature = served.app.headers("ping", b'{"zen": 1}')["X-Hub-Signature-256"]
    assert send(served, b'{"zen": 1}', "ping", X_Hub_Signature_256=signature) == 200
    assert send(served, b'{"zen":1}', "ping", X_Hub_Signature_256=signature) == 401


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{not json",
        b"[]",
        b'{"action": "\xff"}',
        pytest.param(b'{"x":' + b"[" * 200_000, id="deep"),
        CLOSED | {"installation": None},
        CLOSED | {"pull_request": {"number": "1; DROP TABLE"}},
        CLOSED | {"pull_request": {"number": 2**70}},
        CLOSED | {"repository": {"id": "../..", "full_name": "acme/gone"}},
        CLOSED | {"repository": {"id": 8, "full_name": "acme/gone/../../x"}},
    ],
)
def test_a_malformed_body_gets_400(served, body):
    assert send(served, body) == 400


@pytest.mark.parametrize(
    "header", [{"X_GitHub_Event": None}, {"X_GitHub_Delivery": None}, {"X_GitHub_Delivery": "a~2"}]
)
def test_a_delivery_must_be_named(served, header):
    assert send(served, CLOSED, **header) == 400


@pytest.mark.parametrize(
    ("event", "body"),
    [
        ("ping", {"zen": "Keep it logically awesome."}),
        ("star", {"action": "created"}),
        ("installation", {"action": "created"}),
        ("pull_request", {"action": "something_new"}),
        ("pull_request", CLOSED | {"action": "edited", "changes": {"title": {"from": "x"}}}),
        ("push", {"ref": "refs/tags/v1", "after": "a" * 40}),
        ("push", {"ref": "refs/heads/old", "after": "0" * 40, "deleted": True}),
    ],
)
def test_an_event_that_we_do_not_use_gets_200(served, event, body):
    assert send(served, body, event) == 200


def test_a_form_a_byte_order_mark_and_a_body_of_the_largest_size_are_all_taken(served):
    text = json.dumps(CLOSED | {"title": "a + b & ü"})
    form = f"payload={quote_plus(text)}".encode()
    assert send(served, form, Content_Type="application/x-www-form-urlencoded") == 202
    assert send(served, text.encode("utf-8-sig")) == 202
    assert send(served, text.encode().ljust(LARGEST_BODY)) == 202


@pytest.mark.parametrize("framing", [f"Content-Length: {LARGEST_BODY + 1}", "Transfer-Encoding: chunked"])
def test_a_body_over_25_mb_is_refused_before_its_end(served, framing):
    url = urlsplit(served.server.url)
    with closing(socket.create_connection((url.hostname, url.port), 60)) as connection:
        connection.sendall(f"POST /webhook HTTP/1.1\r\nHost: x\r\n{framing}\r\n\r\n".encode())
        if "chunked" in framing:
            with suppress(ConnectionError):
                connection.sendall(f"{2 * LARGEST_BODY:x}\r\n".encode() + bytes(LARGEST_BODY + 1))
        answer = http.client.HTTPResponse(connection)
        answer.begin()
        assert answer.status == 413


def test_health_and_metrics_name_no_repository_and_listen_on_loopback(served):
    server, pull = served.server, served.repository().open_pull({"notes.txt": "one"})
    pull.state = "closed"
    served.settle()
    counters = [("reviewbot_jobs_total", {"outcome": "skipped"}), ("reviewbot_webhook_seconds_count", {})]
    before = [server.metric(name, **labels) for name, labels in counters]
    served.settle(served.app.announce(pull, "closed"))
    assert [server.metric(name, **labels) - 1 for name, labels in counters] == before
    assert "acme" not in server.get("/metrics").text
    assert server.get("/healthz").json() == {"status": "ok", "workers": 1}
    assert server.lines(message="Started.")[0]["host"] == "127.0.0.1"
    assert [server.get(path).status_code for path in ("/docs", "/openapi.json", "/webhook")] == [404, 404, 405]
