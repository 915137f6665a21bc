"""The names by which Flask's `url_for` finds a view: its own or its `endpoint`, after those of its blueprints."""

from tree_sitter import Node

from reviewbot.facts import COMPUTED, NONE, Key, Mount, Site
from reviewbot.frameworks import _routes as routes
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.python.decorators import decorator_nodes
from reviewbot.languages.python.state import State
from reviewbot.languages.template_keys import ENDPOINTS, endpoint_key


class FlaskEndpoints(routes.Routing[State]):
    triggers = (b"flask", b".route(", b"register_blueprint", b"add_url_rule")

    def call(self, node: Node, name: str, site: Site) -> None:
        if name not in ("url_for", "Blueprint", "register_blueprint", "add_url_rule"):
            return
        state = self.builder
        positional, keywords = syntax.arguments(state, node)
        if not positional or (name != "url_for" and not self.is_found_for(ENDPOINTS)):
            return
        if name == "url_for":
            if COMPUTED not in (written := syntax.pattern(state, positional[0])):
                state.uses(endpoint_key(written), positional[0])
        elif name == "Blueprint":
            if (holder := node.parent) and (target := holder.child_by_field_name("left")):
                prefix = f"{syntax.pattern(state, positional[0])}."
                state.mount(Mount(ENDPOINTS, prefix, self.variable(target, holder), is_own=True))
        elif name == "add_url_rule":
            state.provides(Key(ENDPOINTS, self._added(positional, keywords)), state.owner, syntax.receiver(state, site))
        elif NONE not in (group := syntax.expression(state, positional[0]), parent := syntax.receiver(state, site)):
            prefix = f"{syntax.pattern(state, keywords['name'])}." if "name" in keywords else ""
            state.mount(Mount(ENDPOINTS, prefix, group, parent, replaces_own=bool(prefix), is_optional=True))

    def _added(self, positional: list[Node], keywords: dict[str, Node]) -> str:
        """Return the endpoint of an added rule: the one that is given, or else its view's name."""
        state, written = self.builder, keywords.get("endpoint") or next(iter(positional[1:]), None)
        if written and written.type != "none":
            return syntax.pattern(state, written)
        view = keywords.get("view_func") or next(iter(positional[2:]), None)
        if view and view.type == "call" and (names := syntax.arguments(state, view)[0]):
            return syntax.pattern(state, names[0])
        return state.text(view).rpartition(".")[2] if view and view.type in ("identifier", "attribute") else COMPUTED

    def function(self, index: int, node: Node) -> None:
        state = self.builder
        for decorator in decorator_nodes(node) if self.is_found_for(ENDPOINTS) else ():
            router, verb = syntax.receiver_node(decorator), syntax.callee_name(state, decorator)
            if router is not None and (verb == "route" or verb in routes.VERBS) and "mock" not in state.origin(router):
                written = syntax.arguments(state, decorator)[1].get("endpoint")
                name = syntax.pattern(state, written) if written else state.definitions[index].name
                state.provides(Key(ENDPOINTS, name), index, syntax.expression(state, router))
