// The names that every Rust file sees, cut down to what carries a repository's types from one call to the next.
// A type parameter in a result is approximate, unless the function is marked closed.
// Names that begin with `__` stand for the language's syntax.

pub struct bool {} pub struct char {} pub struct f32 {} pub struct f64 {} pub struct __Float {} pub struct __Integer {}
pub struct i8 {} pub struct i16 {} pub struct i32 {} pub struct i64 {} pub struct i128 {} pub struct isize {}
pub struct u8 {} pub struct u16 {} pub struct u32 {} pub struct u64 {} pub struct u128 {} pub struct usize {}

macro_rules! assert {} macro_rules! assert_eq {} macro_rules! assert_ne {} macro_rules! cfg {}
macro_rules! cfg_select {} macro_rules! column {} macro_rules! compile_error {} macro_rules! concat {}
macro_rules! dbg {} macro_rules! debug_assert {} macro_rules! debug_assert_eq {} macro_rules! debug_assert_ne {}
macro_rules! env {} macro_rules! eprint {} macro_rules! eprintln {} macro_rules! file {} macro_rules! format {}
macro_rules! format_args {} macro_rules! include {} macro_rules! include_bytes {} macro_rules! include_str {}
macro_rules! line {} macro_rules! matches {} macro_rules! module_path {} macro_rules! option_env {}
macro_rules! panic {} macro_rules! print {} macro_rules! println {} macro_rules! stringify {}
macro_rules! thread_local {} macro_rules! todo {} macro_rules! r#try {} macro_rules! unimplemented {}
macro_rules! unreachable {} macro_rules! vec {} macro_rules! write {} macro_rules! writeln {}
macro_rules! is_x86_feature_detected {}

// What a derive or a blanket `impl` can give to any type.
#[reviewbot::closed]
pub trait __Any {
    fn clone(&self) -> Self {}
    fn to_owned(&self) -> Self {}
    fn clone_into(&self, other: _) {}
    fn borrow(&self) -> _ {}
    fn borrow_mut(&mut self) -> _ {}
    fn default() -> Self {}
    fn from(value: _) -> Self {}
    fn try_from(value: _) -> Result<Self, _> {}
    fn deserialize(from: _) -> Result<Self, _> {}
    fn to_string(&self) -> String {}
    fn into(self) -> _ {}
    fn try_into(self) -> Result<_, _> {}
    fn type_id(&self) -> _ {}
    fn clone_from(&mut self, other: _) {}
    fn serialize(&self, to: _) -> Result<_, _> {}
    fn fmt(&self, to: _) -> Result<_, _> {}
    fn hash(&self, to: _) {}
    fn eq(&self, other: _) -> bool {}
    fn ne(&self, other: _) -> bool {}
    fn cmp(&self, other: _) -> std::cmp::Ordering {}
    fn partial_cmp(&self, other: _) -> Option<std::cmp::Ordering> {}
}

