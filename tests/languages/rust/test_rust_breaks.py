"""Each way to break a Rust caller, beside a near miss."""

from tests.support.reviews import check_review


def test_argument_count_through_paths_receivers_and_macros():
    check_review("""
        #- src/lib.rs
        struct Cup;
        impl Cup {
        -     fn new() -> Self { Cup }
        +     fn new(size: u8) -> Self { Cup }
        -     fn fill(&self, amount: u8) {}
        +     fn fill(&self, millilitres: u8) {}
        }
        fn run(cup: &Cup) {
            Cup::new();                     // breaks [missing-argument]: passes no `size`
            format!("{:?}", Cup::new());    // breaks [missing-argument]
            format!("Cup::new()");          // unresolved
            Vec::<u8>::new();               // unresolved
            Cup::fill(cup, 2);              // affected
            own_syntax!(now => Cup::new()); // affected
        }
    """)


def test_a_move_behind_a_glob_breaks_only_what_was_dropped():
    check_review("""
        #- src/lib.rs
        mod colour;
        use crate::colour::blend;
        fn wash() { blend() }
        fn negative() { crate::colour::invert() }   // breaks [missing-name]
        #- src/colour.rs
        - pub fn blend() {}
        - pub fn invert() {}
        + mod mix;
        + pub use mix::*;
        #- src/colour/mix.rs
        + pub fn blend() {}
    """)


def test_a_lost_module_breaks_its_users_but_not_a_file_that_is_no_longer_built():
    check_review("""
        #- Cargo.toml
        [package]
        name = "kit"
        edition = "2021"
        #- src/lib.rs
        mod gone;                           // breaks [missing-module]
        - mod old;
        - fn helper() {}
        fn run() { crate::old::go() }       // breaks [missing-module]
        #- src/gone.rs
        - pub fn go() {}
        #- src/old.rs
        pub fn go() { crate::helper() }
    """)


def test_reduced_visibility():
    check_review("""
        #- Cargo.toml
        [package]
        name = "kit"
        edition = "2021"
        #- src/lib.rs
        pub mod pay;
        fn inside() { pay::refund() }       // affected
        fn above() { pay::charge() }        // breaks [not-visible]
        #- src/pay.rs
        mod card;
        - pub fn charge() {}
        - pub fn refund() {}
        + fn charge() {}
        + pub(crate) fn refund() {}
        #- src/pay/card.rs
        fn below() { super::charge() }      // affected
        #- tests/it.rs
        fn outside() { kit::pay::refund() } // breaks [not-visible]
    """)


def test_fields_and_variants():
    check_review("""
        #- src/lib.rs
        struct Size {
            width: u8,
        -     depth: u8,
        +     height: u8,
        +     #[cfg(feature = "x")] extra: u8,
        }
        enum Shape {
        -     Dot,
        -     Line(u8),
        +     Line(u8, u8),
        }
        fn rest(size: Size) { Size { width: 1, ..size }; }
        fn read(size: Size) { size.depth; }                 // breaks [missing-member]
        fn unpack(size: Size) { let Size { depth, .. } = size; }    // breaks [missing-member]
        fn build() { Size { width: 1, depth: 2 }; }         // breaks [missing-member]
        + fn fixed() { Size { width: 1, height: 2 }; }
        fn line() { Shape::Line(1); }                       // breaks [missing-argument]
        fn dot(shape: Shape) { if let Shape::Dot = shape {} }   // breaks [missing-member]
    """)


def test_a_lost_method_needs_a_closed_type():
    check_review("""
        #- src/lib.rs
        #[derive(Debug, Clone)]
        struct Plain;
        impl std::fmt::Display for Plain { fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result { loop {} } }
        - impl Plain { fn size(&self) {} }
        + #[derive(Getters)]
        struct Derived;
        - impl Derived { fn size(&self) {} }
        struct Expanded;
        - impl Expanded { fn size(&self) {} }
        + sized!(Expanded);
        fn plain(x: Plain) { x.size() }         // breaks [missing-member]
        fn boxed(x: Box<Plain>) { x.size() }    // breaks [missing-member]
        fn derived(x: Derived) { x.size() }
        fn expanded(x: Expanded) { x.size() }
    """)


