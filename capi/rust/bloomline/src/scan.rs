use std::ffi::CString;
use std::marker::PhantomData;
use std::{fmt, slice};

use crate::{ffi, sys, Error, Result};

/// Collects a table's keys, then writes a filter that tells whether the table
/// may hold a key with some prefix, or in some range.
///
/// ```
/// use bloomline::{ScanBuilder, ScanReader};
///
/// let mut builder = ScanBuilder::new("delimiter:/")?;
/// builder.add("users/ada/email");
/// let filter = builder.finish()?;
///
/// let reader = ScanReader::open(&filter)?;
/// assert!(reader.may_contain_prefix("users/ada/"));
/// assert!(!reader.may_contain_prefix("users/bob/"));
/// assert!(!reader.may_contain_range("orders/2026", "orders/2027"));
/// # Ok::<(), bloomline::Error>(())
/// ```
#[derive(Debug)]
pub struct ScanBuilder(*mut sys::bloomline_scan_builder);

// SAFETY: A builder is tied to no thread.
unsafe impl Send for ScanBuilder {}
// SAFETY: `&self` reaches no call.
unsafe impl Sync for ScanBuilder {}

impl ScanBuilder {
    /// `rule` says which prefixes of each key the filter holds:
    ///
    /// - `lengths:8+10+17`: those of these lengths, up to eight, each up to 255.
    /// - `delimiter:/`: those that end in this byte, which may be written `0x2f`.
    ///
    /// It may end in `,rate:0.1%` or in `,bits:10`, for the false-positive rate
    /// or the memory of each prefix. The default is a rate of 1%.
    pub fn new(rule: &str) -> Result<Self> {
        let rule = CString::new(rule).map_err(|_| {
            let cause = "a scan rule cannot hold a NUL character: write it as 0x00";
            Error::new(sys::BLOOMLINE_INVALID_ARGUMENT, cause)
        })?;
        // SAFETY: A zeroed pointer is valid, and the rule is a C string.
        unsafe {
            ffi::output(|builder, message| {
                sys::bloomline_scan_builder_create(rule.as_ptr(), builder, message)
            })
        }
        .map(Self)
    }

    /// Add the keys of deletions too. Any order works, but sorted keys take the
    /// least memory. If an add fails, so does [`finish`](Self::finish).
    #[inline]
    pub fn add(&mut self, key: impl AsRef<[u8]>) {
        let key = key.as_ref();
        // SAFETY: The builder is live. The pointer and length are a slice's.
        unsafe { sys::bloomline_scan_builder_add(self.0, key.as_ptr().cast(), key.len()) };
    }

    /// Returns the filter, and readies the builder for the next table.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        // SAFETY: The builder is live, and a zeroed size is valid.
        let size = unsafe {
            ffi::output(|size, message| sys::bloomline_scan_builder_prepare(self.0, size, message))
        }?;
        ffi::bytes(size, |buffer, capacity, size, message| {
            // SAFETY: The builder is live, and the buffer has that capacity.
            unsafe { sys::bloomline_scan_builder_finish(self.0, buffer, capacity, size, message) }
        })
    }
}

impl Drop for ScanBuilder {
    fn drop(&mut self) {
        // SAFETY: The builder is live, and is not used again.
        unsafe { sys::bloomline_scan_builder_destroy(self.0) }
    }
}

/// A view of a scan filter, which many threads can share. It answers "no such
/// key" (false) or "maybe" (true). Whatever the rule cannot decide is "maybe".
#[derive(Clone)]
pub struct ScanReader<'a> {
    view: sys::bloomline_scan_reader,
    _borrowed: PhantomData<&'a [u8]>,
    _owner: Option<ffi::Owner>,
}

impl<'a> ScanReader<'a> {
    /// Verifies a checksum of the whole filter, so open it once for each table.
    /// It neither copies nor allocates.
    pub fn open(filter: &'a [u8]) -> Result<Self> {
        let (bytes, size) = (filter.as_ptr().cast(), filter.len());
        // SAFETY: A zeroed reader is valid. The bytes stay unchanged for 'a.
        let view = unsafe {
            ffi::output(|view, message| sys::bloomline_scan_reader_open(bytes, size, view, message))
        }?;
        Ok(Self {
            view,
            _borrowed: PhantomData,
            _owner: None,
        })
    }

    /// Whether a key may start with `prefix`.
    #[inline]
    #[must_use]
    pub fn may_contain_prefix(&self, prefix: impl AsRef<[u8]>) -> bool {
        let prefix = prefix.as_ref();
        let (bytes, size) = (prefix.as_ptr().cast(), prefix.len());
        // SAFETY: The filter is live. The pointer and length are a slice's.
        unsafe { sys::bloomline_scan_reader_may_contain_prefix(&self.view, bytes, size) }
    }

    /// Whether a key may lie from `low` up to, but not including, `high`.
    #[inline]
    #[must_use]
    pub fn may_contain_range(&self, low: impl AsRef<[u8]>, high: impl AsRef<[u8]>) -> bool {
        let (low, high) = (low.as_ref(), high.as_ref());
        // SAFETY: The filter is live. The pointers and lengths are slices'.
        unsafe {
            sys::bloomline_scan_reader_may_contain_range(
                &self.view,
                low.as_ptr().cast(),
                low.len(),
                high.as_ptr().cast(),
                high.len(),
            )
        }
    }
}

impl ScanReader<'static> {
    /// Opens a filter and keeps it. Clones share the filter.
    pub fn open_owned(filter: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let (owner, bytes, size) = ffi::keep(filter);
        // SAFETY: The bytes last as long as their owner, which the reader keeps.
        let filter = unsafe { slice::from_raw_parts(bytes.cast(), size) };
        Ok(Self {
            _owner: Some(owner),
            ..Self::open(filter)?
        })
    }
}

impl fmt::Debug for ScanReader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ScanReader").finish_non_exhaustive()
    }
}
