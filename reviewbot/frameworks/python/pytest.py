"""pytest: which functions are tests, and which fixture each of their parameters names."""

import re
from collections.abc import Sequence
from posixpath import join
from typing import ClassVar

from tree_sitter import Node

from reviewbot.facts import (
    END,
    NONE,
    Binder,
    Binding,
    Call,
    Flag,
    Kind,
    Member,
    Name,
    Otherwise,
    Passing,
    Role,
    Scope,
    ScopeKind,
    Site,
    Space,
    Super,
    This,
)
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.frameworks.python.mock import passes_mock
from reviewbot.languages.framework import Effect, Framework
from reviewbot.languages.language import Module, Origin
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.decorators import decorator_nodes, decorator_origin
from reviewbot.languages.python.modules import PythonModules
from reviewbot.languages.python.projects import SourceTree
from reviewbot.languages.python.state import State, is_constant
from reviewbot.paths import folders_from

_PLUGIN_LIST = re.compile(r"^pytest_plugins\b[^=\n]*=\s*(\[[^\]]*\]|\([^)]*\)|.*)", re.MULTILINE)
_QUOTED_MODULE = re.compile(r"""["']([\w.]+)["']""")
_SETUP_PLUGINS = re.compile(r"""pytest11["']\s*:\s*\[([^\]]*)""")
_INI_FILES = ("setup.cfg", "pytest.ini", "tox.ini")
_STUBS = {
    "pytest.pyi": """
class ExceptionInfo[E]:
    value: E

def raises[E](expected: type[E] = ..., *args, **kwargs) -> __ContextManager[ExceptionInfo[E]]: ...
""",
    "_fixtures.pyi": """
# The fixtures of pytest and its common plugins. A project may override one, and later stop doing so.
from _plugins import (
    admin_client, admin_user, aiohttp_client, aiohttp_server, anyio_backend, base_url, benchmark, browser, cache, capfd,
    capfdbinary, caplog, capsys, capsysbinary, capteesys, celery_app, celery_config, class_mocker, db,
    django_db_blocker, django_db_setup, django_user_model, doctest_namespace, event_loop, event_loop_policy, faker,
    freezer, fs, httpbin, httpserver, httpx_mock, live_server, loop, mailoutbox, mocker, module_mocker, monkeypatch,
    page, pytestconfig, pytester, qapp, qtbot, record_property, recwarn, request, requests_mock, rf, session_mocker,
    settings, snapshot, subtests, testdir, tmp_path, tmp_path_factory, tmpdir, tmpdir_factory, transactional_db,
    unused_tcp_port, vcr_config, worker_id,
)
""",
    "_any_fixture.pyi": """
# A plugin from outside the repository may supply any fixture.
from _plugins import *
""",
}