def test_a_name_that_a_macro_may_now_define_is_not_lost():
    check_review("""
        #- src/lib.rs
        + #[macro_use]
        + extern crate log;
        mod a;
        mod b;
        mod c;
        - macro_rules! debug { () => {} }
        fn logged() { debug!() }
        fn expanded() { a::go() }
        fn derived(kind: b::Kind) {}
        fn only_tests() { c::go() }         // breaks [missing-name]
        #- src/a.rs
        - pub fn go() {}
        + define!(go);
        #- src/b.rs
        - pub enum Kind {}
        + #[derive(EnumDiscriminants)]
        + pub enum Item {}
        #- src/c.rs
        - pub fn go() {}
        macro_rules! case { ($name:ident) => { #[test] fn $name() {} } }
        case!(first);
    """)


def test_trait_changes_break_implementers():
    check_review("""
        #- src/lib.rs
        trait Pour {
        -     fn pour(&self);
        +     fn pour(&self, amount: u8);
        -     fn drip(&self) {}
        }
        trait Wash {
        +     fn rinse(&self);
        +     fn dry(&self) {}
        }
        struct Cup;
        impl Pour for Cup {
            fn pour(&self) {}       // breaks [override-left-behind]
            fn drip(&self) {}       // breaks [override-left-behind]
        }
        impl Wash for Cup {}        // breaks [unimplemented]: `Wash.rinse`
        impl Wash for u8 { rinsing!(); }
    """)


def test_only_a_certainly_wrong_type_breaks():
    check_review("""
        #- src/lib.rs
        struct Id;
        - fn wide(size: u8) {}
        + fn wide(size: u64) {}
        - fn text(name: &String) {}
        + fn text(name: &str) {}
        - fn find(id: u8) {}
        + fn find(id: Id) {}
        - fn any(name: &str) {}
        + fn any(name: impl AsRef<str>) {}
        fn run(small: u8, name: &str) {
            wide(small);                // breaks [wrong-type]
            wide(1 + 2);                // affected
            wide(small.into());         // affected
            text(&name.to_owned());     // affected
            find(1);                    // breaks [wrong-type]
            any("a");                   // affected
        }
    """)


def test_results_and_async():
    check_review("""
        #- src/lib.rs
        - fn pair() -> (u8, u8) { loop {} }
        + fn pair() -> (u8, u8, u8) { loop {} }
        - async fn load() -> u8 { 1 }
        + fn load() -> u8 { 1 }
        - fn save() -> Result<u8, u8> { loop {} }
        + async fn save() -> Result<u8, u8> { loop {} }
        - fn serve() -> Result<u8, u8> { loop {} }
        + #[tokio::main]
        + async fn serve() -> Result<u8, u8> { loop {} }
        async fn run() {
            let (a, _) = pair();    // breaks [result-count]
            let (a, ..) = pair();   // affected
            load().await;           // breaks [no-longer-async]
            save()?;                // breaks [now-async]
            serve()?;               // affected
        }
    """)


def test_an_unknown_attribute_macro_leaves_a_doubt():
    check_review("""
        #- src/lib.rs
        #[inject]
        - fn unknown() {}
        + fn unknown(pool: u8) {}
        #[tracing::instrument]
        - fn known() {}
        + fn known(pool: u8) {}
        fn run() {
            unknown();      // likely
            known();        // breaks [missing-argument]
        }
    """)


def test_one_build_variant_that_still_fits_is_enough():
    check_review("""
        #- src/lib.rs
        #[cfg(unix)]
        - fn open() {}
        + fn open(mode: u8) {}
        #[cfg(windows)]
        fn open() {}
        #[cfg(windows)]
        fn run() { open() }
    """)


