// The parts of `std`, `core` and `alloc` that carry a repository's types, or that its types often implement.
// Whatever is not here is external.

pub mod option { pub use crate::Option; }
pub mod result { pub use crate::Result; }
pub mod clone { pub use crate::Clone; }
pub mod default { pub use crate::Default; }
pub mod marker { pub use crate::{Copy, Send, Sized, Sync, Unpin}; }
pub mod convert { pub use crate::{AsMut, AsRef, From, Into, TryFrom, TryInto}; }
pub mod future { pub use crate::{__Future as Future, __Future as IntoFuture}; }
pub mod cmp {
    pub use crate::{Eq, Ord, PartialEq, PartialOrd};
    pub struct Ordering {}
    pub fn min<T>(one: T, other: T) -> T;
    pub fn max<T>(one: T, other: T) -> T;
}
pub mod mem {
    pub fn take<T>(place: T) -> T;
    pub fn replace<T>(place: T, value: T) -> T;
    pub use std::boxed::Box as ManuallyDrop;
}
pub mod fmt {
    #[reviewbot::closed] pub trait Debug { fn fmt(&self, to: _) -> _ {} }
    #[reviewbot::closed] pub trait Display { fn fmt(&self, to: _) -> _ {} }
    pub use Display as Binary; pub use Display as LowerHex; pub use Display as UpperHex; pub use Display as Pointer;
}
pub mod hash {
    #[reviewbot::closed] pub trait Hash { fn hash(&self, to: _) {} fn hash_slice(items: _, to: _) {} }
}
pub mod error {
    #[reviewbot::closed]
    pub trait Error { fn source(&self) -> _ {} fn cause(&self) -> _ {} fn description(&self) -> &str {} }
}
pub mod str {
    #[reviewbot::closed] pub trait FromStr { type Err = _; fn from_str(text: str) -> Result<Self, _> {} }
}
pub mod ops {
    pub use crate::Drop;
    #[reviewbot::closed] pub trait Deref { type Target = _; fn deref(&self) -> _ {} }
    #[reviewbot::closed] pub trait DerefMut { fn deref_mut(&mut self) -> _ {} }
    #[reviewbot::closed] pub trait Index<I> { type Output = _; fn index(&self, at: I) -> _ {} }
    #[reviewbot::closed] pub trait IndexMut<I> { fn index_mut(&mut self, at: I) -> _ {} }
    #[reviewbot::closed] pub trait Add { type Output = _; fn add(self, other: _) -> _ {} }
    #[reviewbot::closed] pub trait Sub { type Output = _; fn sub(self, other: _) -> _ {} }
    #[reviewbot::closed] pub trait Mul { type Output = _; fn mul(self, other: _) -> _ {} }
    #[reviewbot::closed] pub trait Div { type Output = _; fn div(self, other: _) -> _ {} }
    #[reviewbot::closed] pub trait BitOr { type Output = _; fn bitor(self, other: _) -> _ {} }
    #[reviewbot::closed] pub trait BitAnd { type Output = _; fn bitand(self, other: _) -> _ {} }
    #[reviewbot::closed] pub trait Neg { type Output = _; fn neg(self) -> _ {} }
    #[reviewbot::closed] pub trait Not { type Output = _; fn not(self) -> _ {} }
    #[reviewbot::closed] pub trait AddAssign { fn add_assign(&mut self, other: _) {} }
    #[reviewbot::closed] pub trait SubAssign { fn sub_assign(&mut self, other: _) {} }
}
pub mod io {
    #[reviewbot::closed]
    pub trait Write {
        fn write(&mut self, bytes: _) -> Result<usize, _> {} fn write_all(&mut self, bytes: _) -> Result<(), _> {}
        fn write_vectored(&mut self, parts: _) -> Result<usize, _> {} fn write_fmt(&mut self, text: _) -> Result<(), _> {}
        fn flush(&mut self) -> Result<(), _> {} fn by_ref(&mut self) -> Self {}
    }
    #[reviewbot::closed]
    pub trait Read {
        fn read(&mut self, to: _) -> Result<usize, _> {} fn read_exact(&mut self, to: _) -> Result<(), _> {}
        fn read_to_end(&mut self, to: _) -> Result<usize, _> {} fn read_to_string(&mut self, to: _) -> Result<usize, _> {}
        fn read_vectored(&mut self, to: _) -> Result<usize, _> {} fn by_ref(&mut self) -> Self {}
        fn bytes(self) -> _ {} fn chain(self, next: _) -> _ {} fn take(self, limit: _) -> _ {}
    }
    pub struct Error {}
}

