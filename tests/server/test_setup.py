"""`reviewbot setup`, in Chromium and by plain requests."""

import html
import os
import re
import shutil
import stat
import subprocess
from contextlib import contextmanager

import pytest
import requests

from tests.support.repos import REVIEWBOT, run_reviewbot
from tests.support.servers import PATIENCE, until

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    """The little of WebDriver that these tests need."""

    def __init__(self, session):
        self._session = session

    def ask(self, path, **body):
        answer = requests.request("POST" if body else "GET", self._session + path, json=body or None, timeout=PATIENCE)
        assert answer.ok, answer.text
        return answer.json()["value"]

    def element(self, selector):
        return "/element/" + next(iter(self.ask("/element", using="css selector", value=selector).values()))

    def click(self, selector, *, to):
        self.ask(f"{self.element(selector)}/click", button=0)
        until(lambda: self.ask("/title") == to)


@pytest.fixture
def browser(tmp_path):
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chromium and chromedriver on the PATH: `. .ci/services` installs them")
    flags = [*_FLAGS, f"--user-data-dir={tmp_path / 'profile'}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
            wanted = {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}
            sessions = f"http://127.0.0.1:{port}/session"
            session = f"{sessions}/{Browser(sessions).ask('', capabilities=wanted)['sessionId']}"
            yield Browser(session)
            requests.delete(session, timeout=PATIENCE)
        finally:
            driver.terminate()


@contextmanager
def running_setup(site, *arguments):
    command = [*REVIEWBOT, "setup", "--no-browser", "--url", "https://bot.example.com/", *arguments]
    with subprocess.Popen(command, env=site.environment(), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(line.strip() for line in process.stdout if "http://" in line)
        finally:
            process.kill()


def test_two_clicks_in_chromium_make_an_app_that_serve_then_runs_as(site, browser):
    with running_setup(site, "--org", "acme", "--name", "Bot \"<b>&'") as (process, url):
        browser.ask("/url", url=url)
        assert "https://bot.example.com/webhook" in browser.ask(f"{browser.element('main')}/text")
        browser.click("button", to="Register")
        browser.click("#confirm", to="The App is ready")
        assert browser.ask(f"{browser.element('a')}/attribute/href").endswith("/apps/reviewbot-acme/installations/new")
        shown = browser.ask("/source") + process.stdout.read()
        assert process.wait() == 0
    assert [secret for secret in site.secrets() if secret in shown] == []
    assert site.github.requests[0].path == "/organizations/acme/settings/apps/new"
    manifest = site.app.manifest
    assert (manifest["name"], manifest["public"]) == ("Bot \"<b>&'", False)
    assert {name for name, level in manifest["default_permissions"].items() if level != "read"} == {
        "pull_requests",
        "checks",
    }
    assert stat.S_IMODE((site.folder / "data/server/app.env").stat().st_mode) == 0o600

    bare = site.environment(app_id="", private_key_file="", webhook_secret="")
    site.serve({name: value for name, value in bare.items() if not name.startswith("GITHUB_")})
    assert site.settle(site.app.announce(site.repository().open_pull({"notes.txt": "one"}))) == ["done"]


def test_the_page_answers_only_its_own_address_and_state_and_loses_no_key(site):
    file = site.folder / "elsewhere/bot.env"
    with running_setup(site, "--env-file", file) as (process, url):
        origin = url.rpartition("/")[0]
        assert requests.get(f"{origin}/").status_code == 404
        assert requests.get(url, headers={"Host": "rebound.example"}).status_code == 404
        action, manifest = map(html.unescape, re.findall('(?:action|value)="([^"]*)"', requests.get(url).text))
        back = html.unescape(re.search('href="([^"]*)"', requests.post(action, {"manifest": manifest}).text)[1])
        assert requests.get(re.sub("state=.*", "state=forged", back)).status_code == 404

        site.github.fail("POST", "/conversions", 503)
        assert "GitHub answered 503" in requests.get(back).text
        file.parent.rmdir()
        assert "Reload this page" in requests.get(back).text
        file.parent.mkdir()
        assert requests.get(back).status_code == 201
        assert f"reviewbot serve --env-file {file}" in process.stdout.read()
    assert f"REVIEWBOT_WEBHOOK_SECRET={site.app.secret}\n" in file.read_text()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("bot.example.com", "not a web address"),
        ("https://[", "not a web address"),
        ("http://localhost:8000", "cannot deliver"),
        ("http://127.0.0.1", "cannot deliver"),
        ("https://bot.example.com", "may hold another App's key"),
    ],
)
def test_setup_refuses_what_could_not_work_or_would_lose_a_key(tmp_path, url, expected):
    (tmp_path / "app.env").write_text("kept")
    result = run_reviewbot("setup", "--no-browser", "--url", url, "--env-file", tmp_path / "app.env")
    assert (result.exit_code, expected in result.stderr, (tmp_path / "app.env").read_text()) == (2, True, "kept")
