"""Install the committed HEAD outside the checkout, in each way that users do, and review the demo with each."""

import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from scripts.demo import build_repository

ROOT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("git", "clone", "--quiet", ROOT, scratch / "clone")
        run(*UV, "build", "--out-dir", scratch / "dist", scratch / "clone")
        (wheel,) = (scratch / "dist").glob("*.whl")
        check_contents(wheel, scratch / "clone")
        repository = build_repository(scratch / "clone/fixtures/prs/demo", scratch / "demo")
        pins = scratch / "pins.txt"
        pins.write_text(without_hashes((scratch / "clone/requirements/base.txt").read_text()))
        for installer in ("pip", "uv"):
            for kind, source in (("wheel", str(wheel)), ("git URL", f"git+{(scratch / 'clone').as_uri()}")):
                command = install(installer, source, scratch / installer, pins)
                breaks = count_demo_breaks(command, repository, scratch / f"cache of {installer} {kind}")
                print(f"{installer}, {kind}: installed, and found the demo's {breaks} breaks")


def check_contents(wheel: Path, clone: Path) -> None:
    """Check that the wheel has every tracked file of the package. Data files are easily left out."""
    tracked = set(run("git", "-C", clone, "ls-files", "reviewbot").splitlines())
    with zipfile.ZipFile(wheel) as archive:
        if missing := tracked - set(archive.namelist()):
            sys.exit(f"The wheel lacks: {', '.join(sorted(missing))}")


def without_hashes(lock: str) -> str:
    """Remove the hashes from a lock. A local wheel has none, so the lock can only constrain versions."""
    return re.sub(r" \\\n\s+--hash=\S+", "", lock)


def install(installer: str, source: str, environment: Path, pins: Path) -> Path:
    """Install reviewbot and return its command. The environment is reused, to keep the dependencies."""
    python = str(environment / "bin" / "python")
    if installer == "pip":
        tool = [sys.executable, "-m", "pip", "--python", python, "--quiet", "--disable-pip-version-check"]
        add, remove = [*tool, "install", "--no-compile"], [*tool, "uninstall", "--yes"]
    else:
        add, remove = ([*UV, "pip", verb, "--python", python] for verb in ("install", "uninstall"))
    if environment.exists():
        run(*remove, "reviewbot")
    else:
        run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*add, "--constraint", pins, source)
    return environment / "bin" / "reviewbot"


def count_demo_breaks(command: Path, repository: Path, cache: Path) -> int:
    options = ["--base", "main", "--format", "json", "--no-embeddings"]
    report = json.loads(run(command, "local", *options, cwd=repository, REVIEWBOT_CACHE_DIR=str(cache)))
    breaks = sum(1 for finding in report["findings"] if finding["verdict"] == "breaks")
    if not breaks:
        sys.exit(f"{command} found no break in the demo. Its gaps: {report['gaps']}")
    return breaks


def run(*command: str | Path, cwd: Path | None = None, **variables: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    return subprocess.run(command, cwd=cwd, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    main()
