"""What `--fix` writes in Rust, and what it leaves."""

from tests.support.fixes import check_fixes


def test_renamed_field_function_and_variant():
    check_fixes("""
        #- Cargo.toml
        [package]
        name = "mill"
        edition = "2021"
        #- src/lib.rs
        mod job;
        pub struct Store {
        -     pub len: u32,
        +     pub size: u32,
        }
        pub enum Mode {
            Read,
        -     Write,
        +     Append,
        }
        - pub fn open() -> u32 { 1 }
        + pub fn create() -> u32 { 1 }
        #- src/job.rs
        < use crate::{open, Mode, Store};
        < fn make(len: u32) -> Store { Store { len } }
        < fn read(store: Store) -> u32 { store.len + open() }
        < fn mode() -> Mode { Mode::Write }
        > use crate::{create, Mode, Store};
        > fn make(len: u32) -> Store { Store { size: len } }
        > fn read(store: Store) -> u32 { store.size + create() }
        > fn mode() -> Mode { Mode::Append }
    """)


def test_moved_function():
    check_fixes("""
        #- Cargo.toml
        [package]
        name = "mill"
        edition = "2021"
        #- src/lib.rs
        pub mod store;
        + pub mod disk;
        mod job;
        #- src/store.rs
        pub fn kept() {}
        - pub fn open() -> u32 { 1 }
        #- src/disk.rs
        + pub fn open() -> u32 { 1 }
        #- src/job.rs
        < use crate::store::{kept, open};
        < fn run() -> u32 { open() + crate::store::open() }
        > use crate::store::{kept};
        > use crate::disk::open;
        > fn run() -> u32 { open() + crate::disk::open() }
        #- tests/outer.rs
        < use mill::store::open;
        > use mill::disk::open;
    """)


def test_renamed_module():
    check_fixes("""
        #- Cargo.toml
        [package]
        name = "mill"
        edition = "2021"
        #- src/lib.rs
        - mod store;
        + mod disk;
        mod job;
        mod other;
        #- src/store.rs -> src/disk.rs
        pub fn open() -> u32 { 1 }
        pub fn close() {}
        #- src/job.rs
        < use crate::store;
        < fn run() -> u32 { store::open() }
        > use crate::disk;
        > fn run() -> u32 { disk::open() }
        #- src/other.rs
        < use crate::store::{close, open};
        > use crate::disk::{close, open};
    """)
