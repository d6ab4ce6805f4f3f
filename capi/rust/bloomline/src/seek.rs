use std::ffi::c_char;

use crate::{ffi, sys, Error, Result};

/// What a [`SeekFilter`] knows of the first key at or after a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeekBound<'a> {
    /// That key may be the target itself.
    Unknown,
    /// This bound is above the target, and that key is at least this bound.
    Above(&'a [u8]),
    /// There is no such key.
    None,
}

/// Knows a lower bound of the first key at or after any target, in bytewise
/// order. It may underestimate that key, but never overestimates it. It lives
/// only in memory, and many threads can share it.
///
/// ```
/// use bloomline::{SeekBound, SeekFilter};
///
/// let filter = SeekFilter::build(&["apple", "melon", "plum"], 8)?;
/// let mut buffer = [0; 64];
/// let SeekBound::Above(bound) = filter.lower_bound("cherry", &mut buffer) else {
///     panic!("no key is near");
/// };
/// assert!(&b"cherry"[..] < bound && bound <= &b"melon"[..]);
/// assert!(!filter.may_contain_range("cherry", "lemon"));
/// # Ok::<(), bloomline::Error>(())
/// ```
#[derive(Debug)]
pub struct SeekFilter(*mut sys::bloomline_seek_filter);

// SAFETY: A filter is tied to no thread.
unsafe impl Send for SeekFilter {}
// SAFETY: A filter never changes.
unsafe impl Sync for SeekFilter {}

impl SeekFilter {
    /// Each step of precision, from 0, costs about one more bit per entry, and
    /// about halves the doubt.
    pub const MAX_PRECISION: u8 = sys::BLOOMLINE_SEEK_MAX_PRECISION as u8;

    /// The keys must ascend. They may repeat, and have any length.
    pub fn build(keys: &[impl AsRef<[u8]>], precision: u8) -> Result<Self> {
        let mut pointers = Vec::<*const c_char>::new();
        let mut sizes = Vec::new();
        pointers
            .try_reserve_exact(keys.len())
            .and_then(|()| sizes.try_reserve_exact(keys.len()))
            .map_err(|_| Error::new(sys::BLOOMLINE_OUT_OF_MEMORY, "out of memory for the keys"))?;
        for key in keys {
            let key = key.as_ref();
            pointers.push(key.as_ptr().cast());
            sizes.push(key.len());
        }
        // SAFETY: A zeroed pointer is valid. Each pointer and size are those of
        // a slice that `keys` lends until this returns.
        unsafe {
            ffi::output(|filter, message| {
                sys::bloomline_seek_filter_build(
                    pointers.as_ptr(),
                    sizes.as_ptr(),
                    keys.len(),
                    precision.into(),
                    filter,
                    message,
                )
            })
        }
        .map(Self)
    }

    /// Makes a filter of a lower precision, without the keys. A precision that
    /// is not lower gives a copy.
    pub fn thin(&self, precision: u8) -> Result<Self> {
        // SAFETY: The filter is live, and a zeroed pointer is valid.
        unsafe {
            ffi::output(|thinner, message| {
                sys::bloomline_seek_filter_thin(self.0, precision.into(), thinner, message)
            })
        }
        .map(Self)
    }

    /// Allocates nothing. The bound is cut to fit `buffer`; if the cut one is
    /// not above `target`, the answer is [`SeekBound::Unknown`].
    #[inline]
    #[must_use]
    pub fn lower_bound<'a>(&self, target: impl AsRef<[u8]>, buffer: &'a mut [u8]) -> SeekBound<'a> {
        let target = target.as_ref();
        let mut size = 0;
        // SAFETY: The filter is live. The pointers and lengths are slices'.
        let answer = unsafe {
            sys::bloomline_seek_filter_lower_bound(
                self.0,
                target.as_ptr().cast(),
                target.len(),
                buffer.as_mut_ptr().cast(),
                buffer.len(),
                &mut size,
            )
        };
        match answer {
            sys::BLOOMLINE_SEEK_ABOVE => SeekBound::Above(&buffer[..size]),
            sys::BLOOMLINE_SEEK_NONE => SeekBound::None,
            _ => SeekBound::Unknown,
        }
    }

    /// Whether a key may lie from `low` up to, but not including, `high`.
    #[inline]
    #[must_use]
    pub fn may_contain_range(&self, low: impl AsRef<[u8]>, high: impl AsRef<[u8]>) -> bool {
        let (low, high) = (low.as_ref(), high.as_ref());
        // SAFETY: The filter is live. The pointers and lengths are slices'.
        unsafe {
            sys::bloomline_seek_filter_may_contain_range(
                self.0,
                low.as_ptr().cast(),
                low.len(),
                high.as_ptr().cast(),
                high.len(),
            )
        }
    }

    /// The precision that it was built with, or thinned to.
    #[must_use]
    pub fn precision(&self) -> u8 {
        // SAFETY: The filter is live.
        unsafe { sys::bloomline_seek_filter_precision(self.0) as u8 }
    }

    /// All of its heap.
    #[must_use]
    pub fn memory_bytes(&self) -> usize {
        // SAFETY: The filter is live.
        unsafe { sys::bloomline_seek_filter_memory_bytes(self.0) }
    }
}

impl Drop for SeekFilter {
    fn drop(&mut self) {
        // SAFETY: The filter is live, and is not used again.
        unsafe { sys::bloomline_seek_filter_destroy(self.0) }
    }
}
