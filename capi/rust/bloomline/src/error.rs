use std::borrow::Cow;
use std::{fmt, io};

use crate::sys;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is out of its range.
    InvalidArgument,
    /// An allocation failed.
    OutOfMemory,
    /// A stated limit was passed, such as 4 billion keys in one block.
    LimitExceeded,
    /// The output does not fit in the buffer.
    BufferTooSmall,
    /// The bytes lack Bloomline's magic number.
    UnknownFormat,
    /// The bytes are damaged, or have the wrong length.
    Corruption,
    /// The bytes were written by a newer release.
    Unsupported,
    /// The block was built under another key transform.
    TransformMismatch,
    /// A reader, a writer or the operating system failed.
    Io(io::ErrorKind),
    /// Another writer has changed the file.
    Conflict,
}

/// An error, which displays its cause.
///
/// ```
/// use bloomline::{ErrorKind, Layout, Sizing};
///
/// let error = Sizing::for_rate(Layout::Bloom, 2.0).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidArgument);
/// assert!(error.to_string().contains("0.9"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) message: Cow<'static, str>,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(code: i32, message: impl Into<Cow<'static, str>>) -> Self {
        let kind = match code {
            sys::BLOOMLINE_INVALID_ARGUMENT => ErrorKind::InvalidArgument,
            sys::BLOOMLINE_OUT_OF_MEMORY => ErrorKind::OutOfMemory,
            sys::BLOOMLINE_LIMIT_EXCEEDED => ErrorKind::LimitExceeded,
            sys::BLOOMLINE_BUFFER_TOO_SMALL => ErrorKind::BufferTooSmall,
            sys::BLOOMLINE_UNKNOWN_FORMAT => ErrorKind::UnknownFormat,
            sys::BLOOMLINE_CORRUPTION => ErrorKind::Corruption,
            sys::BLOOMLINE_TRANSFORM_MISMATCH => ErrorKind::TransformMismatch,
            sys::BLOOMLINE_CONFLICT => ErrorKind::Conflict,
            _ => ErrorKind::Unsupported,
        };
        let message = message.into();
        Self { kind, message }
    }

    pub(crate) fn from_io(error: io::Error) -> Self {
        Self {
            kind: ErrorKind::Io(error.kind()),
            message: error.to_string().into(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