// A closed trait lists every member that an `impl` of it adds, so the type that implements it stays closed.
#[reviewbot::closed] pub trait Copy {}
#[reviewbot::closed] pub trait Eq {}
#[reviewbot::closed] pub trait Send {}
#[reviewbot::closed] pub trait Sized {}
#[reviewbot::closed] pub trait Sync {}
#[reviewbot::closed] pub trait Unpin {}
#[reviewbot::closed] pub trait Drop { fn drop(&mut self) {} }
#[reviewbot::closed] pub trait Default { #[reviewbot::closed] fn default() -> Self {} }
#[reviewbot::closed] pub trait Clone { #[reviewbot::closed] fn clone(&self) -> Self {} fn clone_from(&mut self, other: _) {} }
#[reviewbot::closed] pub trait From<T> { fn from(value: T) -> _ {} }
#[reviewbot::closed] pub trait Into<T> { fn into(self) -> T {} }
#[reviewbot::closed] pub trait TryFrom<T> { type Error = _; fn try_from(value: T) -> Result<_, _> {} }
#[reviewbot::closed] pub trait TryInto<T> { type Error = _; fn try_into(self) -> Result<T, _> {} }
#[reviewbot::closed] pub trait AsRef<T> { fn as_ref(&self) -> T {} }
#[reviewbot::closed] pub trait AsMut<T> { fn as_mut(&mut self) -> T {} }
#[reviewbot::closed] pub trait ToString { fn to_string(&self) -> String {} }
#[reviewbot::closed] pub trait FromIterator<T> { fn from_iter(items: _) -> _ {} }
#[reviewbot::closed] pub trait Extend<T> { fn extend(&mut self, items: _) {} }
#[reviewbot::closed] pub trait PartialEq { fn eq(&self, other: _) -> bool {} fn ne(&self, other: _) -> bool {} }
#[reviewbot::closed]
pub trait PartialOrd {
    fn partial_cmp(&self, other: _) -> Option<std::cmp::Ordering> {}
    fn lt(&self, other: _) -> bool {} fn le(&self, other: _) -> bool {}
    fn gt(&self, other: _) -> bool {} fn ge(&self, other: _) -> bool {}
}
#[reviewbot::closed]
pub trait Ord {
    fn cmp(&self, other: _) -> std::cmp::Ordering {}
    fn max(self, other: _) -> Self {} fn min(self, other: _) -> Self {} fn clamp(self, low: _, high: _) -> Self {}
}
#[reviewbot::closed]
pub trait IntoIterator<T> {
    type Item = T;
    type IntoIter = Iterator<T>;
    fn into_iter(self) -> Iterator<T> {}
    fn __element(self) -> T {}
}
pub trait __Future<T> { type Output = T; fn __output(self) -> T {} fn __awaited(self) -> T {} }
pub trait ToOwned {}
pub trait Fn {} pub trait FnMut {} pub trait FnOnce {}
pub trait AsyncFn {} pub trait AsyncFnMut {} pub trait AsyncFnOnce {}
pub use std::iter::{Iterator, Iterator as DoubleEndedIterator, Iterator as ExactSizeIterator};
pub use std::{error::Error as __Error, fmt::Debug as __Debug, fmt::Display as __Display, hash::Hash as __Hash};
pub use std::thread::LocalKey as __LocalKey;
pub use std::{boxed::Box, slice::Slice as __Slice, string::String, vec::Vec};

// What stands in for another crate's type of such a name.
pub use crate::Result as __Result;
pub use std::cell::{LazyCell as __Lazy, OnceCell as __OnceCell};
pub use std::collections::{HashMap as __Map, HashSet as __Set};
pub use std::sync::{AnyLock as __Mutex, AnyLock as __RwLock, mpsc::Receiver as __Receiver};
pub use crate::{__Future as Future, __Future as IntoFuture};
pub type __BoxFuture<T> = __Future<T>;
pub type __ArrayVec<T> = Vec<T>;
pub type __SmallVec<A> = A;

pub struct str {}
impl str {
    pub fn to_owned(&self) -> String;
    pub fn to_lowercase(&self) -> String;
    pub fn to_uppercase(&self) -> String;
    pub fn replace(&self, from: _, to: _) -> String;
    pub fn trim(&self) -> &str;
    pub fn __range(&self) -> str;
    pub fn len(&self) -> usize;
    pub fn is_empty(&self) -> bool;
    pub fn as_bytes(&self) -> &[u8];
    pub fn parse<T>(&self) -> Result<T, _>;
    pub fn chars(&self) -> Iterator<char>;
    pub fn char_indices(&self) -> Iterator<(usize, char)>;
    pub fn bytes(&self) -> Iterator<u8>;
    pub fn lines(&self) -> Iterator<&str>;
    pub fn split(&self, at: _) -> Iterator<&str>;
    pub fn split_whitespace(&self) -> Iterator<&str>;
    pub fn strip_prefix(&self, prefix: _) -> Option<&str>;
    pub fn strip_suffix(&self, suffix: _) -> Option<&str>;
}

