from reviewbot.resolve.graph.export import export
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.graph.model import Edge
from tests.support.calls import check_calls
from tests.support.memory import MemoryFiles, split_files

LADDER = """
    #- pay.py
    def charge(): ...
    def make(): return Till()
    class Till:
        def ring(self): ...
        def shut(self): self.ring()
    class Bell:
        def ring(self): ...
    charge()
    #- job.py
    import pay
    from pay import Till, charge
    def run(till: Till, thing):
        charge()
        till.ring()
        pay.charge()
        pay.make().ring()
        thing.shut()
        thing.ring()
"""


def test_each_rung_has_its_evidence_and_confidence():
    texts = split_files(LADDER)
    rows = export(Graph(MemoryFiles(texts)), dict.fromkeys(texts, ""))
    calls = {
        (edge.path, edge.line, edge.target.partition("::")[2]): (edge.evidence, edge.confidence, edge.ambiguous)
        for edge in rows
        if isinstance(edge, Edge) and edge.type == "CALLS"
    }
    assert calls == {
        ("pay.py", 2, "Till"): ("same-file", 0.95, False),
        ("pay.py", 5, "Till.ring"): ("self", 0.8, False),
        ("pay.py", 8, "charge"): ("same-file", 0.95, False),
        ("job.py", 4, "charge"): ("import", 0.9, False),
        ("job.py", 5, "Till.ring"): ("declared-type", 0.85, False),
        ("job.py", 6, "charge"): ("module-attribute", 0.8, False),
        ("job.py", 7, "make"): ("module-attribute", 0.8, False),
        ("job.py", 7, "Till.ring"): ("inferred-type", 0.8, False),
        ("job.py", 8, "Till.shut"): ("only-name", 0.5, True),
        ("job.py", 9, "Till.ring"): ("shared-name", 0.5, True),
        ("job.py", 9, "Bell.ring"): ("shared-name", 0.5, True),
    }


def test_outside_code_hands_back_only_what_it_was_given():
    check_calls("""
        #- job.py
        import vendor
        class Job:
            def start(self): ...
        job = Job()
        vendor.timer(5).start()    # -> nothing
        vendor.proxy(job).start()  # -> ?job.py::Job.start
    """)


def test_a_member_that_only_subclasses_supply_is_a_guess_among_them():
    check_calls("""
        #- job.py
        class Base:
            def run(self):
                self.step()  # -> ?job.py::Child.step
        class Child(Base):
            def step(self): ...
        class Stranger:
            def step(self): ...
    """)


def test_a_guess_never_crosses_languages():
    check_calls("""
        #- web.ts
        export class Page { render() {} }
        #- job.py
        def run(thing):
            thing.render()  # -> nothing
    """)


def test_bases_are_searched_in_linearised_order():
    check_calls("""
        #- shapes.py
        class A: ...
        class B:
            def draw(self): ...
        class X(A, B): ...
        class Y(A):
            def draw(self): ...
        class Z(X, Y): ...
        def run(shape: Z):
            shape.draw()  # -> shapes.py::Y.draw
    """)


def test_a_guess_is_by_the_rules_of_its_own_dialect_and_is_never_a_test():
    check_calls("""
        #- lib.js
        export function run() {}
        #- k.ts
        export class K { run() {} }
        #- k.test.js
        describe('run', () => {})
        #- a.js
        export function f(x) { x.run() }  // -> ?k.ts::K.run, ?lib.js::run
        #- b.ts
        export function f(x) { x.run() }  // -> ?k.ts::K.run
    """)
