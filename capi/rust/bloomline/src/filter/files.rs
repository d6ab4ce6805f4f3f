//! Filters in files.

use std::ffi::{c_char, c_void, CString};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::panic::{self, AssertUnwindSafe};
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
    /// The fewest keys to save, as [`Filter::stats`] estimates them, so leave a
    /// margin. By default, half the keys of the filter that is replaced.
    pub min_keys: Option<u64>,
    /// Also replaces a file that is no filter, or that another writer has changed.
    pub force: bool,
}

/// These need the feature `files`.
impl Filter {
    /// Creates or replaces the file, and syncs it to the disk. Whatever happens,
    /// a kill or a full disk included, `path` holds the whole old file or the
    /// whole new one; after an error, the new one only if its folder could not be
    /// synced. Filters opened from the old file stay valid.
    ///
    /// A symbolic link is followed, and permissions are kept. The file's folder
    /// must be writable. Writers of one file take turns, and a save refuses to
    /// replace:
    ///
    /// - [`ErrorKind::Conflict`]: a file that has changed since this filter was
    ///   last read from it or saved to it;
    /// - [`ErrorKind::LimitExceeded`]: another filter, of over twice the keys;
    /// - [`ErrorKind::UnknownFormat`]: a file that is neither a filter nor empty.
    pub fn save_file(&self, path: impl AsRef<Path>, options: &SaveOptions) -> Result<()> {
        let mut raw = sys::bloomline_save_options::default();
        raw.struct_size = mem::size_of_val(&raw) as u64;
        raw.format = options.format as i32;
        raw.lz4 = options.lz4.into();
        raw.force = options.force.into();
        raw.allow_empty = (options.min_keys == Some(0)).into();
        raw.min_keys = options.min_keys.unwrap_or(0);
        // SAFETY: The filter is live, and the path is a C string.
        check_file(path.as_ref(), |path, message| unsafe {
            sys::bloomline_filter_save_file(self.handle, path, &raw, message)
        })
    }

    /// Loads the file, calls `change`, and unless that fails saves the filter in
    /// the form that the file had. Other writers, the command included, wait
    /// meanwhile. So `change` must not write to the file itself.
    pub fn update_file<T, E: From<Error>>(
        path: impl AsRef<Path>,
        options: &LoadOptions,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut change = Some(change);
        let mut outcome = None;
        // `change` may swap in a filter that borrows bytes, which the save reads.
        let mut owner = None;
        let mut step: Step = &mut |handle| {
            let mut filter = ManuallyDrop::new(Self {
                handle: *handle,
                _owner: None,
            });
            outcome = change
                .take()
                .map(|change| panic::catch_unwind(AssertUnwindSafe(|| change(&mut filter))));
            (*handle, owner) = (filter.handle, filter._owner.take());
            matches!(outcome, Some(Ok(Ok(_))))
        };
        let context = ptr::addr_of_mut!(step).cast();
        // SAFETY: The path is a C string, and the context is a `Step`.
        let saved = check_file(path.as_ref(), |path, message| unsafe {
            sys::bloomline_filter_update_file(path, &options.to_c(), Some(run), context, message)
        });
        match outcome {
            Some(Ok(changed)) => changed.and_then(|value| Ok(saved.map(|()| value)?)),
            Some(Err(payload)) => panic::resume_unwind(payload),
            None => Err(saved.expect_err("the file was not loaded").into()),
        }
    }

    /// Reads the file into memory, where the filter can change again.
    pub fn load_file(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        // SAFETY: The filter has memory of its own.
        unsafe { Self::read_by(sys::bloomline_filter_load_file, path.as_ref(), options) }
    }

    /// Reads the file into memory as a read-only filter. An LZ4 frame or Guava's
    /// form is loaded instead.
    pub fn open_file(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        // SAFETY: The filter has memory of its own.
        unsafe { Self::read_by(sys::bloomline_filter_open_file, path.as_ref(), options) }
    }

    /// Like [`open_file`](Self::open_file), but maps the file, so that all
    /// processes share its memory.
    ///
    /// # Safety
    /// While the filter lives, nothing may write to the file or truncate it. It
    /// may be deleted, or replaced as [`save_file`](Self::save_file) does.
    pub unsafe fn map_file(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        // SAFETY: The caller's promise.
        unsafe { Self::read_by(sys::bloomline_filter_map_file, path.as_ref(), options) }
    }

    /// # Safety
    /// If `read` maps the file, nothing may write to it while the filter lives.
    unsafe fn read_by(read: Read, path: &Path, options: &LoadOptions) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: The caller's promise, and the path is a C string.
        check_file(path, |path, message| unsafe {
            read(path, &options.to_c(), &mut handle, message)
        })?;
        Ok(Self {
            handle,
            _owner: None,
        })
    }
}

type Read = unsafe extern "C" fn(
    *const c_char,
    *const sys::bloomline_load_options,
    *mut *mut sys::bloomline_filter,
    *mut *const c_char,
) -> i32;

/// Changes or replaces the loaded filter, and returns whether to save it.
type Step<'a> = &'a mut dyn FnMut(&mut *mut sys::bloomline_filter) -> bool;

/// # Safety
/// `context` must point to a [`Step`], and `filter` to a live handle.
unsafe extern "C" fn run(context: *mut c_void, filter: *mut *mut sys::bloomline_filter) -> i32 {
    // SAFETY: The caller's promise.
    if unsafe { (*context.cast::<Step>())(&mut *filter) } {
        sys::BLOOMLINE_OK
    } else {
        sys::BLOOMLINE_INVALID_ARGUMENT // `update_file` replaces it.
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