#[reviewbot::closed] pub fn __slice<T>(item: T) -> __Slice<T> {}
pub fn __range<T>(item: T) -> Iterator<T> {}
#[reviewbot::closed] pub fn __vec<T>(item: T) -> Vec<T> {}
pub fn drop(value: _) {}
pub fn size_of() -> usize {} pub fn size_of_val(value: _) -> usize {}
pub fn align_of() -> usize {} pub fn align_of_val(value: _) -> usize {}
#[reviewbot::closed] pub fn Some<T>(value: T) -> Option<T> {}
#[reviewbot::closed] pub fn Ok<T>(value: T) -> Result<T, _> {}
#[reviewbot::closed] pub fn Err<E>(error: E) -> Result<_, E> {}
pub const None: Option<_>;

#[reviewbot::closed]
pub struct Option<T> { pub __value: T }
impl<T> Option<T> {
    #[reviewbot::closed] pub fn unwrap(self) -> T;
    pub fn unwrap_unchecked(self) -> T;
    #[reviewbot::closed] pub fn unwrap_or_default(self) -> T;
    #[reviewbot::closed] pub fn expect(self, why: _) -> T;
    #[reviewbot::closed] pub fn unwrap_or(self, other: T) -> T;
    #[reviewbot::closed] pub fn unwrap_or_else(self, other: impl Fn() -> T) -> T;
    pub fn insert(&mut self, value: T) -> T;
    pub fn get_or_insert(&mut self, value: T) -> T;
    pub fn get_or_insert_with(&mut self, make: impl Fn() -> T) -> T;
    pub fn get_or_insert_default(&mut self) -> T;
    pub fn as_ref(&self) -> Option<T>;
    pub fn as_mut(&mut self) -> Option<T>;
    pub fn as_deref(&self) -> Option<T>;
    pub fn as_deref_mut(&mut self) -> Option<T>;
    pub fn as_pin_mut(self) -> Option<T>;
    pub fn cloned(self) -> Option<T>;
    pub fn copied(self) -> Option<T>;
    pub fn take(&mut self) -> Option<T>;
    pub fn take_if(&mut self, test: impl Fn(T) -> bool) -> Option<T>;
    pub fn replace(&mut self, value: T) -> Option<T>;
    pub fn or(self, other: _) -> Option<T>;
    pub fn xor(self, other: _) -> Option<T>;
    pub fn or_else(self, other: _) -> Option<T>;
    pub fn and<U>(self, other: U) -> U;
    pub fn filter(self, test: impl Fn(T) -> bool) -> Option<T>;
    pub fn inspect(self, look: impl Fn(T)) -> Option<T>;
    pub fn is_some(&self) -> bool;
    pub fn is_none(&self) -> bool;
    pub fn is_some_and(self, test: impl Fn(T) -> bool) -> bool;
    pub fn is_none_or(self, test: impl Fn(T) -> bool) -> bool;
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Option<U>;
    pub fn map_or<U>(self, other: _, change: impl Fn(T) -> U) -> U;
    pub fn map_or_else<U>(self, other: _, change: impl Fn(T) -> U) -> U;
    pub fn and_then<U>(self, change: impl Fn(T) -> Option<U>) -> Option<U>;
    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    pub fn flatten(self) -> T;
    pub fn transpose(self) -> Result<Option<_>, _>;
    #[reviewbot::closed] pub fn ok_or<E>(self, error: E) -> Result<T, E>;
    #[reviewbot::closed] pub fn ok_or_else<E>(self, error: impl Fn() -> E) -> Result<T, E>;
    pub fn iter(&self) -> Iterator<T>;
    pub fn iter_mut(&mut self) -> Iterator<T>;
    pub fn as_pin_ref(self) -> Option<T>;
    pub fn as_slice(&self) -> &[T];
    pub fn as_mut_slice(&mut self) -> &mut [T];
    pub fn unzip(self) -> (_, _);
}

