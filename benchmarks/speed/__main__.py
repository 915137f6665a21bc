"""Time reviewbot beside its peers, and print the medians as Markdown tables.

    python -m benchmarks.speed --sdist django-5.2.20.tar.gz --cli CLONE_OF_CLI --work DIR

A peer that is not on PATH is left out. A review that finds the wrong number of breaks ends the run.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.speed import subjects
from benchmarks.speed.measure import measure, medians
from benchmarks.speed.tools import PEERS, Reviewbot

_PARTS = ("start", "django", "cli", "ten")
_START_RUNS = 21


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sdist", type=Path, required=True, help="Django 5.2.20's source distribution")
    parser.add_argument("--cli", type=Path, help="a clone of cli/cli")
    parser.add_argument("--work", type=Path, required=True, help="where the repositories are built, and kept")
    parser.add_argument("--runs", type=int, default=3, help="of each command; default %(default)s")
    parser.add_argument("--index-runs", type=int, help="of each whole index, which is slow; default: as --runs")
    parser.add_argument("--only", choices=_PARTS, action="append", help="may be repeated")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    work, parts, runs = arguments.work.resolve(), arguments.only or _PARTS, arguments.runs
    index_runs = arguments.index_runs or runs
    work.mkdir(parents=True, exist_ok=True)
    peers = [peer for peer in PEERS if peer.program() and not arguments.no_peers]
    print(", ".join(f"{tool.name} {tool.version()}" for tool in (Reviewbot, *peers)), f"on {os.cpu_count()} cores")
    if "start" in parts:
        start_up(subjects.django(arguments.sdist, work))
    if "django" in parts:
        compare(subjects.django(arguments.sdist, work), peers, runs, index_runs)
    if "cli" in parts and arguments.cli:
        compare(subjects.github_cli(arguments.cli.resolve(), work), peers, runs, index_runs)
    if "ten" in parts:
        compare(subjects.ten_djangos(arguments.sdist, work), [], runs, index_runs, export=False)


def compare(subject, peers, runs, index_runs, *, export=True):
    """Print one subject's table. A peer's cold review is its index of the base plus its answer for the change."""
    table = Table(subject.name, runs)
    ours, signature = Reviewbot(subject), subject.changes[0]
    table.add("Cold review, signature", ours.name, ours.cold, signature)
    if export:
        table.add("Full export, empty cache", ours.name, ours.export)
    for tool in (ours, *(peer(subject) for peer in peers if subject.is_python or not peer.python_only)):
        index = table.show("Index", tool.name, medians([tool.index() for _ in range(index_runs)]))
        warm = [table.add(f"Warm review, {change.branch}", tool.name, tool.warm, change) for change in subject.changes]
        if tool is not ours:
            table.show("Cold review, signature", tool.name, index.then(warm[0]))


def start_up(subject):
    ours, table = Reviewbot(subject), Table("Start-up", _START_RUNS)
    subject.repo.switch("main")
    table.add("`python -c pass`", "python", lambda: measure([sys.executable, "-c", "pass"], ours.root, env=ours.env)[0])
    table.add("`--help`", ours.name, lambda: ours.run("--help")[0])
    table.add("Empty diff", ours.name, lambda: ours.run("local", "--base", "main")[0])
    table.add("`git status`", "git", lambda: measure(["git", "status", "--porcelain"], ours.root)[0])


class Table:
    """A Markdown table. Each row is printed as soon as it is known, since a whole run is long."""

    def __init__(self, title, runs):
        self._runs = runs
        print(f"\n| {title} | Tool | CPU s | Wall s | Peak MB | Cache MB |\n| --- | --- | --: | --: | --: | --: |")

    def add(self, task, tool, run, *arguments):
        return self.show(task, tool, medians([run(*arguments) for _ in range(self._runs)]))

    def show(self, task, tool, cost):
        figures = f"{cost.cpu:.3g} | {cost.wall:.3g} | {cost.memory:.0f} | {cost.cache:.0f}"
        print(f"| {task} | {tool} | {figures} |", flush=True)
        return cost


main()
