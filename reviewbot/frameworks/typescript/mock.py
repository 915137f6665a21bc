"""Jest, Vitest and Sinon, which name the module or the member to replace in a string."""

from tree_sitter import Node

from reviewbot.facts import Member, Site
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import parts
from reviewbot.languages.typescript import commonjs
from reviewbot.languages.typescript.walker import Walker

_MODULE_MOCKS = frozenset({"jest.mock", "jest.doMock", "vi.mock", "vi.doMock"})
_SPIES = frozenset({"jest.spyOn", "vi.spyOn", "sinon.stub", "sinon.spy"})


class Mock(Framework[Walker]):
    triggers = tuple(name.encode() for name in _MODULE_MOCKS | _SPIES)

    def call(self, node: Node, name: str, site: Site) -> None:
        walker, function = self.builder, node.child_by_field_name("function")
        if function is None or name not in ("mock", "doMock", "spyOn", "stub", "spy"):
            return
        callee, nodes = walker.text(function), parts(node.child_by_field_name("arguments"))
        if callee in _MODULE_MOCKS and (specifier := commonjs.specifier_argument(walker, node)):
            commonjs.load(walker, specifier, optional=True)
        elif callee in _SPIES and len(nodes) > 1 and nodes[1].type == "string":
            member = Member(walker.arguments_of(site)[0].value, walker.text(nodes[1])[1:-1])
            first_site = len(walker.facts.sites)
            walker.reference(walker.add(member), nodes[1])
            for spied in walker.facts.sites[first_site:]:
                spied.guarded |= nodes[0].type == "as_expression"  # A cast is how a test gets at a private member.
