//! Filters in files.

use std::ffi::{c_char, CString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fmt, io, mem, ptr};

use crate::{ffi, sys, Error, ErrorKind, Filter, FilterFormat, LoadOptions, Result};

/// How to write a file. Start from the default, and set fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveOptions {
    /// By default, the container.
    pub format: FilterFormat,
    /// Wraps the file in an LZ4 frame. That shrinks a filter that is far below
    /// its capacity, but the file can no longer be mapped.
    pub lz4: bool,
}

/// These need the feature `files`.
impl Filter {
    /// Creates or replaces the file, and syncs it to the disk. Whatever happens,
    /// a kill or a full disk included, `path` holds the whole old file or the
    /// whole new one; after an error, the new one only if its folder could not be
    /// synced. Filters opened from the old file stay valid.
    ///
    /// A symbolic link is followed, and permissions are kept. The file's folder
    /// must be writable.
    pub fn save_file(&self, path: impl AsRef<Path>, options: &SaveOptions) -> Result<()> {
        let mut raw = sys::bloomline_save_options::default();
        raw.struct_size = mem::size_of_val(&raw) as u64;
        raw.format = options.format as i32;
        raw.lz4 = options.lz4.into();
        // SAFETY: The filter is live, and the path is a C string.
        check_file(path.as_ref(), |path, message| unsafe {
            sys::bloomline_filter_save_file(self.handle, path, &raw, message)
        })
    }

    /// Reads the file into memory, where the filter can change again.
    pub fn load_file(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: The path is a C string.
        check_file(path.as_ref(), |path, message| unsafe {
            sys::bloomline_filter_load_file(path, &options.to_c(), &mut handle, message)
        })?;
        Ok(Self {
            handle,
            _owner: None,
        })
    }

    /// Maps the file as a read-only filter, whose memory all processes share. An
    /// LZ4 frame or Guava's form cannot be mapped, so it is loaded instead.
    ///
    /// # Safety
    /// While the filter lives, nothing may write to the file or truncate it. It
    /// may be deleted, or replaced as [`save_file`](Self::save_file) does.
    pub unsafe fn open_file(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: The caller's promise, and the path is a C string.
        check_file(path.as_ref(), |path, message| unsafe {
            sys::bloomline_filter_open_file(path, &options.to_c(), &mut handle, message)
        })?;
        Ok(Self {
            handle,
            _owner: None,
        })
    }
}

/// Like [`ffi::check`], but the error names the path and has the system's kind.
fn check_file(
    path: &Path,
    call: impl FnOnce(*const c_char, *mut *const c_char) -> i32,
) -> Result<()> {
    let fail = |kind, cause: &dyn fmt::Display| Error {
        kind,
        message: format!("{}: {cause}", path.display()).into(),
    };
    let c_path = CString::new(path.as_os_str().as_bytes()).map_err(|_| {
        fail(
            ErrorKind::InvalidArgument,
            &"the path holds a NUL character",
        )
    })?;
    let mut io_kind = None;
    ffi::check(|message| {
        let code = call(c_path.as_ptr(), message);
        if code == sys::BLOOMLINE_IO_ERROR {
            io_kind = Some(ErrorKind::Io(io::Error::last_os_error().kind()));
        }
        code
    })
    .map_err(|error| fail(io_kind.unwrap_or(error.kind), &error))
}