// These are here so that a repository's own traits can be implemented for them.
pub mod path {
    pub struct Path {}
    impl Path {
        pub fn new(text: _) -> &Path;
        pub fn join(&self, part: _) -> PathBuf;
        pub fn to_owned(&self) -> PathBuf;
        pub fn to_path_buf(&self) -> PathBuf;
        pub fn parent(&self) -> Option<&Path>;
    }
    pub struct PathBuf {}
    impl PathBuf { pub fn new() -> PathBuf; pub fn as_path(&self) -> &Path; pub fn clone(&self) -> PathBuf; }
    impl std::ops::Deref for PathBuf { type Target = Path; }
}
pub mod string {
    pub struct String {}
    impl String { pub fn new() -> String; pub fn as_str(&self) -> &str; pub fn clone(&self) -> String; }
    impl std::ops::Deref for String { type Target = str; }
}

pub mod iter {
    pub use crate::{Extend, FromIterator, IntoIterator};
    pub use Iterator as DoubleEndedIterator; pub use Iterator as ExactSizeIterator; pub use Iterator as FusedIterator;
    pub fn once<T>(item: T) -> Iterator<T>;
    pub fn repeat<T>(item: T) -> Iterator<T>;
    pub fn repeat_with<T>(make: impl Fn() -> T) -> Iterator<T>;
    pub fn from_fn<T>(next: impl Fn() -> Option<T>) -> Iterator<T>;
    pub fn successors<T>(first: Option<T>, next: impl Fn(T) -> _) -> Iterator<T>;
    pub fn zip<A, B>(one: IntoIterator<A>, other: IntoIterator<B>) -> Iterator<(A, B)>;

