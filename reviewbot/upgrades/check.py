"""Checks a repository's files against two releases of one package, by the rules of any review."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from reviewbot.config import Settings
from reviewbot.git.diff import FileChange, changed_files
from reviewbot.git.snapshot import Snapshot
from reviewbot.index import SnapshotFiles
from reviewbot.languages.language import Files, Origin
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.mounts import Mount, MountedFiles, is_mounted, unmounted
from reviewbot.resolve.resolution import CONFIDENT, Status
from reviewbot.reviewing.analysis import Analysis
from reviewbot.reviewing.changes import lines_of
from reviewbot.reviewing.consumer import Consumer, review_consumer
from reviewbot.reviewing.model import Finding
from reviewbot.reviewing.rules import behaviour_rules
from reviewbot.reviewing.rules.newly_deprecated import NewlyDeprecated
from reviewbot.reviewing.spelling import counted, quoted
from reviewbot.upgrades.conditions import attempted_first, depends_on_release
from reviewbot.upgrades.deprecations import newly_deprecated
from reviewbot.upgrades.ecosystem import UncheckedError
from reviewbot.upgrades.relevance import ROUTINE_RULES, Relevance, heeds
from reviewbot.upgrades.uses import Use, Uses, find_uses, imported_by, package_targets


class Users(NamedTuple):
    """The repository's files that depend on a package."""

    files: Files
    importers: Collection[str]
    paths: Collection[str]
    """The importers, and then the files that import those."""
    specifiers: Collection[str]
    """Those that are likely to name the package."""


class Checked(NamedTuple):
    findings: list[Finding]
    """Each still names, as `changed`, the package's own symbol."""
    uses: int
    unseen: list[str]
    """The reasons for gaps."""


class ReleaseCheck:
    def __init__(self, name: str, users: Users, old: SnapshotFiles, new: SnapshotFiles, settings: Settings) -> None:
        self._name, self._users, self._settings = name, users, settings
        self._old, self._new = old, new
        self._mounts = Mount(name, old, users.importers), Mount(name, new, users.importers, old)

    def run(self) -> Checked:
        """Return what the new release does to the repository. It is empty if nothing imports the package after all."""
        before, after = self._graphs(self._users.paths, self._users.paths)
        unread = self._unread_imports(before, after)
        paths = self._users.paths
        alone = MountedFiles(self._users.files, self._mounts[:1], sources=paths, searched=paths, parsed=paths)
        uses = find_uses(before, after, Graph(alone), paths)
        relevance = Relevance(uses.touched, before, after)
        read = {*before.resolver.paths_read, *after.resolver.paths_read}
        reached = {*self._users.paths, *filter(is_mounted, read)}
        arriving = self._changed(relevance, read)
        consumer = Consumer(*self._graphs(reached, reached), arriving, self._users.paths, relevance.concerns, heeds)
        analysis = review_consumer(consumer, self._settings)
        # Packages often hand a name over to another package, so one that cannot be traced is a gap, not a likely break.
        untraced = {(use.now.source.path, use.now.site.line): use for use in uses.touched if _is_untraced(use)}
        unproven = (each for each in analysis.findings if each.rule and each.verdict != "breaks")
        doubtful = [each for each in unproven if (each.path, each.line) in untraced]
        unread += [package_targets(untraced[each.path, each.line].then)[0].qualified_name for each in doubtful]
        findings = self._worth_saying((each for each in analysis.findings if each not in doubtful), after)
        proofs = [finding for finding in findings if finding.verdict == "breaks" or finding.likely_breaks]
        findings = [finding for finding in findings if finding not in proofs]
        findings = [*self._confirmed(proofs, analysis, arriving, reached), *findings]
        findings += self._worth_saying(self._deprecations(uses, before, after), after)
        unseen = [unmounted(gap.reason) for gap in analysis.gaps if gap.hides or gap.cause == "bug"]
        if unread:
            why = "compiled without stubs, made at run time, too large, or from another package"
            unseen.append(f"what cannot be read is not checked ({why}): {quoted(unread)}")
        if not uses.is_complete:
            unseen.append("so many files use it that some were checked only by their imports and bases")
        return Checked(findings, uses.total, unseen)

    def _graphs(self, sources: Collection[str], searched: Collection[str] | None) -> tuple[Graph, Graph]:
        old, new = (
            MountedFiles(self._users.files, [mount], sources=sources, searched=searched) for mount in self._mounts
        )
        return Graph(old), Graph(new, earlier=old)

    def _changed(self, relevance: Relevance, read: set[str]) -> list[FileChange]:
        """Return the files that matter and differ between the releases, among those read and the manifests."""
        prefix, sides = self._mounts[0].prefix, []
        for files in (self._old, self._new):
            blobs = {
                prefix + path: blob
                for path, blob in files.snapshot.blobs.items()
                if prefix + path in read or ("/" not in path and not files.language(path))
                if relevance.concerns_file(prefix + path)
            }
            sides.append(Snapshot(files.snapshot.objects, None, blobs))
        return changed_files(*sides)

    def _confirmed(
        self, proofs: list[Finding], analysis: Analysis, arriving: list[FileChange], reached: set[str]
    ) -> list[Finding]:
        """Judge the breaks again with all files searched, since any of them may supply what seems to be missing."""
        symbols = {finding.changed for finding in proofs}
        symbols |= {change.old_symbol for change in analysis.changes if change.symbol in symbols and change.old_symbol}
        paths = {symbol.partition("::")[0] for symbol in symbols}
        is_about_files = any(symbol.endswith("::<module>") for symbol in symbols)
        blamed = [change for change in arriving if is_about_files or not paths.isdisjoint(change)]
        before, after = self._graphs(reached, None)
        own = {finding.path for finding in proofs}
        consumer = Consumer(before, after, blamed, own, lambda edit: edit.symbol in symbols)
        places = {(finding.changed, finding.path, finding.line) for finding in proofs}
        found = review_consumer(consumer, self._settings).findings
        return [each for each in found if (each.changed, each.path, each.line) in places and _has_news(each)]

    def _worth_saying(self, findings: Iterable[Finding], after: Graph) -> list[Finding]:
        return without_ready([finding for finding in findings if _has_news(finding)], after, self._name)

    def _deprecations(self, uses: Uses, before: Graph, after: Graph) -> Iterator[Finding]:
        """Yield one finding for each newly deprecated symbol, at its first use outside tests if it has one."""
        settings = self._settings
        for definition, found in newly_deprecated(uses.touched, before.files, after.files):
            usages = [use.now for use in found if not settings.ignores_path(use.now.source.path)]
            if not usages or settings.ignores_symbol(definition.id):
                continue
            usage = min(usages, key=lambda usage: (usage.source.in_test, usage.source.path, usage.site.line))
            others = f" (and in {counted(len(usages) - 1, 'more place')})" if usages[1:] else ""
            yield Finding(
                verdict="affected",
                changed=definition.id,
                caller=usage.caller.id,
                path=usage.source.path,
                line=usage.site.line,
                confidence=max(usage.resolution.confidence, CONFIDENT),
                reason=NewlyDeprecated(definition).explain(usage) + others,
                rule=NewlyDeprecated.name,
                code=after.files.lines(usage.source.path)[usage.site.line - 1].strip()[:300],
                caller_lines=lines_of(usage.caller),
                in_test=usage.source.in_test,
            )

    def _unread_imports(self, before: Graph, after: Graph) -> list[str]:
        """Return the imports that lead into the package and to nothing that can be read."""
        unread = []
        for source in after.resolver.sources(self._users.importers):
            for site in source.facts.import_sites:
                specifier, name = imported_by(source, site)
                if specifier not in self._users.specifiers:
                    continue
                old, new = (
                    graph.resolver.module_map(source.language).resolve(source.path, specifier)
                    for graph in (before, after)
                )
                if _is_typed(before, old.files) and new.files and not _is_typed(after, new.files):
                    raise UncheckedError("the new release has no type declarations, which the old one had")
                is_supplied = is_mounted(old.key) or is_mounted(new.key) or self._has_compiled(specifier)
                is_lost = new.origin is not Origin.MISSING and not is_mounted(new.key)
                status = after.usage(source, site).resolution.status
                # A name that neither release seems to have is declared in a way that is not read.
                was = before.usage(before.source(source.path) or source, site).resolution.status
                is_unread = status in (Status.EXTERNAL, Status.UNKNOWN) or was is status is Status.MISSING
                if is_supplied and (is_lost or (name and is_unread and not site.guarded)):
                    unread.append(specifier if is_lost or name == source.traits.names.default_export else name)
        return list(dict.fromkeys(unread))

    def _has_compiled(self, specifier: str) -> bool:
        stem = specifier.replace(".", "/")
        return any(f"{stem}.so" in files.paths for files in (self._old, self._new))


