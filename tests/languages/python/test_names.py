"""Python's scopes: which binding a bare name means."""

from tests.support.calls import check_calls


def test_every_kind_of_local_shadows_an_import():
    check_calls("""
        #- text.py
        def scrub(value): ...
        #- job.py
        from text import scrub
        def parameter(scrub): scrub()                       # -> nothing
        def loop(items):
            for _, (scrub, *rest) in items: scrub()         # -> nothing
        def comprehension(items): [scrub() for scrub in items]  # -> nothing
        def after_comprehension(items):
            [scrub for scrub in items]
            scrub(1)                                        # -> text.py::scrub
        def entered(thing):
            with thing as scrub: scrub()                    # -> nothing
        def caught():
            try: pass
            except OSError as scrub: scrub()                # -> nothing
        def matched(thing):
            match thing:
                case {"a": [scrub, *_]}: scrub()            # -> nothing
        def walrus(items):
            return [scrub() for item in items if (scrub := item)]  # -> nothing
        def bound_later(other):
            scrub()                                         # -> nothing
            scrub = other
        shadowed = lambda scrub: scrub()                    # -> nothing
    """)


def test_methods_do_not_see_the_names_of_their_class():
    check_calls("""
        #- a.py
        def make(): ...
        class Box:
            early = make()          # -> a.py::make
            def make(self=None): ...
            late = make()           # -> a.py::Box.make
            def use(self): make()   # -> a.py::make
    """)


def test_a_later_definition_replaces_an_earlier_one_and_branches_give_both():
    check_calls("""
        #- a.py
        import sys
        def f(): ...
        f()                     # -> a.py::f@2
        def f(): ...
        f()                     # -> a.py::f@4
        if sys.platform == "win32":
            def g(): ...
        else:
            def g(): ...
        g()                     # -> a.py::g@7, a.py::g@9
    """)


def test_global_and_nonlocal_assign_outside():
    check_calls("""
        #- a.py
        class Pool:
            def take(self): ...
        _pool = None
        def start():
            global _pool
            _pool = Pool()
        def use(): _pool.take()     # -> a.py::Pool.take
        def outer():
            pool = None
            def fill():
                nonlocal pool
                pool = Pool()
            def drain():
                pool.take()         # -> a.py::Pool.take
    """)


def test_calls_are_found_wherever_an_expression_may_stand():
    check_calls("""
        #- a.py
        def f(*args): ...
        def g(x=f()): ...               # -> a.py::f
        text = f"{f()!r:>{10}}"         # -> a.py::f
        items = [*f()]                  # -> a.py::f
        table = {**f()}                 # -> a.py::f
        items[f():] = []                # -> a.py::f
        assert items, f()               # -> a.py::f
        del items[f()]                  # -> a.py::f
        type(items).size = f()          # -> a.py::f
        raise ValueError from f()       # -> a.py::f
    """)


def test_star_imports_obey_all_and_underscores():
    check_calls("""
        #- listed.py
        __all__ = ["one"]
        __all__ += ["two"]
        def one(): ...
        def two(): ...
        def three(): ...
        #- plain.py
        def three(): ...
        def _four(): ...
        #- job.py
        from plain import *
        from listed import *
        one()       # -> listed.py::one
        two()       # -> listed.py::two
        three()     # -> plain.py::three
        _four()     # -> nothing
    """)


def test_type_checking_imports_win_over_their_stand_ins():
    check_calls("""
        #- base.py
        class Host:
            def ping(self): ...
        class Other:
            def ping(self): ...
        #- mixin.py
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from base import Host
        else:
            Host = object
        class Mixin(Host):
            def run(self): self.ping()  # -> base.py::Host.ping
    """)
