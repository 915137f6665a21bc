"""Measure what documents add to a warm review, by running the whole command with that stage and without.

    python benchmarks/documents/cost.py CLONE BASE HEAD [--runs 9]
    python benchmarks/documents/cost.py CLONE BASE HEAD --instructions    # needs valgrind

The runs alternate, and each has a process of its own, so that imports count. CPU time includes git's; instructions
are those of the Python process. Ingested documents count if REVIEWBOT_DATA_DIR holds any for the clone.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
from statistics import median

_RUN = """
from reviewbot import pipeline
from reviewbot.cli import main
assert pipeline._Stages.find_mentions
if {without}:
    pipeline._Stages.find_mentions = lambda *arguments: None
main()
"""
_COUNT = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("clone", "base", "head"):
        parser.add_argument(name)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--instructions", action="store_true")
    arguments = parser.parse_args()
    options = ["local", "--repo", arguments.clone, "--base", arguments.base, "--head", arguments.head, "--format=json"]
    commands = [[sys.executable, "-c", _RUN.format(without=without), *options] for without in (False, True)]
    review = json.loads(run(commands[0]).stdout)
    print(", ".join(f"{len(review[key])} {key}" for key in ("changes", "findings", "mentions")))
    measure, runs = (instructions, 1) if arguments.instructions else (milliseconds, arguments.runs)
    with_them, without = map(
        median, zip(*([measure(command) for command in commands] for _ in range(runs)), strict=True)
    )
    print(f"{measure.__name__}: {with_them:,.0f} with, {without:,.0f} without, {with_them / without - 1:+.1%}")
    print(f"load average {os.getloadavg()[0]:.1f}")


def milliseconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def instructions(command):
    counts = re.findall(r"I\s+refs:\s+([\d,]+)", run([*_COUNT, *command]).stderr)
    return int(counts[-1].replace(",", ""))


def run(command):
    return subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "0"}, capture_output=True, text=True, check=True)


if __name__ == "__main__":
    main()
