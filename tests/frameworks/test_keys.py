"""The `Key` seam, through a small router that is made up for these tests."""

from dataclasses import replace
from functools import cache, partial

import pytest

from reviewbot.facts import COMPUTED, NONE, Key, KeySpace, Member, Mount
from reviewbot.languages.framework import Framework
from tests.support import memory
from tests.support.calls import check_calls
from tests.support.reviews import check_review

ROUTES = KeySpace("route", ("serve", "attach"), "/")


class Router(Framework):
    """`router.serve(path, handler)`, `parent.attach(prefix, child)` and `visit(path)`."""

    triggers = (b"serve", b"attach", b"visit")

    def call(self, node, name, site):
        if name not in ("serve", "attach", "visit"):
            return None
        builder = self.builder
        first, arguments = node.child_by_field_name("arguments").named_children[0], builder.arguments_of(site)
        text = builder.text(first)[1:-1] if first.type == "string" else COMPUTED
        callee = builder.expressions[builder.expressions[site.expression].callee]
        owner = callee.owner if type(callee) is Member else NONE
        if name == "visit":
            return builder.uses(Key(ROUTES, text), first).expression
        if name == "attach":
            builder.mount(Mount(ROUTES, text, arguments[1].value, owner))
        else:
            index = builder.define_key(text, first, node)
            builder.definitions[index].value = arguments[1].value
            builder.provides(Key(ROUTES, text), index, owner)
            builder.adopt_sites(index)
        return None


@pytest.fixture(autouse=True)
def with_router(monkeypatch):
    extended = cache(lambda language: replace(language, extract=partial(language.extract, frameworks=[Router])))
    monkeypatch.setattr(memory, "with_frameworks", extended)


def test_use_finds_its_provider_across_languages_prefixes_and_parameters():
    check_calls(
        """
        #- users.py
        from web import Router
        router = Router()
        def show(): ...
        router.serve("/{}", show)
        router.serve("/me", show)
        #- app.py
        from web import Router
        import users
        app, api = Router(), Router()
        api.attach("/users", users.router)
        app.attach("/api", api)
        #- page.ts
        import { visit } from "web"
        visit("/api/users/7")   // -> users.py::route:/{}
        visit("/api/users/me")  // -> users.py::route:/me
        visit("/users/me")      // -> nothing
        visit("/api/users/7/x") // -> nothing
        """,
        "REFERENCES",
    )


def test_key_stands_for_the_value_of_its_provider():
    check_calls("""
        #- app.py
        class Page:
            def draw(self): ...
        class Other:
            def draw(self): ...
        app.serve("/home", Page())
        #- job.py
        visit("/home").draw()  # -> app.py::Page.draw
    """)


def test_lost_key_breaks_its_uses():
    check_review("""
        #- app.py
        - app.serve("/hours", None)
        + app.serve("/schedule", None)
        app.serve("/map", None)
        #- page.ts
        import { visit } from "web"
        visit("/hours")  // breaks [lost-key]: uses the route `/hours`, which no longer exists
        visit("/map")    // nothing
        visit("/other")  // unresolved
    """)


def test_new_prefix_breaks_the_uses_of_keys_in_another_file():
    check_review("""
        #- users.py
        router = object()
        router.serve("/me", None)
        #- app.py
        from users import router
        app = object()
        - app.attach("/users", router)
        + app.attach("/people", router)
        #- page.ts
        import { visit } from "web"
        visit("/users/me")  // breaks [lost-key]
    """)


@pytest.mark.parametrize("other", ["app.serve(name, None)", 'app.attach("", library.router)'])
def test_provider_that_cannot_be_read_leaves_a_lost_key_unproved(other):
    check_review(f"""
        #- app.py
        import library
        {other}
        - app.serve("/hours", None)
        #- page.ts
        import * as web from "web"
        web.visit("/hours")  // likely [lost-key]: may provide it under a name that cannot be read
    """)


def test_key_that_moves_to_another_file_breaks_nothing():
    check_review("""
        #- a.py
        - app.serve("/hours", None)
        x = 1
        #- b.py
        + app.serve("/hours", None)
        #- page.ts
        import { visit } from "web"
        visit("/hours")  // nothing
    """)
