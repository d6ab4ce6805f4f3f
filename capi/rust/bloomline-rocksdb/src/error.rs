use std::ffi::{c_char, CStr, CString};
use std::fmt;

use librocksdb_sys::{rocksdb_options_t, rocksdb_t};
use rocksdb::{AsRawPtr, Options, DB};

use crate::sys;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The spec or rule is faulty, or the options cannot have such a filter.
    InvalidArgument,
    /// An allocation failed.
    OutOfMemory,
    /// The RocksDB in this process is not the one Bloomline was compiled for.
    VersionMismatch,
    /// The options hold no Bloomline policy.
    NotInForce,
    /// RocksDB reported an error, say while reading a file.
    EngineError,
}

/// An error, which displays its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl ToString) -> Self {
        let message = cause.to_string();
        Self { kind, message }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Runs a C call that returns a code and points to its cause.
pub fn check(call: impl FnOnce(*mut *const c_char) -> i32) -> Result<()> {
    let mut message = std::ptr::null();
    let kind = match call(&mut message) {
        bloomline_sys::BLOOMLINE_OK => return Ok(()),
        bloomline_sys::BLOOMLINE_INVALID_ARGUMENT => ErrorKind::InvalidArgument,
        bloomline_sys::BLOOMLINE_OUT_OF_MEMORY => ErrorKind::OutOfMemory,
        sys::BLOOMLINE_ROCKSDB_VERSION_MISMATCH => ErrorKind::VersionMismatch,
        sys::BLOOMLINE_ROCKSDB_NOT_IN_FORCE => ErrorKind::NotInForce,
        _ => ErrorKind::EngineError,
    };
    // SAFETY: Every call sets it to a C string that lasts until this thread's next.
    let message = unsafe { CStr::from_ptr(message) };
    Err(Error::new(kind, message.to_string_lossy()))
}

/// Like [`check`], for a call that takes the handle of `options`.
pub fn check_options(
    options: &Options,
    call: impl FnOnce(*mut rocksdb_options_t, *mut *const c_char) -> i32,
) -> Result<()> {
    // SAFETY: The handle is used only while the options are borrowed.
    check(|message| call(unsafe { options.as_raw_ptr() }, message))
}

/// Like [`check`], for a call that takes the handle of `db`.
pub fn check_db(
    db: &DB,
    call: impl FnOnce(*mut rocksdb_t, *mut *const c_char) -> i32,
) -> Result<()> {
    // SAFETY: The handle is used only while the database is borrowed.
    check(|message| call(unsafe { db.as_raw_ptr() }, message))
}

pub fn c_spec(spec: &str) -> Result<CString> {
    CString::new(spec).map_err(|_| {
        let cause = format!("{spec:?} holds a NUL character");
        Error::new(ErrorKind::InvalidArgument, cause)
    })
}
