// The C holder gives out handles that share one filter. Two such `Filter`s
// would allow a write beside a probe, so this one gives out `Arc`s.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::Filter;

/// Swaps in a rebuilt filter while readers go on. It can hold a [`Filter`], a
/// [`ConcurrentFilter`](crate::ConcurrentFilter) or a [`Reader`](crate::Reader).
///
/// ```
/// use bloomline::{ConcurrentFilter, FilterHolder};
///
/// let holder = FilterHolder::new(ConcurrentFilter::new(100, 0.01)?);
/// let old = holder.get();
/// old.add("apple");
///
/// holder.swap(ConcurrentFilter::new(1000, 0.01)?);
/// assert!(old.may_contain("apple"));
/// assert!(!holder.get().may_contain("apple"));
/// # Ok::<(), bloomline::Error>(())
/// ```
#[derive(Debug)]
pub struct FilterHolder<F = Filter>(Mutex<Arc<F>>);

impl<F> FilterHolder<F> {
    /// A holder of `filter`.
    pub fn new(filter: F) -> Self {
        Self(Mutex::new(Arc::new(filter)))
    }

    /// The present filter, which stays valid whatever is swapped in later. This
    /// takes a lock briefly, so call it once for a batch of keys.
    pub fn get(&self) -> Arc<F> {
        Arc::clone(&self.lock())
    }

    /// Returns the filter that `next` replaces. Keys are not carried over: while
    /// you rebuild, add new ones to both filters, and pass `next` as an `Arc`.
    pub fn swap(&self, next: impl Into<Arc<F>>) -> Arc<F> {
        let next = next.into();
        mem::replace(&mut self.lock(), next)
    }

    fn lock(&self) -> MutexGuard<'_, Arc<F>> {
        self.0.lock().expect("nothing panics under the lock")
    }
}
