//! Bloomline's filter policies for the [`rocksdb`] crate.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let mut options = rocksdb::Options::default();
//! options.create_if_missing(true);
//! bloomline_rocksdb::use_filter(&mut options, "bloomline.auto:10", 1 << 30)?;
//!
//! let db = rocksdb::DB::open(&options, &folder)?;
//! bloomline_rocksdb::verify_db(&db)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A string such as `bloomline.auto:10` is a *spec*; `docs/rocksdb.md` has the
//! grammar. RocksDB drops a mistyped or unregistered policy from an option
//! string or an OPTIONS file without an error. The `verify` calls make it one.

mod error;
mod report;
mod sys;

use std::ptr;

use librocksdb_sys::rocksdb_column_family_handle_t;
use rocksdb::{AsColumnFamilyRef, AsRawPtr, Options, DB};

use error::{c_spec, check};
pub use error::{Error, ErrorKind, Result};
pub use report::{get_report, get_report_cf, Report};

/// Sets the filter policy of `options`, and keeps its other table options. Call
/// it after [`Options::set_block_based_table_factory`] and
/// [`Options::optimize_for_point_lookup`], which would undo it.
///
/// Unless `block_cache_bytes` is 0, it also sets a new LRU block cache that
/// aligns blocks to cache lines. After an error, `options` is unchanged.
pub fn use_filter(options: &mut Options, spec: &str, block_cache_bytes: usize) -> Result<()> {
    let spec = c_spec(spec)?;
    // SAFETY: The options are ours alone during the call.
    check(|message| unsafe {
        let options = options.as_raw_ptr();
        sys::bloomline_rocksdb_use_filter(options, spec.as_ptr(), block_cache_bytes, message)
    })
}

/// Lets [`Options::get_options_from_string`] and [`Options::load_latest`] find
/// the policies. The calls that take a spec do so too; a repeat is harmless.
pub fn register() -> Result<()> {
    // SAFETY: `message` is a place for a pointer.
    check(|message| unsafe { sys::bloomline_rocksdb_register(message) })
}

/// Succeeds if `options` holds a Bloomline policy.
pub fn verify_options(options: &Options) -> Result<()> {
    // SAFETY: The options are borrowed for the call, and only read.
    check(|message| unsafe { sys::bloomline_rocksdb_verify_options(options.as_raw_ptr(), message) })
}

/// Succeeds if the default column family writes its files under a Bloomline
/// policy.
pub fn verify_db(db: &DB) -> Result<()> {
    verify_family(db, ptr::null_mut())
}

/// Like [`verify_db`], for any column family of `db`.
pub fn verify_db_cf(db: &DB, column_family: &impl AsColumnFamilyRef) -> Result<()> {
    verify_family(db, column_family.inner())
}

fn verify_family(db: &DB, family: *mut rocksdb_column_family_handle_t) -> Result<()> {
    // SAFETY: The handles are borrowed for the call.
    check(|message| unsafe { sys::bloomline_rocksdb_verify_db(db.as_raw_ptr(), family, message) })
}

// The manual's snippets use both crates, and only this one can see both.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/rust.md")]
struct Manual;
