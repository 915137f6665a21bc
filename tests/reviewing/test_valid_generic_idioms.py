"""Valid generic Java and Rust that resembles a fault. Each sample has a real fault of the same sort too."""

import pytest

from tests.reviewing.test_valid_idioms import CRATE
from tests.support.reviews import check_review

SAMPLES = {
    "a value is known only by a bound": CRATE
    + """
    #- src/lib.rs
    trait Entity { fn load() -> Self; }
    trait Named { fn name(&self) {} }
    trait Repo { type Item: Entity; fn get(&self) -> Self::Item; }
    struct User { id: u32 }
    struct Held<T>(T);
    + impl<T: Entity> Held<T> { fn show(&self) where T: Named { self.0.name(); } }
    + fn bound<R: Repo<Item = User>>(repo: &R) -> u32 { repo.get().id }
    + fn loaded() -> u32 { <User as Entity>::load().id }
    + fn lost(user: User) -> u32 { user.key }   # breaks [missing-member]
    """,
    "a slice is split": CRATE
    + """
    #- src/lib.rs
    + fn body(bytes: &[u8]) -> &[u8] { bytes.split_at(4).1 }
    + fn size(bytes: &[u8]) -> u8 { bytes.split_at(4).1 }  # breaks [wrong-type]
    """,
    "a macro declares its argument anew": CRATE
    + """
    #- src/lib.rs
    fn take(_: u32) {}
    macro_rules! widen { ($name:ident) => { let $name = $name as u32; } }
    + fn widened(size: u8) { widen!(size); take(size); }
    + fn narrow(size: u8) { dbg!(size); take(size); }  # breaks [wrong-type]
    """,
    "a method's type parameter is bounded by its type's": """
    #- Users.java
    class User {}
    interface Repo<T> { <S extends T> S save(S entity); }
    + class Users implements Repo<User> {
    +   @Override public <S extends User> S save(S entity) { return entity; }
    +   @Override public void save(int a, int b) {}  # breaks [override-left-behind]
    + }
    """,
    "an inner class takes its outer's type argument": """
    #- Names.java
    abstract class Adapter<T> { abstract class Holder { abstract void bind(T item); } }
    + class Names extends Adapter<String> {
    +   class Row extends Holder { @Override void bind(String name) {} }
    +   class Empty extends Holder {}           # breaks [unimplemented]
    + }
    """,
    "an array overrides a rest parameter": """
    #- Logs.java
    interface Log { void log(String... parts); }
    + class Console implements Log { @Override public void log(String[] parts) {} }
    + class Counts implements Log { public void log(int[] parts) {} }  # breaks [unimplemented]
    """,
    "a chain leaves its type arguments open": """
    #- Cache.java
    class Cache<K, V> {
      static <K, V> Cache<K, V> create() { return null; }
      Cache<K, V> put(K key, V value) { return this; }
    +   Object open() { return Cache.create().put("a", 1).put("b", "x"); }
    +   Object typed(Cache<String, Integer> cache) { return cache.put("a", 1).put("b", "x"); }  # breaks [wrong-type]
    }
    """,
}


@pytest.mark.parametrize("title", SAMPLES)
def test_valid_idiom(title):
    check_review(SAMPLES[title])
