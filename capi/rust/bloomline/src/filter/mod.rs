//! Filters that take keys one at a time.

mod bytes;
mod concurrent;
#[cfg(feature = "files")]
mod files;
mod holder;
mod keys;
mod options;
mod stream;

use std::ffi::c_char;
use std::{fmt, ptr};

pub use concurrent::ConcurrentFilter;
#[cfg(feature = "files")]
pub use files::SaveOptions;
pub use holder::FilterHolder;
pub use options::{FilterFormat, FilterKind, FilterOptions, FilterStats, LoadOptions};

use crate::{ffi, sys, Result};

/// A filter that takes keys one at a time, and can be probed in between.
///
/// ```
/// use bloomline::{Filter, FilterKind, FilterOptions};
///
/// let mut seen = Filter::new(&FilterOptions::new(FilterKind::Blocked, 1000, 0.001))?;
/// assert!(seen.add("apple")?);
/// assert!(!seen.add("apple")?);
/// assert!(seen.may_contain("apple"));
/// # Ok::<(), bloomline::Error>(())
/// ```
///
/// Many threads can probe it, but a change needs `&mut self`. For adds through
/// `&self`, use a [`ConcurrentFilter`]. A call that fails changes nothing.
pub struct Filter {
    handle: *mut sys::bloomline_filter,
    _owner: Option<ffi::Owner>,
}

// SAFETY: A filter is tied to no thread, and no other handle shares its bits.
unsafe impl Send for Filter {}
// SAFETY: `&self` reaches only calls that take a const pointer, and the adds of
// the concurrent kind, which may run beside them.
unsafe impl Sync for Filter {}

impl Filter {
    /// An empty filter.
    pub fn new(options: &FilterOptions) -> Result<Self> {
        // SAFETY: The options are valid.
        Self::made_by(None, |filter, message| unsafe {
            sys::bloomline_filter_create(&options.to_c(), filter, message)
        })
    }

    /// The [`stats`](Self::stats) of the filter that [`new`](Self::new) would
    /// make, without making it and whatever `max_bytes` is.
    pub fn plan(options: &FilterOptions) -> Result<FilterStats> {
        // SAFETY: The options are valid.
        FilterStats::filled_by(|stats, message| unsafe {
            sys::bloomline_filter_plan(&options.to_c(), stats, message)
        })
    }

    /// The filter's kind.
    pub fn kind(&self) -> FilterKind {
        // SAFETY: The filter is live.
        FilterKind::from_code(unsafe { sys::bloomline_filter_kind(self.handle) })
    }

    /// True if the filter was opened, rather than made or loaded, or is frozen.
    pub fn read_only(&self) -> bool {
        // SAFETY: The filter is live.
        unsafe { sys::bloomline_filter_read_only(self.handle) }
    }

    /// Reads the whole filter, so keep it off the lookup path.
    pub fn stats(&self) -> FilterStats {
        // SAFETY: The filter is live.
        FilterStats::filled_by(|stats, message| unsafe {
            sys::bloomline_filter_get_stats(self.handle, stats, message)
        })
        .expect("the arguments are valid")
    }

    /// Takes the handle that `call` makes, whose bytes `owner` may hold.
    fn made_by(
        owner: Option<ffi::Owner>,
        call: impl FnOnce(*mut *mut sys::bloomline_filter, *mut *const c_char) -> i32,
    ) -> Result<Self> {
        let mut handle = ptr::null_mut();
        ffi::check(|message| call(&mut handle, message))?;
        Ok(Self {
            handle,
            _owner: owner,
        })
    }
}

impl Drop for Filter {
    fn drop(&mut self) {
        // SAFETY: The filter is live, and is not used again.
        unsafe { sys::bloomline_filter_destroy(self.handle) }
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Filter")
            .field("kind", &self.kind())
            .field("read_only", &self.read_only())
            .finish_non_exhaustive()
    }
}
