"""Runs a program that turns a file into text."""

import subprocess
from collections.abc import Sequence

from reviewbot.documents.readers.pages import UnreadableError


def output_of(arguments: Sequence[str], *, stdin: bytes = b"", seconds: int, if_absent: str, if_failed: str) -> bytes:
    """Run a program and return its output. Errors omit the arguments, which may hold a key."""
    program = arguments[0]
    try:
        done = subprocess.run(arguments, input=stdin, capture_output=True, timeout=seconds, check=False)
    except OSError as error:
        raise UnreadableError(f"The program `{program}` cannot be run: {error.strerror}.", if_absent) from None
    except subprocess.TimeoutExpired:
        raise UnreadableError(f"`{program}` took over {seconds // 60} minutes.", "Split the file.") from None
    if done.returncode:
        said = "".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:])[:200].rstrip(".")
        raise UnreadableError(f"`{program}` failed with status {done.returncode}{said and ': '}{said}.", if_failed)
    return done.stdout
