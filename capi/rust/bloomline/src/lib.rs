//! Small, fast membership filters. A key that was added is never answered
//! "absent".
//!
//! A [`Builder`] turns the keys of a sorted table into one block of bytes, and
//! a [`Reader`] probes those bytes in place. The blocks are the same as those
//! of Bloomline's C and C++ interfaces.
//!
//! ```
//! use bloomline::{Builder, Layout, Reader, Sizing};
//!
//! let mut builder = Builder::new(&Sizing::for_rate(Layout::Compact, 0.001)?)?;
//! builder.add_batch(&["apple", "pear"]);
//! let block = builder.finish()?;
//!
//! let reader = Reader::open(&block)?;
//! assert!(reader.may_contain("apple"));
//! assert!(!reader.may_contain("plum")); // For all but 0.1% of absent keys.
//! # Ok::<(), bloomline::Error>(())
//! ```
//!
//! A [`ScanBuilder`] and a [`ScanReader`] do the same for prefixes and ranges.
//! A [`SeekFilter`] tells how far away the next key is at least.
//! A [`Filter`] takes keys one at a time, and can be probed in between.
//!
//! "Rate" is the false-positive rate: the share of absent keys answered with
//! "maybe".

mod budget;
mod builder;
mod error;
mod ffi;
mod filter;
mod reader;
mod scan;
mod seek;
mod sizing;

use bloomline_sys as sys;

pub use budget::{allocate_budget, thin_block, TableLoad};
pub use builder::Builder;
pub use error::{Error, ErrorKind, Result};
pub use filter::*;
pub use reader::{BlockInfo, Reader};
pub use scan::{ScanBuilder, ScanReader};
pub use seek::{SeekBound, SeekFilter};
pub use sizing::{Layout, Sizing, SortedRun};

/// The hash behind every call that takes a key: XXH3-64 with seed 0. Compute it
/// once per lookup, and pass it to the filter of each table.
///
/// The calls that take a hash also accept your own. No key is lost whatever the
/// values, but the stated rate and size need all 64 bits to look random.
///
/// ```
/// assert_eq!(bloomline::hash(""), 0x2d06_8005_38d3_94c2);
/// ```
#[inline]
pub fn hash(key: impl AsRef<[u8]>) -> u64 {
    let key = key.as_ref();
    // SAFETY: The pointer and length are a slice's.
    unsafe { sys::bloomline_hash(key.as_ptr().cast(), key.len()) }
}

/// This release, as "major.minor.patch".
pub fn version() -> &'static str {
    // SAFETY: The result is a static C string.
    unsafe { ffi::static_str(sys::bloomline_version()) }
}

/// The newest block format that this release reads.
pub fn format_version() -> u32 {
    // SAFETY: The call has no requirements.
    unsafe { sys::bloomline_format_version() as u32 }
}

/// The code path in use: "portable", "avx2", "avx512" or "neon". All of them
/// write the same bytes.
pub fn instruction_set() -> &'static str {
    // SAFETY: The result is a static C string.
    unsafe { ffi::static_str(sys::bloomline_instruction_set()) }
}
