"""The built-in tags queries."""

import pytest

from reviewbot.languages.tags.language import looks_like_test
from reviewbot.resolve.graph.export import export
from reviewbot.resolve.graph.graph import Graph
from tests.support.calls import check_calls
from tests.support.memory import MemoryFiles

SHOPS = {
    "c": ("struct Cart { int n; };\nstatic int *total(struct Cart *c) {}", "Cart total", "void f() { total(c); }"),
    "cpp": ("class SHOP_API Cart final { SHOP_API int &total() {} };", "Cart Cart.total", "void f() { c->total(); }"),
    "cs": ("class Cart { int total() {} }", "Cart Cart.total", "class U { void f() { c?.total(); } }"),
    "kt": ("class Cart {\nfun total() = 1\n}", "Cart Cart.total", "fun f() { c.total() }"),
    "php": ("<?php class Cart { function total() {} }", "Cart Cart.total", "<?php $c->total();"),
    "rb": ("module Shop\nclass Cart\ndef total\nend\nend\nend", "Shop Shop.Cart Shop.Cart.total", "c.total"),
    "scala": ("trait Cart { def total(): Int }", "Cart Cart.total", "object U { def f() = c.total() }"),
    "sh": ("LIMIT=1\nfunction total { :; }", "LIMIT total", "sum=$(total 1)"),
    "swift": ("struct Cart {\nfunc total() {}\n}", "Cart Cart.total", "func f() { c.total() }"),
}


@pytest.mark.parametrize("suffix", SHOPS)
def test_definitions_are_symbols(suffix):
    source, names, _ = SHOPS[suffix]
    path = f"shop.{suffix}"
    _, *symbols = Graph(MemoryFiles({path: source + "\n"})).resolver.source(path).definitions
    assert [symbol.qualified_name for symbol in symbols] == names.split()


@pytest.mark.parametrize("suffix", SHOPS)
def test_a_call_from_another_file_is_a_guess(suffix):
    source, names, use = SHOPS[suffix]
    check_calls(f"#- shop.{suffix}\n{source}\n#- use.{suffix}\n{use} // -> ?shop.{suffix}::{names.split()[-1]}\n")


def test_a_name_defined_once_in_the_same_file_is_no_guess():
    check_calls("""
        #- a.c
        static void open() {}
        void start() { open(); } // -> a.c::open
        #- b.c
        static void open() {}
        #- c.cpp
        void run() { open(); } // -> ?a.c::open, ?b.c::open
        #- d.rb
        open() # -> nothing
    """)


def test_overloads_are_guesses():
    check_calls("""
        #- A.cs
        class A {
            void Add(int n) {}
            void Add(string s) {}
            void Once() {}
            void Run() {
                Add(1); // -> ?A.cs::A.Add
                Once(); // -> A.cs::A.Once
            }
        }
    """)


def test_a_php_function_is_not_a_method_of_the_class_around_it():
    check_calls("""
        #- a.php
        <?php
        function count_all() {}
        class A {
            function count_all() { count_all(); } // -> a.php::count_all
        }
    """)


def test_cpp_finds_a_method_defined_apart_and_leaves_the_standard_library_alone():
    check_calls("""
        #- cart.cpp
        void Cart::sort() {}
        #- use.cpp
        void a() { cart.sort(); } // -> ?cart.cpp::Cart.sort
        void b() { Cart::sort(); } // -> ?cart.cpp::Cart.sort
        void c() { std::sort(); } // -> nothing
    """)


def test_a_base_is_a_guess():
    check_calls("#- a.rb\nclass Base\nend\n#- b.rb\nclass Cart < Shop::Base # -> ?a.rb::Base\nend\n", "INHERITS")


@pytest.mark.parametrize("suffix", SHOPS)
def test_a_half_typed_file_still_exports(suffix):
    source = SHOPS[suffix][0]
    texts = {f"{end}.{suffix}": source[:end] for end in range(len(source))}
    assert len(list(export(Graph(MemoryFiles(texts)), dict.fromkeys(texts, "")))) >= len(texts)


def test_test_files_are_known_by_the_usual_names():
    assert all(map(looks_like_test, ["spec/a.rb", "a_test.cc", "test_a.c", "CartTest.kt", "Shop.Tests/A.cs"]))
    assert not any(map(looks_like_test, ["latest.c", "contest/a.rb", "inspect.rb", "Testament.kt"]))
