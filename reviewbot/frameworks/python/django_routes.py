"""The names of Django's and Django REST framework's routes, with their namespaces, and the code that reverses them."""

from tree_sitter import Node

from reviewbot.facts import COMPUTED, NONE, Key, ModuleRef, Mount, Site
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.decorators import decorator_nodes
from reviewbot.languages.python.state import State, unwrapped
from reviewbot.languages.template_keys import ROUTE_NAMES

_ROUTES = frozenset({"path", "re_path", "url"})
_REVERSERS = frozenset({"reverse", "reverse_lazy", "redirect", "resolve_url"})
_WITHOUT_NAMES = frozenset({"static", "staticfiles_urlpatterns", "debug_toolbar_urls"})
_WRAPPERS = frozenset({"i18n_patterns", "format_suffix_patterns", "list"})
_LIBRARIES = {
    "django.contrib.auth.urls": ("login", "logout", f"password_{COMPUTED}"),
    "django.conf.urls.i18n": ("set_language",),
    "django.contrib.admin.site.urls": (f"admin:{COMPUTED}",),
    "django.contrib.admindocs.urls": (f"django-admindocs-{COMPUTED}",),
    "rest_framework.urls": (f"rest_framework:{COMPUTED}",),
    "debug_toolbar.urls": (f"djdt:{COMPUTED}",),
}
"""The names that a well-known library's patterns may have."""
_REDIRECTS = frozenset({"LOGIN_URL", "LOGIN_REDIRECT_URL", "LOGOUT_REDIRECT_URL", "pattern_name"})