    pub trait Iterator<T>: IntoIterator<T> {
        fn next(&mut self) -> Option<T> {}
        fn next_back(&mut self) -> Option<T> {}
        fn next_if(&mut self, test: impl Fn(T) -> bool) -> Option<T> {}
        fn peek(&mut self) -> Option<T> {}
        fn nth(&mut self, at: _) -> Option<T> {}
        fn last(self) -> Option<T> {}
        fn min(self) -> Option<T> {}
        fn max(self) -> Option<T> {}
        fn min_by(self, order: impl Fn(T, T) -> _) -> Option<T> {}
        fn max_by(self, order: impl Fn(T, T) -> _) -> Option<T> {}
        fn min_by_key(self, key: impl Fn(T) -> _) -> Option<T> {}
        fn max_by_key(self, key: impl Fn(T) -> _) -> Option<T> {}
        fn reduce(self, merge: impl Fn(T, T) -> _) -> Option<T> {}
        fn find(&mut self, test: impl Fn(T) -> bool) -> Option<T> {}
        fn rfind(&mut self, test: impl Fn(T) -> bool) -> Option<T> {}
        fn find_map<U>(&mut self, change: impl Fn(T) -> Option<U>) -> Option<U> {}
        fn position(&mut self, test: impl Fn(T) -> bool) -> Option<usize> {}
        fn rposition(&mut self, test: impl Fn(T) -> bool) -> Option<usize> {}
        fn any(&mut self, test: impl Fn(T) -> bool) -> bool {}
        fn all(&mut self, test: impl Fn(T) -> bool) -> bool {}
        fn count(self) -> usize {}
        fn for_each(self, act: impl Fn(T)) {}
        fn try_for_each<R>(&mut self, act: impl Fn(T) -> R) -> R {}
        fn fold<U>(self, first: U, add: impl Fn(U, T) -> U) -> U {}
        fn try_fold<U, R>(&mut self, first: U, add: impl Fn(U, T) -> R) -> R {}
        fn partition(self, test: impl Fn(T) -> bool) -> (_, _) {}
        fn collect<C>(self) -> C {}
        fn collect_vec(self) -> Vec<T> {}
        fn by_ref(&mut self) -> Self {}
        fn rev(self) -> Iterator<T> {}
        fn fuse(self) -> Iterator<T> {}
        fn cycle(self) -> Iterator<T> {}
        fn cloned(self) -> Iterator<T> {}
        fn copied(self) -> Iterator<T> {}
        fn peekable(self) -> Iterator<T> {}
        fn skip(self, count: _) -> Iterator<T> {}
        fn take(self, count: _) -> Iterator<T> {}
        fn step_by(self, step: _) -> Iterator<T> {}
        fn chain(self, more: _) -> Iterator<T> {}
        fn filter(self, test: impl Fn(T) -> bool) -> Iterator<T> {}
        fn skip_while(self, test: impl Fn(T) -> bool) -> Iterator<T> {}
        fn take_while(self, test: impl Fn(T) -> bool) -> Iterator<T> {}
        fn inspect(self, look: impl Fn(T)) -> Iterator<T> {}
        fn enumerate(self) -> Iterator<(usize, T)> {}
        fn zip<U>(self, other: IntoIterator<U>) -> Iterator<(T, U)> {}
        fn map<U>(self, change: impl Fn(T) -> U) -> Iterator<U> {}
        fn filter_map<U>(self, change: impl Fn(T) -> Option<U>) -> Iterator<U> {}
        fn map_while<U>(self, change: impl Fn(T) -> Option<U>) -> Iterator<U> {}
        fn flat_map<U>(self, change: impl Fn(T) -> IntoIterator<U>) -> Iterator<U> {}
        fn flatten(self) -> Iterator<_> {}
        fn scan<S, U>(self, first: S, step: impl Fn(S, T) -> Option<U>) -> Iterator<U> {}
        fn sum<S>(self) -> S {} fn product<S>(self) -> S {} fn unzip(self) -> (_, _) {} fn size_hint(&self) -> (_, _) {}
        fn lt(self, other: _) -> bool {} fn le(self, other: _) -> bool {}
        fn gt(self, other: _) -> bool {} fn ge(self, other: _) -> bool {}
        fn is_sorted(self) -> bool {} fn is_sorted_by(self, order: impl Fn(T, T) -> _) -> bool {}
        fn is_sorted_by_key(self, key: impl Fn(T) -> _) -> bool {}
        fn nth_back(&mut self, at: _) -> Option<T> {} fn len(&self) -> usize {}
        fn rfold<U>(self, first: U, add: impl Fn(U, T) -> U) -> U {}
        fn try_rfold<U, R>(&mut self, first: U, add: impl Fn(U, T) -> R) -> R {}
    }
}

pub mod slice {
    pub type Iter<T> = Iterator<T>;
    pub type IterMut<T> = Iterator<T>;
    pub struct Slice<T> {}
    impl<T> IntoIterator<T> for Slice<T> {}
    impl<T> Slice<T> {
        pub fn index(&self, __position: _) -> T;
        pub fn __range(&self) -> [T];
        pub fn len(&self) -> usize;
        pub fn is_empty(&self) -> bool;
        pub fn iter(&self) -> Iterator<T>;
        pub fn iter_mut(&mut self) -> Iterator<T>;
        pub fn par_iter(&self) -> Iterator<T>;
        pub fn get(&self, __position: _) -> Option<T>;
        pub fn get_mut(&mut self, __position: _) -> Option<T>;
        pub fn get_unchecked(&self, __position: _) -> T;
        pub fn first(&self) -> Option<T>;
        pub fn first_mut(&mut self) -> Option<T>;
        pub fn last(&self) -> Option<T>;
        pub fn last_mut(&mut self) -> Option<T>;
        pub fn split_first(&self) -> Option<(&T, &[T])>;
        pub fn split_last(&self) -> Option<(&T, &[T])>;
        pub fn split_at(&self, at: _) -> (&[T], &[T]);
        pub fn windows(&self, size: _) -> Iterator<[T]>;
        pub fn chunks(&self, size: _) -> Iterator<[T]>;
        pub fn to_vec(&self) -> Vec<T>;
        pub fn to_owned(&self) -> Vec<T>;
        pub fn sort_by(&mut self, order: impl Fn(T, T) -> _);
        pub fn sort_unstable_by(&mut self, order: impl Fn(T, T) -> _);
        pub fn sort_by_key(&mut self, key: impl Fn(T) -> _);
        pub fn sort_unstable_by_key(&mut self, key: impl Fn(T) -> _);
        pub fn sort_by_cached_key(&mut self, key: impl Fn(T) -> _);
        pub fn binary_search_by(&self, order: impl Fn(T) -> _) -> Result<usize, usize>;
        pub fn binary_search_by_key(&self, sought: _, key: impl Fn(T) -> _) -> Result<usize, usize>;
        pub fn partition_point(&self, test: impl Fn(T) -> bool) -> usize;
    }
}

