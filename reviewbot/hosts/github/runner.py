"""Write to the Actions runner: its log commands, its outputs and the step summary."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from reviewbot.errors import ConfigError
from reviewbot.hosts.checks import Annotation
from reviewbot.render.escape import one_line

MOST_ANNOTATIONS = 10
"""The runner shows no more of one level for a step."""

_OLD_COMMAND = re.compile(r"##(?=\[)")


@dataclass(frozen=True)
class Runner:
    environment: Mapping[str, str]

    def require(self, variable: str) -> str:
        if value := self.environment.get(variable):
            return value
        raise ConfigError(
            f"{variable} is not set, so this is not a GitHub Actions job.",
            "Outside Actions, run: reviewbot pr OWNER/REPO#NUMBER",
        )

    def log(self, text: str) -> None:
        """Log one prefixed line. The runner takes `::` at a line's start, and `##[` anywhere, for a command."""
        _print(f"reviewbot: {_OLD_COMMAND.sub('## ', one_line(text, 2_000))}")

    def alert(self, level: str, text: str) -> None:
        """Log an `error`, `warning` or `notice` about the run itself."""
        _print(f"::{level} title=reviewbot::{_data(one_line(text, 2_000))}")

    def annotate(self, level: str, annotation: Annotation) -> None:
        properties = f"file={_property(annotation.path)},line={annotation.line},title={_property(annotation.title)}"
        if annotation.columns:
            properties += ",col={},endColumn={}".format(*annotation.columns)
        _print(f"::{level} {properties}::{_data(annotation.message)}")

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        """Set the step's outputs. They need no escaping, being our own counts and paths."""
        self._append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))

    def summarise(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", markdown + "\n")

    def _append(self, variable: str, text: str) -> None:
        if path := self.environment.get(variable):
            try:
                with open(path, "a", encoding="utf-8", newline="\n") as file:
                    file.write(text)
            except OSError as error:
                cause = f"The file that {variable} names cannot be written: {error.strerror}."
                raise ConfigError(cause, "Run the step as the runner's own user.") from None


def _data(text: str) -> str:
    return _OLD_COMMAND.sub("## ", text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _print(line: str) -> None:
    """Print in UTF-8, which the runner reads whatever the job's locale says."""
    sys.stdout.flush()
    sys.stdout.buffer.write(line.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()