class DjangoRoutes(Framework[State]):
    triggers = (b"django", b"rest_framework", b"urlpatterns", b"_reverse(")

    def __init__(self, builder: State) -> None:
        super().__init__(builder)
        self._read: set[str] = set()
        """The file's own variables that were read as lists of patterns."""
        self._variables: dict[str, int] = {}

    def call(self, node: Node, name: str, site: Site) -> None:
        state = self.builder
        if name in _ROUTES and syntax.callee_origin(state, node).startswith("django."):
            self._route(node)
        elif name == "register" and "router" in syntax.callee_origin(state, node).lower():
            self._register(node, site)
        elif name in _REVERSERS or name.endswith("_reverse"):
            positional, keywords = syntax.arguments(state, node)
            is_known = syntax.callee_origin(state, node).startswith(("django.", "rest_framework."))
            if (is_known or "reverse" in name) and (at := keywords.get("viewname") or next(iter(positional), None)):
                is_certain = is_known and "urlconf" not in keywords
                self._use(at, "" if is_certain else "the call may look for it elsewhere")
        elif name.startswith("Hyperlinked") or name == "as_view":
            keywords = syntax.arguments(state, node)[1]
            if at := keywords.get("view_name") or keywords.get("pattern_name"):
                self._use(at, "a namespace may be added to it")

    def class_body(self, index: int, node: Node) -> None:
        """Provide the names of a view set's routes, which a router puts after its base name."""
        state = self.builder
        values = dict(syntax.assignments(state, syntax.body(node)))
        self._redirects(values)
        own = state.definitions[index]
        if "ViewSet" not in own.name + syntax.bases(state, node):
            return
        group, queryset = self._variable(own.name), values.get("queryset")
        for base in (base for base in own.bases if base.type != NONE):
            state.mount(Mount(ROUTE_NAMES, "", base.type, group, replaces_own=bool(queryset), is_optional=True))
        model = state.text(queryset).partition(".objects")[0].strip("( \n").rpartition(".")[2] if queryset else ""
        if model.isidentifier():
            state.mount(Mount(ROUTE_NAMES, f"{model.lower()}-", group, is_own=True))
            for name in ("list", "detail"):
                state.provides(Key(ROUTE_NAMES, name), index, group)

    def function(self, index: int, node: Node) -> None:
        state, method = self.builder, self.builder.definitions[index]
        for decorator in decorator_nodes(node) if method.parent else ():
            if syntax.callee_origin(state, decorator) == "rest_framework.decorators.action":
                written = syntax.arguments(state, decorator)[1].get("url_name")
                name = syntax.pattern(state, written) if written else method.name.replace("_", "-")
                state.provides(Key(ROUTE_NAMES, name), index, self._variable(state.definitions[method.parent].name))
                # A subclass may be registered under any name.
                state.provides(Key(ROUTE_NAMES, f"{COMPUTED}-{name}"), index)

    def finish(self) -> None:
        state = self.builder
        values = dict(syntax.assignments(state, state.root))
        self._redirects(values)
        if "urlpatterns" in values:
            self._patterns_in("urlpatterns")
            if name := values.get("app_name"):
                state.mount(Mount(ROUTE_NAMES, f"{syntax.pattern(state, name)}:", is_own=True))

    # ---- Uses

    def _use(self, at: Node, doubt: str = "") -> None:
        state = self.builder
        for node in parts(at)[::2] if at.type == "conditional_expression" else [at]:
            name = syntax.pattern(state, node)
            if name.replace(COMPUTED, "").strip(":-_") and not any(
                mark in name.replace(COMPUTED, "") for mark in "/.?#"
            ):
                state.uses(Key(ROUTE_NAMES, name, doubt=doubt), node).guarded |= "NoReverseMatch" in state.catches

    def _redirects(self, values: dict[str, Node]) -> None:
        for name in sorted(_REDIRECTS & values.keys()):
            self._use(values[name])

    # ---- Providers

    def _route(self, node: Node) -> None:
        state = self.builder
        positional, keywords = syntax.arguments(state, node)
        prefix, group = self._place(node)
        view = keywords.get("view") or next(iter(positional[1:]), None)
        if written := keywords.get("name") or next(iter(positional[3:]), None):
            name = syntax.pattern(state, written)
            index = state.owner if COMPUTED in name else state.define_key(name, written, node)
            state.provides(Key(ROUTE_NAMES, prefix + name), index, group)
            if state.frame is not state.module:
                state.provides(Key(ROUTE_NAMES, f"{COMPUTED}{name}"), index)
            if COMPUTED not in name:
                state.adopt_sites(index)
        elif any(argument.type.endswith("_splat") for argument in positional):
            state.provides(Key(ROUTE_NAMES, prefix + COMPUTED), state.owner, group)
        elif view is not None and syntax.callee_name(state, view) == "include":
            if included := self._included(view)[0]:
                self._patterns(included, prefix, group, view)
        elif view is not None and state.text(view).endswith("urls"):
            self._patterns(view, prefix, group)

    def _register(self, node: Node, site: Site) -> None:
        state = self.builder
        (positional, keywords), router = syntax.arguments(state, node), syntax.receiver(state, site)
        if len(positional) < 2:
            return
        written = keywords.get("basename") or next(iter(positional[2:]), None)
        base = syntax.pattern(state, written) if written else COMPUTED
        view_set = state.arguments_of(site)[1].value
        state.mount(Mount(ROUTE_NAMES, f"{base}-" if written else "", view_set, router, replaces_own=bool(written)))
        for name in (f"{base}-list", f"{base}-detail"):
            index = state.define_key(name, written, node) if written and COMPUTED not in base else state.owner
            state.provides(Key(ROUTE_NAMES, name), index, router)

    def _included(self, include: Node) -> tuple[Node | None, list[str]]:
        """Return the patterns that a call includes, and each namespace that it gives them."""
        state = self.builder
        positional, keywords = syntax.arguments(state, include)
        patterns, names = next(iter(positional), None), [keywords.get("namespace"), *positional[1:2]]
        if patterns is not None and patterns.type == "tuple" and len(pair := parts(patterns)) == 2:
            patterns, names = pair[0], [*names, pair[1]]
        return patterns, [f"{syntax.pattern(state, name)}:" for name in names if name]

    def _place(self, node: Node) -> tuple[str, int]:
        """Return the namespaces that are written around a pattern, and the variable that holds it."""
        state, prefix = self.builder, ""
        while node.parent is not None and node.type not in ("assignment", "augmented_assignment", "block"):
            node = node.parent
            if syntax.callee_name(state, node) == "include":
                prefix = "".join(self._included(node)[1][:1]) + prefix
        if state.definitions[state.owner].name == "get_urls":
            return f"admin:{prefix}", NONE
        target = node.child_by_field_name("left") if state.frame is state.module else None
        if target is None or target.type != "identifier":
            return prefix, NONE
        return prefix, self._variable(state.text(target))

    def _patterns(self, node: Node, prefix: str, parent: int, include: Node | None = None) -> None:
        """Mount whatever a value holds beside the patterns that are written out in it."""
        state, node = self.builder, unwrapped(node)
        name, namespaces = syntax.callee_name(state, node), self._included(include)[1] if include else []
        if name in _ROUTES or name in _WITHOUT_NAMES:
            return
        if name in _WRAPPERS or node.type in (*syntax.SEQUENCES, "binary_operator", "list_splat"):
            for part in syntax.arguments(state, node)[0] if name else parts(node):
                self._patterns(part, prefix, parent, include)
            return
        dotted = state.string(node) or state.origin(node)
        if dotted in _LIBRARIES:
            for known in _LIBRARIES[dotted]:
                computed = known.rpartition(":")[2] if namespaces else known
                state.provides(Key(ROUTE_NAMES, f"{COMPUTED * bool(prefix or namespaces)}{computed}{COMPUTED}"), 0)
            return
        group = self._group(node)
        for namespace in namespaces or [""]:
            # A module's own `app_name` goes on working beside the namespace that it is given.
            if namespace and prefix:
                state.mount(Mount(ROUTE_NAMES, prefix, group, parent))
            state.mount(Mount(ROUTE_NAMES, prefix + namespace, group, parent, is_alias=bool(namespace)))

    def _group(self, node: Node) -> int:
        """Return the module, router or list that a value is. For anything else, it is something unknown."""
        state = self.builder
        if dotted := state.string(node):
            return state.add(ModuleRef(dotted))
        if node.type == "identifier" and state.text(node) not in state.imported:
            if state.frame is not state.module or not self._patterns_in(state.text(node)):
                return state.literal()
            return self._variable(state.text(node))
        owner = node.child_by_field_name("object")
        if node.type == "attribute" and state.text(node).endswith(".urls") and "router" in state.text(node).lower():
            return syntax.expression(state, owner)
        return syntax.expression(state, node) if node.type in ("identifier", "attribute") else state.literal()

    def _patterns_in(self, name: str) -> bool:
        """Read all that is put into one of the file's variables, and return whether anything is."""
        state = self.builder
        values = [value for target, value in syntax.assignments(state, state.root) if target == name]
        if name not in self._read:
            self._read.add(name)
            for call in syntax.statements(state.root):
                if syntax.callee_origin(state, call) in (f"{name}.append", f"{name}.extend", f"{name}.insert"):
                    values += syntax.arguments(state, call)[0][-1:]
            if name == "urlpatterns":
                state.mount(Mount(ROUTE_NAMES, "", self._variable(name)))
            for value in values:
                self._patterns(value, "", self._variable(name))
        return bool(values)

    def _variable(self, name: str) -> int:
        if name not in self._variables:
            self._variables[name] = syntax.module_variable(self.builder, name)
        return self._variables[name]
