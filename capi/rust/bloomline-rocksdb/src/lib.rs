//! Bloomline's filter policies for the [`rocksdb`] crate.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let mut table = rocksdb::BlockBasedOptions::default();
//! table.set_block_cache(&rocksdb::Cache::new_lru_cache(1 << 30));
//! table.set_cache_index_and_filter_blocks(true);
//! let mut options = rocksdb::Options::default();
//! options.set_block_based_table_factory(&table);
//! options.create_if_missing(true);
//! bloomline_rocksdb::use_filter(&mut options, "bloomline.budget", 0)?;
//!
//! let db = rocksdb::DB::open(&options, &folder)?;
//! bloomline_rocksdb::verify_db_spec(&db, "bloomline.budget")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A string such as `bloomline.budget` or `bloomline.auto:10` is a
//! *spec*; `docs/budget.md` has the grammar. RocksDB drops
//! a mistyped or unregistered policy from an option string or an OPTIONS file
//! without an error. The `verify` calls make it one.

mod budget;
mod budget_report;
mod error;
mod read_handle;
mod report;
mod scan;
mod sys;
mod verify;

use rocksdb::Options;

pub use budget::{get_budget_report, Budget};
pub use budget_report::{BudgetFile, BudgetLevel, BudgetReport};
use error::{c_spec, check, check_options};
pub use error::{Error, ErrorKind, Result};
pub use report::{get_report, get_report_cf, Report};
pub use scan::{use_scan_filter, ScanIterator};
pub use verify::{
    verify_db, verify_db_cf, verify_db_spec, verify_db_spec_cf, verify_options, verify_options_spec,
};

/// Sets the filter policy of `options`, and keeps its other table options. Call
/// it after [`Options::set_block_based_table_factory`] and
/// [`Options::optimize_for_point_lookup`], which would undo it, and after
/// setting the comparator. A custom one needs `,transform:NAME` in the spec, or
/// `,transform:none` if equal keys always have equal bytes.
///
/// For a budget, call it on the database's options as well as on each column
/// family's. All that name one spec share a budget.
///
/// `block_cache_bytes` must be 0. After an error, `options` is unchanged.
pub fn use_filter(options: &mut Options, spec: &str, block_cache_bytes: usize) -> Result<()> {
    let spec = c_spec(spec)?;
    // SAFETY: The options are ours alone during the call.
    check_options(options, |options, message| unsafe {
        sys::bloomline_rocksdb_use_filter(options, spec.as_ptr(), block_cache_bytes, message)
    })
}

/// Lets `Options::get_options_from_string` and [`Options::load_latest`] find
/// the policies. The calls that take a spec do so too; a repeat is harmless.
pub fn register() -> Result<()> {
    // SAFETY: `message` is a place for a pointer.
    check(|message| unsafe { sys::bloomline_rocksdb_register(message) })
}

// The manual's snippets use both crates, and only this one can see both.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/rust.md")]
struct Manual;