def test_formatting_comments_and_lints_change_nothing():
    analysis = check_review("""
        #- src/lib.rs
        - use std::{fmt, env};
        - fn size(a: u8) -> u8 { apply(|x| { x + 1 }, (a)) }
        + use std::{env, fmt};
        + /// The size.
        + #[inline]
        + fn size(
        +     a: u8,
        + ) -> u8 {
        +     apply(|x| x + 1, a) // One more
        + }
        fn run() { size(1); }       // nothing
    """)
    assert not analysis.changes


def test_a_result_that_is_now_wrapped_lacks_the_old_methods():
    check_review("""
        #- src/lib.rs
        struct Cup;
        impl Cup { fn fill(&self) {} fn take(&self) {} }
        - fn find() -> Cup { Cup }
        + fn find() -> Option<Cup> { None }
        - fn load() -> Cup { Cup }
        + fn load() -> Result<Cup, u8> { loop {} }
        - fn store() -> Cup { Cup }
        + fn store() -> Box<Cup> { loop {} }
        fn run() {
            find().fill();      // breaks [missing-member]: calls `Cup.fill` on what is now
            load().fill();      // breaks [missing-member]: `Result`
            find().take();      // affected
            store().fill();     // affected
        }
    """)


def test_a_foreign_trait_supplies_only_methods_and_only_where_it_may_be_in_scope():
    check_review("""
        #- src/lib.rs
        mod cup; mod plain; mod named; mod globbed;
        #- src/cup.rs
        pub struct Cup {
        -     pub size: u8,
        }
        impl Cup {
        -     pub fn flush(&self) {}
        }
        impl sink::Drain for Cup {}
        #- src/plain.rs
        use crate::cup::Cup;
        fn run(cup: &Cup) { cup.flush(); }      // breaks [missing-member]: `Cup.flush`, which is gone
        #- src/named.rs
        use crate::cup::Cup;
        use sink::Drain;
        fn run(cup: &Cup) { cup.flush(); }      // likely
        fn size(cup: &Cup) -> u8 { cup.size }   // breaks [missing-member]: `Cup.size`, which is gone
        #- src/globbed.rs
        use crate::cup::Cup;
        use sink::*;
        fn run(cup: &Cup) { cup.flush(); }      // likely
    """)


def test_a_constant_is_used_in_the_expressions_of_a_type():
    check_review("""
        #- src/lib.rs
        - const WIDTH: usize = 1;
        struct Row<const N: usize>([u8; N]);
        struct Plain([u8; WIDTH]);          // breaks [missing-name]
        struct Doubled([u8; WIDTH * 2]);    // breaks [missing-name]
        struct Wider(Row<{ WIDTH + 1 }>);   // breaks [missing-name]
        struct Own<const WIDTH: usize>(Row<{ WIDTH }>);     // nothing
    """)


def test_an_impl_is_not_held_to_another_platforms_variant_of_a_method():
    check_review("""
        #- src/lib.rs
        pub trait Window {
        -     fn resize(&self, width: u32);
        +     #[cfg(unix)]
        +     fn resize(&self, width: u32, scale: u32);
        +     #[cfg(not(unix))]
        +     fn resize(&self, width: u32);
        -     #[cfg(unix)]
        -     fn close(&self);
        +     #[cfg(unix)]
        +     fn close(&self, now: bool);
        }
        struct Plain;
        #[cfg(not(unix))]
        impl Window for Plain {
            fn resize(&self, width: u32) {}
        }
        struct Both;
        impl Window for Both {
        +     #[cfg(unix)]
        +     fn resize(&self, width: u32, scale: u32) {}
        +     #[cfg(not(unix))]
            fn resize(&self, width: u32) {}
            #[cfg(unix)]
            fn close(&self) {}      // breaks [override-left-behind]
        }
    """)


def test_only_a_format_string_reads_constants():
    check_review(r"""
        #- Cargo.toml
        [package]
        name = "shop"
        edition = "2021"
        #- src/lib.rs
        pub fn show(text: &str) {
        +     assert_eq!(text, "{BOM}");
        +     println!("\u{FEFF}{}", "{BOM}");
        +     println!("{WIDTH}", WIDTH = 1);
        +     println!("{LIMIT}");   // breaks [missing-name]
        }
    """)
