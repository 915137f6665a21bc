from tests.support.reviews import check_review

CRATE = """
        #- Cargo.toml
        [package]
        name = "shop"
        edition = "2021"
        #- src/lib.rs
        mod store;
        mod user;"""


def test_a_new_error_concerns_those_who_unwrap():
    check_review(
        CRATE
        + """
        #- src/store.rs
        pub enum Fault { Gone }
        pub fn load(id: u32) -> Result<u32, Fault> {
        +   if id == 0 { return Err(Fault::Gone); }
            Ok(id)
        }
        #- src/user.rs
        use crate::store::{load, Fault};
        fn sure() -> u32 { load(0).unwrap() }  // affected [new-exception]: can now fail with `Gone`
        fn careful() -> Result<u32, Fault> { Ok(load(0)? + 1) }  // affected: takes the error
    """
    )


def test_a_new_panic_and_a_new_none():
    check_review(
        CRATE
        + """
        #- src/store.rs
        pub fn open(id: u32) {
        +   assert!(id > 0);
        }
        pub fn find(id: u32) -> Option<u32> {
        +   if id == 0 { return None; }
            Some(id)
        }
        #- src/user.rs
        use crate::store::{find, open};
        fn opens() { open(0) }  // affected [new-exception]: does not recover from the panic
        fn sure() -> u32 { find(0).unwrap() }  // affected [may-return-null]
        fn careful() -> u32 { find(0).unwrap_or(1) }  // affected: checks the result
    """
    )


def test_a_pattern_must_list_every_field_or_say_that_it_does_not():
    check_review(
        CRATE
        + """
        #- src/store.rs
        pub struct Item {
            pub id: u32,
        +   pub price: u32,
        }
        - pub enum Event { Sold(u32) }
        + pub enum Event { Sold(u32, u32) }
        #- src/user.rs
        use crate::store::{Event, Item};
        fn whole(item: Item) { let Item { id } = item; }  // breaks [missing-field]
        fn part(item: Item) { let Item { id, .. } = item; }
        fn sold(event: Event) { let Event::Sold(id) = event; }  // breaks [missing-field]
        fn any(event: Event) { let Event::Sold(..) = event; }
    """
    )


def test_a_method_that_loses_its_receiver():
    check_review(
        CRATE
        + """
        #- src/store.rs
        pub struct Item;
        impl Item {
        -   pub fn kind(&self) -> u32 { 1 }
        +   pub fn kind() -> u32 { 1 }
        }
        #- src/user.rs
        use crate::store::Item;
        fn of(item: Item) -> u32 { item.kind() }  // breaks [missing-member]
    """
    )


def test_the_try_macro_of_the_first_edition_is_no_syntax_error():
    analysis = check_review(
        CRATE
        + """
        #- src/store.rs
        - pub fn sort() {}
        pub fn sort_by() -> Result<(), ()> {
            let read = try!(load().map_err(|error| { drop(error) }));
            Ok(read)
        }
        #- src/user.rs
        fn sorts() { crate::store::sort() }  // breaks [missing-name]
    """
    )
    assert analysis.gaps == []
