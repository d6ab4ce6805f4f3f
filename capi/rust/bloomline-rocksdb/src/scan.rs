use std::ffi::{c_char, CStr};
use std::marker::PhantomData;
use std::{ptr, slice};

use librocksdb_sys as ffi;
use rocksdb::{AsColumnFamilyRef, Options, ReadOptions, DB};

use crate::error::{c_spec, check_db, check_options};
use crate::{read_handle, sys, Error, ErrorKind, Result};

/// Gives each file that is written under `options` a scan filter, by a `rule`
/// such as `lengths:8+10+17` or `delimiter:/`. A [`ScanIterator`] then skips the
/// files that hold nothing for it. The comparator must be the default one.
pub fn use_scan_filter(options: &mut Options, rule: &str) -> Result<()> {
    let rule = c_spec(rule)?;
    // SAFETY: The options are ours alone during the call.
    check_options(options, |options, message| unsafe {
        sys::bloomline_rocksdb_use_scan_filter(options, rule.as_ptr(), message)
    })
}

/// The rows that have a prefix, or lie in a range. It moves like a
/// [`rocksdb::DBRawIterator`], but shows no row outside its bounds. Check
/// [`status`](Self::status) when it is no longer [`valid`](Self::valid).
pub struct ScanIterator<'a> {
    rows: *mut ffi::rocksdb_iterator_t,
    _options: ReadOptions, // RocksDB points to its timestamps.
    _db: PhantomData<&'a DB>,
}

// SAFETY: An iterator is tied to no thread.
unsafe impl Send for ScanIterator<'_> {}

enum Bounds<'a> {
    Prefix(&'a [u8]),
    Range(&'a [u8], &'a [u8]),
}

impl<'a> ScanIterator<'a> {
    /// The rows of the default column family whose keys start with `prefix`.
    pub fn prefix(db: &'a DB, options: ReadOptions, prefix: impl AsRef<[u8]>) -> Result<Self> {
        let bounds = Bounds::Prefix(prefix.as_ref());
        Self::new(db, ptr::null_mut(), options, bounds)
    }

    /// Like [`prefix`](Self::prefix), for any column family of `db`.
    pub fn prefix_cf(
        db: &'a DB,
        column_family: &impl AsColumnFamilyRef,
        options: ReadOptions,
        prefix: impl AsRef<[u8]>,
    ) -> Result<Self> {
        let bounds = Bounds::Prefix(prefix.as_ref());
        Self::new(db, column_family.inner(), options, bounds)
    }

    /// The rows of the default column family from `low` up to, but not
    /// including, `high`.
    pub fn range(
        db: &'a DB,
        options: ReadOptions,
        low: impl AsRef<[u8]>,
        high: impl AsRef<[u8]>,
    ) -> Result<Self> {
        let bounds = Bounds::Range(low.as_ref(), high.as_ref());
        Self::new(db, ptr::null_mut(), options, bounds)
    }

    /// Like [`range`](Self::range), for any column family of `db`.
    pub fn range_cf(
        db: &'a DB,
        column_family: &impl AsColumnFamilyRef,
        options: ReadOptions,
        low: impl AsRef<[u8]>,
        high: impl AsRef<[u8]>,
    ) -> Result<Self> {
        let bounds = Bounds::Range(low.as_ref(), high.as_ref());
        Self::new(db, column_family.inner(), options, bounds)
    }

    fn new(
        db: &'a DB,
        family: *mut ffi::rocksdb_column_family_handle_t,
        options: ReadOptions,
        bounds: Bounds,
    ) -> Result<Self> {
        let read = read_handle::of(&options)?;
        let (mut rows, no_transaction) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: The handles and bounds are borrowed for the call.
        check_db(db, |db, message| unsafe {
            match bounds {
                Bounds::Prefix(prefix) => sys::bloomline_rocksdb_create_prefix_iterator(
                    db,
                    read,
                    family,
                    prefix.as_ptr().cast(),
                    prefix.len(),
                    no_transaction,
                    &mut rows,
                    message,
                ),
                Bounds::Range(low, high) => sys::bloomline_rocksdb_create_range_iterator(
                    db,
                    read,
                    family,
                    low.as_ptr().cast(),
                    low.len(),
                    high.as_ptr().cast(),
                    high.len(),
                    no_transaction,
                    &mut rows,
                    message,
                ),
            }
        })?;
        Ok(Self {
            rows,
            _options: options,
            _db: PhantomData,
        })
    }

