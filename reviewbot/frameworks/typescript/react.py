"""React, and the wrappers that hand back a component with the same props: `memo`, `observer`, `lazy` and others."""

import re
from pathlib import Path
from typing import ClassVar

from tree_sitter import Node

from reviewbot.facts import NONE, ModuleRef, Role, Site
from reviewbot.languages.framework import Framework
from reviewbot.languages.nodes import first_part
from reviewbot.languages.typescript import commonjs
from reviewbot.languages.typescript.walker import DEFAULT, Walker, unwrapped

_KEEPING_PROPS = """
export declare function observer<C>(component: C, options?: any): C
export declare function withProfiler<C>(component: C, options?: any): C
export declare function withErrorBoundary<C>(component: C, options?: any): C
"""
_LOADERS = frozenset({"lazy", "React.lazy", "dynamic", "loadable", "defineAsyncComponent"})
_OWN_LOADER = re.compile(r"lazy[A-Z]\w*(?:Retry|Preload|Reload|Load)|(?:safe|retry)Lazy")


class React(Framework[Walker]):
    triggers = (b"lazy", b"Lazy(", b"dynamic(", b"loadable(", b"defineAsyncComponent")
    stubs: ClassVar = {"react.ts": Path(__file__).with_suffix(".ts").read_text(), "wrappers.ts": _KEEPING_PROPS}
    stubbed_modules: ClassVar = {
        **dict.fromkeys(("react", "preact/compat", "preact/hooks"), "react.ts"),
        **dict.fromkeys(("mobx-react", "mobx-react-lite", "@sentry/react", "react-error-boundary"), "wrappers.ts"),
    }

    def call(self, node: Node, name: str, site: Site) -> int | None:
        """Make `lazy(() => import("./Page"))` the default export of that module."""
        walker, function = self.builder, node.child_by_field_name("function")
        if function is None or not (walker.text(function) in _LOADERS or _OWN_LOADER.fullmatch(name)):
            return None
        loader = first_part(node.child_by_field_name("arguments"))
        loading = unwrapped(loader and loader.child_by_field_name("body"))
        callee = loading and loading.child_by_field_name("function")
        if not loading or not callee or callee.type != "import":
            return None
        if (specifier := commonjs.specifier_argument(walker, loading)) is None:
            return NONE
        default = walker.member(walker.add(ModuleRef(walker.text(specifier)[1:-1])), DEFAULT)
        # `resolveComponent` may pick another export, and a wrapper of the project's own may do anything.
        is_sure = walker.text(function) in _LOADERS and b"resolveComponent" not in walker.source
        walker.site(Role.REFERENCE, default, specifier).guarded |= not is_sure
        return default
