//! Turning filters into bytes and back.

use std::ffi::{c_char, c_void};
use std::ptr;

use crate::{ffi, sys, ErrorKind, Filter, FilterFormat, LoadOptions, Result};

impl Filter {
    /// A block for [`Reader`](crate::Reader), with the same answers. For all
    /// kinds but classic and scalable.
    pub fn freeze(&self) -> Result<Vec<u8>> {
        // SAFETY: The filter is live, and the buffer has that capacity.
        sized_bytes(|buffer, capacity, size, message| unsafe {
            sys::bloomline_filter_freeze(self.handle, buffer, capacity, size, message)
        })
    }

    /// The filter as bytes. Beside concurrent adds, they hold at least the keys
    /// added before the call.
    pub fn save(&self, format: FilterFormat) -> Result<Vec<u8>> {
        // SAFETY: The filter is live, and the buffer has that capacity.
        sized_bytes(|buffer, capacity, size, message| unsafe {
            sys::bloomline_filter_save(self.handle, format as i32, buffer, capacity, size, message)
        })
    }

    /// Copies a saved filter into memory of its own, where it can change again.
    pub fn load(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        let (size, bytes) = (bytes.len(), bytes.as_ptr().cast());
        // SAFETY: The pointer and length are a slice's.
        Self::made_by(None, |filter, message| unsafe {
            sys::bloomline_filter_load(bytes, size, &options.to_c(), filter, message)
        })
    }

    /// A read-only filter on a container's bytes, which it keeps without a copy:
    /// a `Vec<u8>`, a mapped file or an `include_bytes!`, say. Any alignment
    /// works, and 64 bytes is fastest.
    pub fn open(
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        options: &LoadOptions,
    ) -> Result<Self> {
        let (owner, bytes, size) = ffi::keep(bytes);
        // SAFETY: The bytes last as long as their owner, which the filter keeps.
        Self::made_by(Some(owner), |filter, message| unsafe {
            sys::bloomline_filter_open(
                bytes,
                size,
                &options.to_c(),
                None,
                ptr::null_mut(),
                filter,
                message,
            )
        })
    }

    /// The same for a block built with no key transform. The result is frozen,
    /// and saves into a container like any other kind.
    pub fn open_block(block: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let (owner, bytes, size) = ffi::keep(block);
        // SAFETY: The bytes last as long as their owner, which the filter keeps.
        Self::made_by(Some(owner), |filter, message| unsafe {
            sys::bloomline_filter_open_block(bytes, size, None, ptr::null_mut(), filter, message)
        })
    }
}

/// Asks `write` for the size of its output, then for the output.
fn sized_bytes(
    write: impl Fn(*mut c_void, usize, *mut usize, *mut *const c_char) -> i32,
) -> Result<Vec<u8>> {
    let mut size = 0;
    match ffi::check(|message| write(ptr::null_mut(), 0, &mut size, message)) {
        Err(error) if error.kind() != ErrorKind::BufferTooSmall => Err(error),
        _ => ffi::bytes(size, write),
    }
}