pub mod vec {
    pub type IntoIter<T> = Iterator<T>;
    pub type Drain<T> = Iterator<T>;
    pub struct Vec<T> {}
    impl<T> std::ops::Deref for Vec<T> { type Target = [T]; }
    impl<T> Vec<T> {
        pub fn new() -> Vec<T>;
        pub fn with_capacity(size: _) -> Vec<T>;
        pub fn clone(&self) -> Vec<T>;
        pub fn as_slice(&self) -> &[T];
        pub fn as_mut_slice(&mut self) -> &mut [T];
        pub fn into_boxed_slice(self) -> Box<[T]>;
        pub fn __after_push<U>(&self, item: U) -> Vec<U>;
        pub fn pop(&mut self) -> Option<T>;
        pub fn remove(&mut self, at: _) -> T;
        pub fn swap_remove(&mut self, at: _) -> T;
        pub fn split_off(&mut self, at: _) -> Vec<T>;
        pub fn drain(&mut self, range: _) -> Iterator<T>;
        pub fn retain(&mut self, test: impl Fn(T) -> bool);
        pub fn retain_mut(&mut self, test: impl Fn(T) -> bool);
        pub fn dedup_by(&mut self, same: impl Fn(T, T) -> bool);
        pub fn dedup_by_key(&mut self, key: impl Fn(T) -> _);
    }
}

pub mod collections {
    pub use HashMap as BTreeMap; pub use HashSet as BTreeSet; pub use VecDeque as LinkedList; pub use VecDeque as BinaryHeap;
    pub mod hash_map { pub use super::HashMap; }
    pub mod btree_map { pub use super::BTreeMap; }

    pub struct HashMap<K, V> {}
    impl<K, V> IntoIterator<(K, V)> for HashMap<K, V> {}
    impl<K, V> HashMap<K, V> {
        pub fn new() -> HashMap<K, V>;
        pub fn with_capacity(size: _) -> HashMap<K, V>;
        pub fn __after_insert<A, B>(&self, key: A, value: B) -> HashMap<A, B>;
        pub fn index(&self, key: _) -> V;
        pub fn get(&self, key: _) -> Option<V>;
        pub fn get_mut(&mut self, key: _) -> Option<V>;
        pub fn get_key_value(&self, key: _) -> Option<(K, V)>;
        pub fn insert(&mut self, key: _, value: _) -> Option<V>;
        pub fn remove(&mut self, key: _) -> Option<V>;
        pub fn entry(&mut self, key: _) -> Entry<V>;
        pub fn iter(&self) -> Iterator<(K, V)>;
        pub fn iter_mut(&mut self) -> Iterator<(K, V)>;
        pub fn drain(&mut self) -> Iterator<(K, V)>;
        pub fn range(&self, keys: _) -> Iterator<(K, V)>;
        pub fn keys(&self) -> Iterator<K>;
        pub fn into_keys(self) -> Iterator<K>;
        pub fn values(&self) -> Iterator<V>;
        pub fn values_mut(&mut self) -> Iterator<V>;
        pub fn into_values(self) -> Iterator<V>;
        pub fn retain(&mut self, test: impl Fn(K, V) -> bool);
    }
    pub struct Entry<V> {}
    impl<V> Entry<V> {
        pub fn or_default(self) -> V;
        pub fn or_insert(self, value: V) -> V;
        pub fn or_insert_with(self, make: impl Fn() -> V) -> V;
        pub fn and_modify(self, change: impl Fn(V)) -> Entry<V>;
    }

