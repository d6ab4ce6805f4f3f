use std::ops::Deref;

use super::keys::READ_ONLY;
use crate::{ffi, sys, Error, Filter, FilterKind, FilterOptions, Result};

const WRITABLE: &str = "a writable concurrent filter takes every key";

/// A filter whose adds are lock-free and take `&self`. It dereferences to a
/// [`Filter`], whose probes, statistics and saves may run beside the adds.
///
/// ```
/// use bloomline::ConcurrentFilter;
///
/// let seen = ConcurrentFilter::new(1000, 0.01)?;
/// std::thread::scope(|scope| {
///     scope.spawn(|| seen.add("apple"));
///     scope.spawn(|| seen.add("pear"));
/// });
/// assert!(seen.may_contain("apple") && seen.may_contain("pear"));
/// # Ok::<(), bloomline::Error>(())
/// ```
#[derive(Debug)]
pub struct ConcurrentFilter(Filter);

impl ConcurrentFilter {
    /// An empty filter of at most 4 GiB. For a larger one, or one that was
    /// saved, convert a [`Filter`] of the concurrent kind with `try_into`.
    pub fn new(capacity: u64, rate: f64) -> Result<Self> {
        Filter::new(&FilterOptions::new(FilterKind::Concurrent, capacity, rate)).map(Self)
    }

    /// As [`Filter::add`]. Threads that add one key at the same time can all get
    /// true; unless it is a false positive, at least one does.
    #[inline]
    pub fn add(&self, key: impl AsRef<[u8]>) -> bool {
        // SAFETY: The kind is concurrent.
        unsafe { self.0.add_shared(key.as_ref()) }.expect(WRITABLE)
    }

    /// As [`Filter::add_hash`].
    #[inline]
    pub fn add_hash(&self, hash: u64) -> bool {
        // SAFETY: The kind is concurrent.
        unsafe { self.0.add_hash_shared(hash) }.expect(WRITABLE)
    }

    /// As [`Filter::add_batch`].
    #[track_caller]
    pub fn add_batch(&self, keys: &[impl AsRef<[u8]>], was_new: Option<&mut [bool]>) {
        // SAFETY: The kind is concurrent.
        unsafe { self.0.add_batch_shared(keys, was_new) }.expect(WRITABLE);
    }

    /// As [`Filter::add_hash_batch`].
    #[track_caller]
    pub fn add_hash_batch(&self, hashes: &[u64], was_new: Option<&mut [bool]>) {
        // SAFETY: The kind is concurrent.
        unsafe { self.0.add_hash_batch_shared(hashes, was_new) }.expect(WRITABLE);
    }

    /// As [`Filter::merge`].
    pub fn merge(&self, other: &Filter) -> Result<()> {
        // SAFETY: The kind is concurrent, and the other filter is live.
        ffi::check(|message| unsafe {
            sys::bloomline_filter_merge(self.0.handle, other.handle, message)
        })
    }
}

impl Deref for ConcurrentFilter {
    type Target = Filter;

    fn deref(&self) -> &Filter {
        &self.0
    }
}

impl TryFrom<Filter> for ConcurrentFilter {
    type Error = Error;

    /// Takes a filter of the concurrent kind that is not read-only.
    fn try_from(filter: Filter) -> Result<Self> {
        let refuse = |cause| Err(Error::new(sys::BLOOMLINE_INVALID_ARGUMENT, cause));
        match filter.kind() {
            FilterKind::Concurrent if filter.read_only() => refuse(READ_ONLY),
            FilterKind::Concurrent => Ok(Self(filter)),
            _ => refuse("only the concurrent kind takes adds from many threads"),
        }
    }
}

impl From<ConcurrentFilter> for Filter {
    fn from(filter: ConcurrentFilter) -> Self {
        filter.0
    }
}
