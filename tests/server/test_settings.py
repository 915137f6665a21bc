"""Starting with settings that are missing, wrong, or saved as people really save them."""

import base64
import json
import logging
import os
import re
from pathlib import Path

import pytest

from reviewbot import extras
from reviewbot.server import logs, metrics
from reviewbot.server.settings import Options, load_env_file, load_options, load_server_settings
from tests.support.repos import run_reviewbot

MANUAL = Path(__file__).parents[2] / "docs/server.md"


@pytest.mark.parametrize(
    ("command", "settings", "expected"),
    [
        ("serve", {"webhook_secret": " "}, "REVIEWBOT_WEBHOOK_SECRET is not set"),
        ("serve", {"app_id": ""}, "REVIEWBOT_APP_ID is not set"),
        ("serve", {"private_key_file": ""}, "REVIEWBOT_PRIVATE_KEY_FILE is not set"),
        ("serve", {"private_key_file": "missing.pem"}, "(missing.pem) cannot be read"),
        ("serve", {"private_key_file": "-----BEGIN hunter2"}, "REVIEWBOT_PRIVATE_KEY_FILE cannot be read"),
        ("serve", {"private_key_file": "", "private_key": "hunter2"}, "not an RSA key"),
        ("serve", {"job_seconds": "10m"}, "Give a whole number from 1 to 3000."),
        ("serve", {"database_url": "mysql://me:hunter2@db/x"}, "Write it as postgresql://"),
        ("serve", {"parse_seconds": "soon"}, "REVIEWBOT_PARSE_SECONDS"),
        ("serve", {"concurrency": 0}, "nothing would ever run a job"),
        ("serve", {"listen_port": "http"}, "REVIEWBOT_LISTEN_PORT has a bad value"),
        ("serve", {"allowed_owners": ""}, "REVIEWBOT_ALLOWED_OWNERS is empty"),
        ("serve", {"allowed_owners": " , "}, "REVIEWBOT_ALLOWED_OWNERS is empty"),
        ("worker", {}, "REVIEWBOT_DATABASE_URL is not set"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_never_shown(site, command, settings, expected):
    result = run_reviewbot(command, env=site.environment(**settings))
    assert (result.exit_code, expected in result.stderr, "hunter2" in result.stderr) == (2, True, False)


@pytest.mark.parametrize(
    ("variable", "line", "allowed"),
    [
        (None, None, True),
        ("", None, False),
        (" ", None, False),
        (None, "=", False),
        (None, "", False),
        ("", "=*", False),
    ],
)
def test_an_empty_allow_list_allows_nothing(tmp_path, monkeypatch, variable, line, allowed):
    names = ("REVIEWBOT_LLM_REPOSITORIES", "REVIEWBOT_ALLOWED_OWNERS")
    (tmp_path / "app.env").write_text("" if line is None else "".join(f"{name}{line}\n" for name in names))
    monkeypatch.setattr(os, "environ", {} if variable is None else dict.fromkeys(names, variable))
    load_env_file(tmp_path / "app.env")
    options = load_options(os.environ)
    assert (options.may_ask_claude("acme/shop"), options.allows("acme")) == (allowed, allowed)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert 'pip install ".[server]"' in run_reviewbot("serve").stderr


def test_a_second_server_on_the_same_folder_or_port_is_refused(served):
    port = served.server.url.rpartition(":")[2]
    twins = [served.start("serve", "--port", "0"), served.start("serve", "--port", port)]
    assert [twin.popen.wait() for twin in twins] == [2, 2]
    assert "Another `reviewbot serve` is using" in twins[0].log.read_text()
    assert f"port {port}: Address already in use" in twins[1].log.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_of_settings_are_read_in_any_usual_encoding_and_variables_win(site, monkeypatch, encoding):
    key, secret, file = site.folder / "key", site.folder / "secret", site.folder / "app.env"
    for path, text in (
        (key, site.app.pem),
        (secret, "from a file\n"),
        (file, f"# The App\nexport REVIEWBOT_APP_ID=1\nREVIEWBOT_PRIVATE_KEY_FILE='{key}'\nREVIEWBOT_CONCURRENCY=9\n"),
    ):
        path.write_text(text, encoding, newline="\r\n")
    monkeypatch.setattr(os, "environ", {"REVIEWBOT_WEBHOOK_SECRET_FILE": str(secret), "REVIEWBOT_CONCURRENCY": "2"})
    load_env_file(file)
    settings = load_server_settings(receives=True, environment=os.environ)
    assert (settings.app_id, settings.webhook_secret, settings.options.concurrency) == ("1", "from a file", 2)
    assert settings.private_key == site.app.pem.strip()


@pytest.mark.parametrize(
    "fit", [lambda pem: pem.replace("\n", "\\n"), lambda pem: base64.b64encode(pem.encode()).decode()]
)
def test_the_key_may_be_fitted_into_one_line(site, fit):
    environment = site.environment(private_key_file="", private_key=fit(site.app.pem))
    settings = load_server_settings(receives=True, environment=environment)
    assert settings.private_key == site.app.pem
    assert site.app.secret not in repr(settings)


def test_a_secret_is_blanked_in_a_librarys_line_and_its_traceback(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.start()
    logs.add_secrets('pass"word')
    with logs.context(delivery="d1"):
        logging.getLogger("library").error("Bad %s\nsecond line", 'pass"word', exc_info=ValueError('pass"word'))
    logging.captureWarnings(False)
    line = json.loads(capsys.readouterr().err)
    assert (line["message"], line["delivery"], line["traceback"]) == ("Bad ***\nsecond line", "d1", "ValueError: ***")


def test_every_setting_and_metric_is_in_the_manual():
    manual = MANUAL.read_text()
    rows = dict(re.findall(r"^\| `REVIEWBOT_(\w+)` \| (.*?) ?\|", manual, re.MULTILINE))
    for name in Options.__struct_fields__:
        default = getattr(Options(), name)
        assert rows[name.upper()] == (f"`{default}`" if default != "" else "")
    names = [family.name for family in metrics.registry.collect() if family.name.startswith("reviewbot")]
    assert [name for name in names if f"`{name}" not in manual] == []