    pub struct HashSet<T> {}
    impl<T> IntoIterator<T> for HashSet<T> {}
    impl<T> HashSet<T> {
        pub fn iter(&self) -> Iterator<T>;
        pub fn drain(&mut self) -> Iterator<T>;
        pub fn difference(&self, other: _) -> Iterator<T>;
        pub fn intersection(&self, other: _) -> Iterator<T>;
        pub fn union(&self, other: _) -> Iterator<T>;
        pub fn get(&self, item: _) -> Option<T>;
        pub fn take(&mut self, item: _) -> Option<T>;
        pub fn retain(&mut self, test: impl Fn(T) -> bool);
    }

    pub struct VecDeque<T> {}
    impl<T> std::ops::Deref for VecDeque<T> { type Target = [T]; }
    impl<T> VecDeque<T> {
        pub fn clone(&self) -> VecDeque<T>;
        pub fn pop(&mut self) -> Option<T>;
        pub fn pop_front(&mut self) -> Option<T>;
        pub fn pop_back(&mut self) -> Option<T>;
        pub fn peek(&self) -> Option<T>;
        pub fn front(&self) -> Option<T>;
        pub fn front_mut(&mut self) -> Option<T>;
        pub fn back(&self) -> Option<T>;
        pub fn back_mut(&mut self) -> Option<T>;
        pub fn drain(&mut self, range: _) -> Iterator<T>;
        pub fn retain(&mut self, test: impl Fn(T) -> bool);
    }
}

// A pointer is closed: a method that neither it nor its target has does not exist.
pub mod boxed {
    #[reviewbot::closed] pub struct Box<T> {}
    impl<T> std::ops::Deref for Box<T> { type Target = T; fn deref(&self) -> T; }
    impl<T> Box<T> {
        pub fn new(value: T) -> Box<T>;
        pub fn pin(value: T) -> std::pin::Pin<T>;
        pub fn leak(boxed: Box<T>) -> T;
        pub fn clone(&self) -> Box<T>;
        pub fn as_ref(&self) -> T;
        pub fn as_mut(&mut self) -> T;
        pub fn deref_mut(&mut self) -> T;
        pub fn downcast<U>(self) -> Result<Box<U>, _>;
    }
}
pub mod ptr {
    pub struct NonNull<T> {}
    impl<T> NonNull<T> { pub fn as_ref(&self) -> &T; pub fn as_mut(&mut self) -> &mut T; }
}
pub mod rc {
    #[reviewbot::closed] pub struct Rc<T> {}
    impl<T> std::ops::Deref for Rc<T> { type Target = T; fn deref(&self) -> T; }
    impl<T> Rc<T> {
        pub fn new(value: T) -> Rc<T>;
        pub fn clone(&self) -> Rc<T>;
        pub fn as_ref(&self) -> T;
    }
    pub struct Weak<T> {}
    impl<T> Weak<T> { pub fn upgrade(&self) -> Option<Rc<T>>; }
}
pub mod pin {
    pub struct Pin<T> {}
    impl<T> std::ops::Deref for Pin<T> { type Target = T; fn deref(&self) -> T; }
    impl<T> Pin<T> {
        fn __awaited(self) -> _;
        pub fn new(pointer: T) -> Pin<T>;
        pub fn new_unchecked(pointer: T) -> Pin<T>;
        pub fn as_ref(&self) -> Pin<T>;
        pub fn as_mut(&mut self) -> Pin<T>;
        pub fn get_ref(self) -> T;
        pub fn get_mut(self) -> T;
    }
}
pub mod borrow {
    #[reviewbot::closed] pub trait Borrow<T> { fn borrow(&self) -> T {} }
    pub struct Cow<T> {}
    impl<T> std::ops::Deref for Cow<T> { type Target = T; }
    impl<T> Cow<T> { pub fn clone(&self) -> Cow<T>; pub fn as_ref(&self) -> T; pub fn into_owned(self) -> _; }
}
pub mod cell {
    // A guard or a lazy value, which adds no methods to its target's.
    #[reviewbot::closed] pub struct Ref<T> {}
    impl<T> std::ops::Deref for Ref<T> { type Target = T; fn deref(&self) -> T; }
    pub use Ref as RefMut; pub use Ref as LazyCell;