def without_ready(kept: list[Finding], after: Graph, package: str) -> list[Finding]:
    """Keep the findings, except where the code chooses by the release that is installed."""
    excused = [finding for finding in kept if _is_ready(finding, after, package)]
    # A name that is imported only for the old release is used only with it.
    imports = [finding for finding in kept if finding.reason.startswith("imports")]
    unused = {(each.changed, each.path) for each in imports if each in excused}
    unused -= {(each.changed, each.path) for each in imports if each not in excused}
    return [finding for finding in kept if finding not in excused and (finding.changed, finding.path) not in unused]


def _is_ready(finding: Finding, after: Graph, package: str) -> bool:
    """Return whether a line is under a test of the release, or is the fallback of imports that now succeed."""
    lines, source = after.files.lines(finding.path), after.source(finding.path)
    symbol = finding.changed.rpartition("::")[2].rpartition(".")[2]
    names = [package, f'"{symbol}"', f"'{symbol}'", f".{symbol}"]
    if depends_on_release(lines, finding.line, names):
        return True
    for block in attempted_first(lines, finding.line) if source else ():
        assert source
        tried = [after.usage(source, site) for site in source.facts.sites if site.line in block]
        if any(map(package_targets, tried)) and not any(usage.resolution.missing for usage in tried):
            return True
    return False


def _has_news(finding: Finding) -> bool:
    """Return whether a finding says more than that the package is used. A guess says nothing of a package."""
    if finding.confidence < CONFIDENT:
        return False
    relied_on = {rule.name for rule in behaviour_rules()} - ROUTINE_RULES
    return finding.verdict == "breaks" or finding.likely_breaks or finding.rule in relied_on


def _is_untraced(use: Use) -> bool:
    """Return whether the new release neither has what a site used, nor certainly lacks it."""
    return bool(package_targets(use.then)) and use.now.resolution.status not in (Status.FOUND, Status.MISSING)


def _is_typed(graph: Graph, paths: Iterable[str]) -> bool:
    return any((language := graph.files.language(path)) and language.traits.checks.checks_types for path in paths)