#[reviewbot::closed]
pub struct Result<T, E> { pub __value: T, pub __error: E }
impl<T, E> Result<T, E> {
    #[reviewbot::closed] pub fn unwrap(self) -> T;
    #[reviewbot::closed] pub fn unwrap_or_default(self) -> T;
    #[reviewbot::closed] pub fn expect(self, why: _) -> T;
    #[reviewbot::closed] pub fn unwrap_or(self, other: T) -> T;
    #[reviewbot::closed] pub fn unwrap_or_else(self, other: impl Fn(E) -> T) -> T;
    pub fn unwrap_err(self) -> E;
    pub fn expect_err(self, why: _) -> E;
    #[reviewbot::closed] pub fn ok(self) -> Option<T>;
    pub fn err(self) -> Option<E>;
    pub fn as_ref(&self) -> Result<T, E>;
    pub fn as_mut(&mut self) -> Result<T, E>;
    pub fn as_deref(&self) -> Result<T, E>;
    pub fn cloned(self) -> Result<T, E>;
    pub fn copied(self) -> Result<T, E>;
    pub fn or(self, other: _) -> Result<T, _>;
    pub fn or_else(self, other: impl Fn(E) -> _) -> Result<T, _>;
    pub fn and<U>(self, other: U) -> U;
    pub fn inspect(self, look: impl Fn(T)) -> Result<T, E>;
    pub fn inspect_err(self, look: impl Fn(E)) -> Result<T, E>;
    pub fn is_ok(&self) -> bool;
    pub fn is_err(&self) -> bool;
    pub fn is_ok_and(self, test: impl Fn(T) -> bool) -> bool;
    pub fn is_err_and(self, test: impl Fn(E) -> bool) -> bool;
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Result<U, E>;
    #[reviewbot::closed] pub fn map_err<F>(self, change: impl Fn(E) -> F) -> Result<T, F>;
    pub fn map_or<U>(self, other: _, change: impl Fn(T) -> U) -> U;
    pub fn map_or_else<U>(self, other: impl Fn(E) -> _, change: impl Fn(T) -> U) -> U;
    pub fn and_then<U>(self, change: impl Fn(T) -> Result<U, _>) -> Result<U, E>;
    pub fn transpose(self) -> Option<Result<_, E>>;
    pub fn flatten(self) -> T;
    pub fn unwrap_unchecked(self) -> T;
    pub fn unwrap_err_unchecked(self) -> E;
    pub fn as_deref_mut(&mut self) -> Result<T, E>;
    pub fn iter_mut(&mut self) -> Iterator<T>;
    pub fn iter(&self) -> Iterator<T>;
}

// What `#[derive(Parser)]` gives to a program's arguments.
pub trait __Parser {
    fn parse() -> Self {} fn parse_from(arguments: _) -> Self {}
    fn try_parse() -> Result<Self, _> {} fn try_parse_from(arguments: _) -> Result<Self, _> {}
}

// Error-handling crates add these, and most programs that use `?` pass their values through them.
#[reviewbot::closed]
pub trait __Context<T> {
    fn context(self, why: _) -> Result<T, _> {}
    fn with_context(self, why: _) -> Result<T, _> {}
    fn wrap_err(self, why: _) -> Result<T, _> {}
    fn wrap_err_with(self, why: _) -> Result<T, _> {}
    fn into_diagnostic(self) -> Result<T, _> {}
}
impl<T> IntoIterator<T> for Option<T> {}
impl<T, E> IntoIterator<T> for Result<T, E> {}
impl<T> Ord for Option<T> {}
impl<T, E> Ord for Result<T, E> {}
impl<T> PartialOrd for Option<T> {}
impl<T, E> PartialOrd for Result<T, E> {}
impl<T> __Context<T> for Option<T> {}
impl<T, E> __Context<T> for Result<T, E> {}
