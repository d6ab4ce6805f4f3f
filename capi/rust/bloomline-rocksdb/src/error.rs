use std::ffi::{c_char, CStr, CString};
use std::fmt;

use crate::sys;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The spec is faulty, or the table format has no filter policy.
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

/// Runs a C call that returns a code and writes its cause to a buffer.
pub fn check(call: impl FnOnce(*mut c_char, usize) -> i32) -> Result<()> {
    let mut buffer = [0u8; 1024];
    let kind = match call(buffer.as_mut_ptr().cast(), buffer.len()) {
        sys::BLOOMLINE_ROCKSDB_OK => return Ok(()),
        sys::BLOOMLINE_ROCKSDB_INVALID_ARGUMENT => ErrorKind::InvalidArgument,
        sys::BLOOMLINE_ROCKSDB_OUT_OF_MEMORY => ErrorKind::OutOfMemory,
        sys::BLOOMLINE_ROCKSDB_VERSION_MISMATCH => ErrorKind::VersionMismatch,
        sys::BLOOMLINE_ROCKSDB_NOT_IN_FORCE => ErrorKind::NotInForce,
        _ => ErrorKind::EngineError,
    };
    let message = CStr::from_bytes_until_nul(&buffer).unwrap_or_default();
    let message = message.to_string_lossy().into_owned();
    Err(Error { kind, message })
}

pub fn c_spec(spec: &str) -> Result<CString> {
    CString::new(spec).map_err(|_| Error {
        kind: ErrorKind::InvalidArgument,
        message: format!("the spec {spec:?} holds a NUL character"),
    })
}
