"""Code that refers to itself must end, and must not cost the edges beside it."""

from tests.support.calls import check_calls


def test_modules_that_reexport_each_other():
    check_calls("""
        #- a.py
        from b import *
        from b import ghost
        def real(): ...
        #- b.py
        from a import *
        from a import ghost
        #- job.py
        from b import ghost, real
        ghost()  # -> nothing
        real()   # -> a.py::real
    """)


def test_classes_that_inherit_each_other():
    check_calls("""
        #- a.py
        from b import B
        class A(B):
            def own(self): ...
        #- b.py
        from a import A
        class B(A): ...
        B().own()  # -> a.py::A.own, b.py::B
    """)


def test_a_result_that_depends_on_itself():
    check_calls("""
        #- tree.py
        class Node:
            def size(self): ...
        class Other:
            def size(self): ...
        def ping(n): return pong(n) if n else Node()
        def pong(n): return ping(n - 1)
        found = pong(3)
        found.size()  # -> tree.py::Node.size
    """)


def test_a_generic_type_that_grows_without_end():
    check_calls("""
        #- Box.java
        class Box<T> {
            Box<Box<T>> wrap() { return null; }
            void open() {}
            void run(Box<String> box) {
                box.wrap().wrap().wrap().wrap().wrap().wrap().wrap().wrap().wrap()
                    .open();  // -> Box.java::Box.open
            }
        }
    """)


def test_a_chain_of_aliases_longer_than_the_limit_is_no_edge_and_no_crash():
    chain = "".join(f"v{at + 1} = v{at}\n" for at in range(400))
    check_calls(f"#- long.py\ndef v0(): ...\n{chain}v1()  # -> long.py::v0\nv400()  # -> long.py::v400\n")
