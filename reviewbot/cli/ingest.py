"""`reviewbot ingest`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from reviewbot.cli import COULD_NOT_RUN, console, options
from reviewbot.documents.ingestion import Ingestion, Outcome
from reviewbot.documents.library import Library
from reviewbot.documents.readers import FORMATS, Reading, read_file
from reviewbot.documents.store import DocumentStore, Entry
from reviewbot.errors import ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.index import Index
from reviewbot.render.wording import plural
from reviewbot.resolve.graph.graph import Graph
from reviewbot.text import printable

_ISSUES = re.compile(r"(?P<repository>[A-Za-z0-9][\w-]*/(?!\.\.?(?:#|$))[\w.-]+)(?:#(?P<number>\d{1,10}))?", re.ASCII)
_SHOWN_SYMBOLS = 3
_Source = tuple[str, str, Reading | ReviewbotError]
"""A document's name, its origin, and what came of reading it."""


@click.command("ingest", epilog=f"Formats: {' '.join(FORMATS)}")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--issues", multiple=True, metavar="OWNER/REPO[#N]", help="Ingest a repository's GitHub issues, or one.")
@click.option("--transcriber", metavar="COMMAND", help="What prints a recording's transcript. {} stands for the file.")
@click.option("--list", "action", flag_value="list", help="List what has been ingested.")
@click.option("--show", "action", flag_value="show", help="Print the named documents' text, with line numbers.")
@click.option("--remove", "action", flag_value="remove", help="Remove the named documents.")
@options.repo
@options.output_format("text", "json")
def command(
    files: tuple[str, ...],
    issues: tuple[str, ...],
    transcriber: str | None,
    action: str | None,
    repo_path: Path,
    output_format: str,
) -> None:
    """Keep outside documents, so that reviews show what they say about the code that changes.

    A folder stands for the files in it. Exit status: 0 done, 2 some file could not be ingested; the others were.
    """
    if bool(files or issues) == (action == "list") or (action and issues):
        raise click.UsageError("Give files or --issues to ingest, names with --show or --remove, or --list alone.")
    as_json = output_format == "json"
    with Repository.open(repo_path) as repo:
        settings = options.local_settings(repo, transcriber=transcriber)
        if action:
            store = DocumentStore(settings.data_folder, repo)
            {"list": _list, "show": _show, "remove": _remove}[action](store, _named(store, files), as_json)
            return
        sources = [_files(files, settings.transcriber), *(_issues(_parse(wanted)) for wanted in issues)]
        snapshot = repo.snapshot(None if repo.root else repo.default_branch())
        with Index(repo, settings) as index:
            ingestion = Ingestion(Library(index, Graph(index.files(snapshot)), snapshot))
            outcomes = [_ingest(ingestion, *source, quiet=as_json) for some in sources for source in some]
    if as_json:
        _write_json(outcomes)
    elif not outcomes:
        console.notice("There was nothing to ingest.")
    if any(outcome.status == "failed" for outcome in outcomes):
        raise SystemExit(COULD_NOT_RUN)


def _ingest(ingestion: Ingestion, name: str, origin: str, reading: Reading | ReviewbotError, *, quiet: bool) -> Outcome:
    if isinstance(reading, ReviewbotError):
        click.echo(f"error: {printable(f'{origin}: {reading.cause}')}\n{printable(reading.remedy)}", err=True)
        return Outcome(name, "failed", notes=[f"{reading.cause} {reading.remedy}"])
    outcome = ingestion.add(name, origin, reading)
    for note in outcome.notes:
        console.notice(f"{outcome.name}: {note}")
    if not quiet:
        names = [symbol.partition("::")[2] for symbol in outcome.symbols]
        more = f" and {len(names) - _SHOWN_SYMBOLS:,} more" if len(names) > _SHOWN_SYMBOLS else ""
        named = "" if outcome.status == "unchanged" else f"  names {', '.join(names[:_SHOWN_SYMBOLS]) or 'no symbol'}"
        _write([f"{outcome.status:<9}  {outcome.name}{named}{more}"])
    return outcome


def _files(names: Iterable[str], transcriber: str) -> Iterator[_Source]:
    for name in names:
        path = Path(name)
        for file in _below(path) if os.path.isdir(path) else (path,):
            yield printable(file.name), _origin(file), _read(file, transcriber)


def _read(file: Path, transcriber: str) -> Reading | ReviewbotError:
    try:
        return read_file(file, transcriber)
    except ReviewbotError as error:
        return error


def _below(folder: Path) -> list[Path]:
    found = [file for file in sorted(folder.rglob("*")) if os.path.isfile(file)]
    visible = [
        file for file in found if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    known = [file for file in visible if file.suffix.lower() in FORMATS or file.name == "mbox"]
    if unknown := len(visible) - len(known):
        console.notice(f"{folder}: passed over {plural(unknown, 'file')} with no known suffix.")
    return known


def _origin(file: Path) -> str:
    return printable(os.path.realpath(file))


def _parse(issues: str) -> re.Match[str]:
    if not (match := _ISSUES.fullmatch(issues.strip())):
        raise click.UsageError("Write --issues as OWNER/REPO, or as OWNER/REPO#NUMBER.")
    return match


def _issues(wanted: re.Match[str]) -> Iterator[_Source]:
    from reviewbot.documents.readers.issues import list_issues, read_issue
    from reviewbot.hosts.github.client import Client
    from reviewbot.hosts.github.endpoints import Endpoints, personal_token

    host, repository = Endpoints.from_environment(os.environ), wanted["repository"]
    client = Client(host, personal_token(host), max_wait=70)
    try:
        for issue in list_issues(client, repository, int(wanted["number"]) if wanted["number"] else None):
            reading = read_issue(client, repository, issue)
            yield f"{repository}#{issue.number}", issue.html_url, reading
    except ReviewbotError as error:
        yield wanted[0], wanted[0], error


def _named(store: DocumentStore, names: Sequence[str]) -> list[Entry]:
    """Return the entries with these names or source files. `OWNER/REPO#` matches all of that repository's issues."""
    entries = store.entries()
    found = [] if names else entries
    for name in names:
        matches = [
            entry for entry in entries if entry.name == name or (name.endswith("#") and entry.name.startswith(name))
        ]
        if not (matches := matches or [entry for entry in entries if entry.origin == _origin(Path(name))]):
            raise ReviewbotError(f"No document called {name} has been ingested here.", "Run: reviewbot ingest --list")
        found += matches
    return list(dict.fromkeys(found))


def _list(store: DocumentStore, entries: list[Entry], as_json: bool) -> None:
    if as_json:
        _write_json(map(_described, entries))
    elif entries:
        width = max(len(entry.name) for entry in entries)
        _write(f"{entry.name:<{width}}  {entry.format:<10}  {entry.added[:10]}  {entry.origin}" for entry in entries)
    else:
        console.notice("Nothing has been ingested for this repository.")


def _show(store: DocumentStore, entries: list[Entry], as_json: bool) -> None:
    texts = {entry: store.content(entry.name).text for entry in entries}
    if as_json:
        _write_json(_described(entry) | {"text": text} for entry, text in texts.items())
        return
    for entry, text in texts.items():
        _write(f"{entry.name}:{at}: {line}".rstrip() for at, line in enumerate(text.split("\n")[:-1], 1))


def _remove(store: DocumentStore, entries: list[Entry], as_json: bool) -> None:
    store.remove(entry.name for entry in entries)
    if as_json:
        _write_json({"name": entry.name, "status": "removed"} for entry in entries)
    else:
        _write(f"removed    {entry.name}" for entry in entries)


def _described(entry: Entry) -> dict[str, str]:
    return {"name": entry.name, "format": entry.format, "origin": entry.origin, "added": entry.added}


def _write(lines: Iterable[str]) -> None:
    console.write("".join(f"{printable(line)}\n" for line in lines))


def _write_json(documents: Iterable[object]) -> None:
    console.write_json({"schema": 1, "documents": list(documents)})
