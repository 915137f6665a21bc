"""`reviewbot setup`."""

import os
import shlex
import threading
import webbrowser
from pathlib import Path

import click

from reviewbot.cli import console, serve


@click.command("setup")
@click.option(
    "--url", required=True, metavar="URL", help="Where GitHub will reach the server: https://reviewbot.example.com"
)
@click.option("--org", metavar="NAME", help="The organisation that will own the App. Default: your own account.")
@click.option("--name", help="The App's name, which you can still change on GitHub. Default: reviewbot-ORG.")
@click.option("--public", is_flag=True, help="Let other accounts install it. See REVIEWBOT_ALLOWED_OWNERS.")
@click.option("--port", type=serve.PORT, default=0, metavar="N", help="The page's port. Default: any free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page. Default: yes.")
@serve.env_file
def command(
    url: str, org: str | None, name: str | None, public: bool, port: int, browser: bool, env_file: Path | None
) -> None:
    """Create the GitHub App, with the least permissions, and save its credentials for `reviewbot serve`.

    It opens a page on this machine that works once. For an Enterprise Server, set GITHUB_SERVER_URL.
    """
    serve.require_extra("setup")
    from reviewbot.hosts.github.endpoints import Endpoints
    from reviewbot.server.manifest import SetupPage, manifest_for
    from reviewbot.server.settings import default_env_file

    # GitHub takes names of up to 34 characters.
    manifest = manifest_for(name or (f"reviewbot-{org}"[:34] if org else "reviewbot"), url, public=public)
    file = (env_file or default_env_file()).absolute()
    with SetupPage(Endpoints.from_environment(os.environ), manifest, org, file, port) as page:
        console.write(f"Open this page in a browser on this machine:\n\n  {page.url}\n\n")
        if browser:
            # A browser in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
        created = page.wait()
    if not created.webhook_secret:
        console.notice(f"GitHub made no webhook secret. Set one in the App's settings, and the same in {file}.")
    flag = f" --env-file {shlex.quote(str(file))}" if env_file else ""
    console.write(
        f"The App's credentials are in {file}.\n"
        f"Next, start the server:  reviewbot serve{flag}\n"
        f"Then install the App:    {created.install_url}\n"
    )
