"""How a Rust path finds its module and crate."""

import pytest

from tests.support.calls import check_calls


def test_use_trees_and_relative_paths_pick_the_module():
    check_calls("""
        #- src/lib.rs
        mod order;
        mod weave;
        fn top() {}
        #- src/weave.rs
        pub mod border;
        pub fn threads() {}
        #- src/weave/border.rs
        fn threads() {}
        fn run() {
            threads();              // -> src/weave/border.rs::threads
            super::threads();       // -> src/weave.rs::threads
            super::super::top();    // -> src/lib.rs::top
        }
        mod tests {
            fn sealed() { run(); }          // -> nothing
            fn above() { super::run(); }    // -> src/weave/border.rs::run
            mod inner {
                use super::*;
                fn go() { above(); }        // -> src/weave/border.rs::tests.above
            }
        }
        #- src/order.rs
        use crate::weave::{self, threads as count};
        fn run(threads: fn()) {
            count();                // -> src/weave.rs::threads
            weave::threads();       // -> src/weave.rs::threads
            threads();              // -> nothing
        }
    """)


def test_a_name_may_be_a_module_a_crate_and_a_function_at_once():
    check_calls("""
        #- src/lib.rs
        mod glob;
        pub use glob::glob;
        use std::env;
        fn env() {}
        fn run() {
            glob();                 // -> src/glob.rs::glob
            glob::other();          // -> src/glob.rs::other
            env();                  // -> src/lib.rs::env
        }
        #- src/glob.rs
        pub fn glob() {}
        pub fn other() {}
    """)


def test_a_glob_may_bring_the_head_of_another_glob():
    check_calls("""
        #- src/lib.rs
        enum Shape { Circle(u8) }
        mod tests {
            use super::*;
            use Shape::*;
            fn run() { Circle(1); }     // -> src/lib.rs::Shape.Circle
        }
    """)


def test_a_glob_passes_over_private_names():
    check_calls("""
        #- src/lib.rs
        mod a;
        mod b;
        use a::*;
        use b::*;
        fn run() { help(); }        // -> src/a.rs::help
        #- src/a.rs
        pub fn help() {}
        #- src/b.rs
        fn help() {}
    """)


def test_path_attributes_and_inline_folders_place_a_file():
    check_calls("""
        #- src/lib.rs
        #[path = "sys/linux.rs"]
        mod system;
        mod net { pub mod tcp; }
        fn top() {
            system::clock::now();   // -> src/sys/clock.rs::now
            net::tcp::open();       // -> src/net/tcp.rs::open
        }
        #- src/sys/linux.rs
        pub mod clock;
        fn up() { super::top(); }   // -> src/lib.rs::top
        #- src/sys/clock.rs
        pub fn now() {}
        #- src/net/tcp.rs
        pub fn open() { crate::top(); }     // -> src/lib.rs::top
    """)


def test_a_workspace_names_its_crates_as_the_manifests_say():
    check_calls("""
        #- Cargo.toml
        [workspace.dependencies]
        pay-core = { path = "core" }
        #- core/Cargo.toml
        [package]
        name = "pay-core"
        edition = "2021"
        [lib]
        path = "code/root.rs"
        #- core/code/root.rs
        pub fn charge() {}
        #- core/tests/it.rs
        fn run() { pay_core::charge(); }    // -> core/code/root.rs::charge
        #- app/Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        pay-core.workspace = true
        old = { package = "pay-core", version = "0.1" }
        [target.'cfg(unix)'.dev-dependencies]
        renamed = { package = "pay-core", path = "../core" }
        #- app/src/main.rs
        fn main() {
            pay_core::charge();     // -> core/code/root.rs::charge
            renamed::charge();      // -> core/code/root.rs::charge
            old::charge();          // -> nothing
        }
    """)


@pytest.mark.parametrize(("edition", "answer"), [("", "src/util.rs::help"), ('edition = "2018"', "nothing")])
def test_use_starts_at_the_root_only_in_the_2015_edition(edition, answer):
    check_calls(f"""
        #- Cargo.toml
        [package]
        name = "old"
        {edition}
        #- src/lib.rs
        mod job;
        mod util;
        #- src/util.rs
        pub fn help() {{}}
        #- src/job.rs
        use util::help;
        fn run() {{ help(); }}      // -> {answer}
    """)


@pytest.mark.parametrize("manifest", ["[package", "package = 3\\ndependencies = [1]", "\ufeff[package]"])
def test_an_odd_manifest_leaves_the_crate_readable(manifest):
    check_calls(f"""
        #- Cargo.toml
        {manifest}
        #- src/lib.rs
        #[path = "lib.rs"]
        mod ring;
        mod job;
        fn top() {{}}
        #- src/job.rs
        fn run() {{ crate::top(); }}    // -> src/lib.rs::top
    """)


def test_macros_are_found_by_text_order_macro_use_and_export():
    check_calls(
        """
        #- Cargo.toml
        [package]
        name = "kit"
        edition = "2021"
        #- src/lib.rs
        #[macro_use]
        mod macros;
        mod job;
        #- src/macros.rs
        macro_rules! inner { () => {} }
        #[macro_export]
        macro_rules! outer { () => {} }
        #- src/job.rs
        macro_rules! own { () => {} }
        fn run() { inner!(); }          // -> src/macros.rs::inner
        mod tests { fn run() { own!(); } }  // -> src/job.rs::own
        #- tests/it.rs
        use kit::outer;
        fn run() { outer!(); }          // -> src/macros.rs::outer
        """,
        kind="REFERENCES",
    )


@pytest.mark.parametrize("inherited", [False, True])
@pytest.mark.parametrize(
    ("wanted", "version", "is_patched"),
    [
        ('"0.23"', "0.23.4", True),
        ('"0.23"', "0.24.0-dev.0", False),
        ('{ version = "^0.23.1" }', "0.24.0", False),
        ('"1.2"', "1.9.0", True),
        ('"1.2"', "1.1.0", False),
        ('"1"', "2.0.0", False),
        ('"0"', "0.5.0", True),
        ('"0.0.3"', "0.0.4", False),
        ('"~1.2"', "1.3.0", False),
        ('"~1.2.1"', "1.2.5", True),
        ('"=1.2.1"', "1.2.5", False),
        ('"1.2.*"', "1.3.0", False),
        ('"*"', "3.0.0", True),
        ('">=1, <3"', "2.0.0", True),
        ('">=1, <3"', "3.0.0", False),
        ('{ git = "https://example.org/tls" }', "3.0.0", True),
    ],
)
def test_a_patch_applies_only_to_a_version_that_was_asked_for(wanted, version, is_patched, inherited):
    check_calls(f"""
        #- Cargo.toml
        [workspace.package]
        version = "{version if inherited else "9.9.9"}"
        [patch.crates-io]
        tls = {{ path = "tls" }}
        #- tls/Cargo.toml
        [package]
        name = "tls"
        {"version.workspace = true" if inherited else f'version = "{version}"'}
        #- tls/src/lib.rs
        pub fn connect() {{}}
        #- app/Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        tls = {wanted}
        #- app/src/main.rs
        fn main() {{ tls::connect(); }}     // -> {"tls/src/lib.rs::connect" if is_patched else "nothing"}
    """)