    /// Whether it is at a row. A new iterator is not.
    pub fn valid(&self) -> bool {
        // SAFETY: The iterator is live.
        unsafe { ffi::rocksdb_iter_valid(self.rows) != 0 }
    }

    /// The error that has stopped it, if any.
    pub fn status(&self) -> Result<()> {
        let mut message = ptr::null_mut();
        // SAFETY: The iterator is live. A message is a C string for us to free.
        unsafe {
            ffi::rocksdb_iter_get_error(self.rows, &mut message);
            if message.is_null() {
                return Ok(());
            }
            let cause = CStr::from_ptr(message).to_string_lossy().into_owned();
            ffi::rocksdb_free(message.cast());
            Err(Error::new(ErrorKind::EngineError, cause))
        }
    }

    /// Moves to the first row within the bounds.
    pub fn seek_to_first(&mut self) {
        // SAFETY: The iterator is live.
        unsafe { ffi::rocksdb_iter_seek_to_first(self.rows) }
    }

    /// Moves to the last row within the bounds.
    pub fn seek_to_last(&mut self) {
        // SAFETY: The iterator is live.
        unsafe { ffi::rocksdb_iter_seek_to_last(self.rows) }
    }

    /// Moves to the first row at or after `key`.
    pub fn seek(&mut self, key: impl AsRef<[u8]>) {
        let key = key.as_ref();
        // SAFETY: The iterator is live. The pointer and length are a slice's.
        unsafe { ffi::rocksdb_iter_seek(self.rows, key.as_ptr().cast(), key.len()) }
    }

    /// Moves to the last row at or before `key`.
    pub fn seek_for_prev(&mut self, key: impl AsRef<[u8]>) {
        let key = key.as_ref();
        // SAFETY: The iterator is live. The pointer and length are a slice's.
        unsafe { ffi::rocksdb_iter_seek_for_prev(self.rows, key.as_ptr().cast(), key.len()) }
    }

    /// Moves forwards, if it is at a row.
    pub fn next(&mut self) {
        if self.valid() {
            // SAFETY: The iterator is live, and at a row.
            unsafe { ffi::rocksdb_iter_next(self.rows) }
        }
    }

    /// Moves backwards, if it is at a row.
    pub fn prev(&mut self) {
        if self.valid() {
            // SAFETY: The iterator is live, and at a row.
            unsafe { ffi::rocksdb_iter_prev(self.rows) }
        }
    }

    /// The key of the row that it is at.
    pub fn key(&self) -> Option<&[u8]> {
        self.part(ffi::rocksdb_iter_key)
    }

    /// The value of the row that it is at.
    pub fn value(&self) -> Option<&[u8]> {
        self.part(ffi::rocksdb_iter_value)
    }

    fn part(
        &self,
        get: unsafe extern "C" fn(*const ffi::rocksdb_iterator_t, *mut usize) -> *const c_char,
    ) -> Option<&[u8]> {
        let mut size = 0;
        // SAFETY: The bytes of a row last until a move, which needs `&mut self`.
        self.valid().then(|| unsafe {
            let start = get(self.rows, &mut size);
            if size == 0 {
                &[]
            } else {
                slice::from_raw_parts(start.cast(), size)
            }
        })
    }
}

impl Drop for ScanIterator<'_> {
    fn drop(&mut self) {
        // SAFETY: The iterator is live, and is not used again.
        unsafe { ffi::rocksdb_iter_destroy(self.rows) }
    }
}