    pub struct RefCell<T> {}
    impl<T> RefCell<T> {
        pub fn new(value: T) -> RefCell<T>;
        pub fn borrow(&self) -> Ref<T>;
        pub fn borrow_mut(&self) -> Ref<T>;
        pub fn try_borrow(&self) -> Result<Ref<T>, _>;
        pub fn try_borrow_mut(&self) -> Result<Ref<T>, _>;
        pub fn get(&self) -> T;
        pub fn get_mut(&mut self) -> T;
        pub fn take(&self) -> T;
        pub fn replace(&self, value: T) -> T;
        pub fn into_inner(self) -> T;
    }
    pub use RefCell as Cell;

    pub struct OnceCell<T> {}
    impl<T> OnceCell<T> {
        pub fn get(&self) -> Option<T>;
        pub fn get_mut(&mut self) -> Option<T>;
        pub fn get_or_init(&self, make: impl Fn() -> T) -> T;
        pub fn get_or_try_init(&self, make: _) -> Result<T, _>;
    }
}
pub mod sync {
    pub use std::cell::{LazyCell as LazyLock, OnceCell as OnceLock};
    pub use std::cell::{Ref as MutexGuard, Ref as RwLockReadGuard, Ref as RwLockWriteGuard};
    pub use std::rc::{Rc as Arc, Weak};

    pub struct Mutex<T> {}
    impl<T> Mutex<T> {
        pub fn new(value: T) -> Mutex<T>;
        pub fn lock(&self) -> Result<MutexGuard<T>, _>;
        pub fn try_lock(&self) -> Result<MutexGuard<T>, _>;
        pub fn get_mut(&mut self) -> Result<T, _>;
        pub fn into_inner(self) -> Result<T, _>;
    }
    pub struct RwLock<T> {}
    impl<T> RwLock<T> {
        pub fn new(value: T) -> RwLock<T>;
        pub fn read(&self) -> Result<MutexGuard<T>, _>;
        pub fn write(&self) -> Result<MutexGuard<T>, _>;
        pub fn get_mut(&mut self) -> Result<T, _>;
        pub fn into_inner(self) -> Result<T, _>;
    }

    // Other crates' locks give their guard at once or in a future, and awaiting a plain value gives that value.
    pub struct AnyLock<T> {}
    impl<T> AnyLock<T> {
        pub fn lock(&self) -> AnyGuard<T>;
        pub fn read(&self) -> AnyGuard<T>;
        pub fn write(&self) -> AnyGuard<T>;
    }
    pub struct AnyGuard<T> {}
    impl<T> std::ops::Deref for AnyGuard<T> { type Target = T; }

    pub mod mpsc {
        pub struct Receiver<T> {}
        impl<T> IntoIterator<T> for Receiver<T> {}
        impl<T> Receiver<T> {
            pub fn recv(&self) -> Result<T, _>;
            pub fn try_recv(&self) -> Result<T, _>;
            pub fn recv_timeout(&self, wait: _) -> Result<T, _>;
            pub fn iter(&self) -> Iterator<T>;
        }
    }
}
pub mod thread {
    pub fn spawn<T>(run: impl Fn() -> T) -> JoinHandle<T>;
    pub struct JoinHandle<T> {}
    impl<T> JoinHandle<T> { pub fn join(self) -> Result<T, _>; }
    pub struct LocalKey<T> {}
    impl<T> LocalKey<T> { pub fn with<R>(&self, act: impl Fn(T) -> R) -> R; }
}