class Pytest(Framework[State]):
    triggers = (b"test", b"fixture")
    stubs = _STUBS
    module_aliases: ClassVar = {"pytest_asyncio": "pytest"}
    exiting_calls = frozenset({"pytest.fail", "pytest.skip"})
    config_files = _INI_FILES

    def __init__(self, builder: State) -> None:
        super().__init__(builder)
        self._parametrized: list[tuple[int, str]] = []
        """The position and name of each parameter that a `parametrize` in force supplies."""
        self._has_computed_names = False

    def decorator(self, node: Node) -> Effect | None:
        if self._is_fixture(node):
            return Effect.GIVES_YIELDED
        is_mark = decorator_origin(self.builder, node).startswith(("pytest.mark.", "pytest.hook"))
        return Effect.UNCHANGED if is_mark else None

    def call(self, node: Node, name: str, site: Site) -> None:
        if name == "parametrize":
            self._parametrize(node)
        elif name in ("usefixtures", "getfixturevalue"):
            for argument in syntax.arguments(self.builder, node)[0]:
                if fixture := self.builder.string(argument):
                    self._request(fixture, argument)

    def arguments(self, index: int, node: Node, names: Sequence[Node]) -> dict[str, int]:
        """Flag a test, and refer to the fixture that each parameter of a test or a fixture names."""
        state, definition = self.builder, self.builder.definitions[index]
        own_name = self._fixture_name(index, node)
        if not own_name:
            is_nested = state.frame.kind is ScopeKind.FUNCTION
            if is_nested or not definition.name.startswith("test") or definition.kind is Kind.PROPERTY:
                return {}
            # A mixin's tests run only under the name of a subclass.
            holder = state.definitions[state.frame.definition]
            if state.frame.body is None or "Test" in holder.name or holder.bases:
                definition.flags |= Flag.TEST
        definition.flags |= Flag.INJECTED if own_name or definition.flags & Flag.TEST else 0
        # An unknown mark may fill a parameter, and a fixture's are looked up from whichever test asks for it.
        is_certain = not (definition.decorators or self._has_computed_names or own_name)
        pairs = zip(definition.parameters, names, strict=True)
        named = [pair for pair in pairs if pair[0].passing in (Passing.EITHER, Passing.KEYWORD)]
        mocks = sum(passes_mock(state, decorator) for decorator in decorator_nodes(node))
        supplied = {name for _, name in self._parametrized}
        return {
            parameter.name: self._request(
                parameter.name, at, overrides=parameter.name == own_name, is_certain=is_certain
            )
            for parameter, at in named[mocks:]
            if parameter.default is None and parameter.name not in supplied
        }

    def function(self, index: int, node: Node) -> None:
        """Bind a fixture, or the names that `pytest_generate_tests` supplies as a fixture would."""
        state, definition = self.builder, self.builder.definitions[index]
        if name := self._fixture_name(index, node):
            binding = Binding(name, state.scope, Binder.DEFINITION, Space.INJECTED, index, start=definition.end)
            if name != definition.name:
                binding.binder = Binder.VARIABLE
                binding.value = state.add(Name(definition.name, state.scope, definition.end))
            state.facts.bindings.append(binding)
            # pytest runs a fixture itself, and passes on what it yields or returns.
            definition.flags &= ~(Flag.ASYNC | Flag.GENERATOR)
        elif definition.name == "pytest_generate_tests":
            for name in sorted({name for _, name in self._parametrized}):
                state.bind(name, Binder.VARIABLE, Space.INJECTED)
        self._end_marks(node)

    def class_body(self, index: int, node: Node) -> None:
        self._end_marks(node)

    @staticmethod
    def import_roots(tree: SourceTree, folder: str) -> list[str]:
        listed = tree.settings(folder, "tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath")
        roots = [root for root in listed if isinstance(root, str)]
        return roots + " ".join(tree.ini(folder, "pythonpath", _INI_FILES)).split()

    @staticmethod
    def providers(modules: PythonModules, folder: str) -> list[Module]:
        """Return the `conftest.py` files from a folder upward, the plugins that are named, and pytest's fixtures."""
        files = modules.files
        paths = [path for above in folders_from(folder) if (path := join(above, "conftest.py")) in files.paths]
        plugins = [modules.absolute(folder, name) for name in _registered_plugins(modules.tree, folder)]
        paths += [path for plugin in plugins if plugin.origin is Origin.REPOSITORY for path in plugin.files]
        for path in paths:  # It grows, since a plugin may name further plugins.
            for listed in _PLUGIN_LIST.findall(files.read(path) or ""):
                for name in _QUOTED_MODULE.findall(listed):
                    plugins.append(plugin := modules.resolve(path, name))
                    if plugin.origin is Origin.REPOSITORY:
                        paths += [file for file in plugin.files if file not in paths]
        if (own := modules.absolute(folder, "_pytest")).origin is Origin.REPOSITORY:
            paths += sorted(path for path in files.containing("fixture") if path.startswith(own.key))
        found = [*(Module(path, Origin.REPOSITORY, (path,)) for path in paths), modules.outside("_fixtures")]
        if any(plugin.origin is not Origin.REPOSITORY for plugin in plugins):
            found.append(modules.outside("_any_fixture"))
        return found

    def _is_fixture(self, decorator: Node) -> bool:
        owner, _, name = decorator_origin(self.builder, decorator).rpartition(".")
        return name in ("fixture", "yield_fixture") and "pytest" in owner

    def _fixture_name(self, index: int, node: Node) -> str:
        """Return the name under which a function is a fixture, or "" if it is none."""
        for decorator in filter(self._is_fixture, reversed(decorator_nodes(node))):
            _, options = syntax.arguments(self.builder, decorator)
            return self.builder.string(options.get("name")) or self.builder.definitions[index].name
        return ""

    def _request(self, name: str, at: Node, *, overrides: bool = False, is_certain: bool = True) -> int:
        """Refer to a fixture and return its value. One that asks for its own name means the one that it overrides."""
        state = self.builder
        scope, holder = state.scope, state.enclosing_class()
        if overrides and (scope := state.facts.scopes[scope].parent) == NONE:
            scope = len(state.facts.scopes)
            state.facts.scopes.append(Scope(ScopeKind.BLOCK, NONE))
        fixture = state.add(Name(name, scope, END - 1, Space.INJECTED))
        site = state.mark(Role.REFERENCE, fixture, at)
        # In a class, a base or a subclass may supply it.
        site.guarded = not is_certain or holder is not None
        value = state.add(Call(fixture))
        if holder is None or not state.definitions[holder.definition].bases:
            return value
        owner = state.add(Super(holder.definition) if overrides else This(holder.definition))
        inherited = state.add(Member(owner, name, Space.INJECTED))
        state.mark(Role.REFERENCE, inherited, at).guarded = True
        return state.add(Otherwise(state.add(Call(inherited)), value))

    def _parametrize(self, node: Node) -> None:
        positional, keywords = syntax.arguments(self.builder, node)
        names = positional[0] if positional else keywords.get("argnames")
        if names is None or is_constant(keywords.get("indirect"), "true"):
            return
        listed = set(self._names(names))
        self._has_computed_names |= not listed
        if (indirect := keywords.get("indirect")) is not None:
            listed -= set(self._names(indirect))
        self._parametrized += [(node.start_byte, name) for name in listed]

    def _names(self, node: Node) -> list[str]:
        if node.type == "string":
            return (self.builder.string(node) or "").replace(",", " ").split()
        return [name for part in parts(node) for name in self._names(part)]

    def _end_marks(self, definition: Node) -> None:
        """Forget the `parametrize` calls on and inside a definition that has ended."""
        self._parametrized = [mark for mark in self._parametrized if mark[0] < definition.start_byte]


def _registered_plugins(tree: SourceTree, folder: str) -> list[str]:
    """Return the modules that the projects around a folder register with pytest."""
    names = []
    for project in folders_from(folder):
        for table in tree.settings(project, "project.entry-points.pytest11", "tool.poetry.plugins.pytest11"):
            names += [str(name).partition(":")[0] for name in table.values()] if isinstance(table, dict) else []
        registered = _SETUP_PLUGINS.findall(tree.read(project, "setup.py")) + tree.ini(project, "pytest11", _INI_FILES)
        names += re.findall(r"=\s*([\w.]+)", " ".join(registered))
        options = tree.settings(project, "tool.pytest.ini_options.addopts") + tree.ini(project, "addopts", _INI_FILES)
        names += re.findall(r"(?:^|\s)-p\s*([\w.]+)(?![\w.:])", " ".join(map(str, options)))
    return names
