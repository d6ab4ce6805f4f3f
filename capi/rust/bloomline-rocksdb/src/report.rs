use std::ffi::CStr;
use std::{mem, ptr};

use librocksdb_sys::rocksdb_column_family_handle_t;
use rocksdb::{AsColumnFamilyRef, DB};

use crate::error::check_db;
use crate::{sys, Result};

/// The filters that a column family's live files have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// All live files.
    pub files: u64,
    /// Those written under a Bloomline policy, and lacking nothing.
    pub bloomline_files: u64,
    /// Those that lack a working filter for some or all of their keys.
    pub files_without_filter: u64,
    /// Whole keys and prefixes, in the filters of any policy.
    pub keys: u64,
    /// The size of those filters.
    pub bytes: u64,
    /// Of Bloomline's filters, averaged over keys, if there are any.
    pub expected_rate: Option<f64>,
    /// Of the whole database, if RocksDB's statistics are on and have it.
    pub observed_rate: Option<f64>,
    /// Those of `files_without_filter` that a `none` in their spec, or
    /// `optimize_filters_for_hits`, left without one.
    pub files_unfiltered_on_purpose: u64,
    /// Live files that were deleted before the report came to them.
    pub unread_files: u64,
    /// The files that have a scan filter.
    pub scan_filter_files: u64,
    /// The size of those filters, which is not counted in `bytes`.
    pub scan_filter_bytes: u64,
    /// One sentence for each thing that needs attention.
    pub warnings: Vec<String>,
}

/// Reports on the default column family. This reads the filter of each file
/// that Bloomline wrote, so keep it off the request path.
pub fn get_report(db: &DB) -> Result<Report> {
    report_on(db, ptr::null_mut())
}

/// Like [`get_report`], for any column family of `db`.
pub fn get_report_cf(db: &DB, column_family: &impl AsColumnFamilyRef) -> Result<Report> {
    report_on(db, column_family.inner())
}

fn report_on(db: &DB, family: *mut rocksdb_column_family_handle_t) -> Result<Report> {
    // SAFETY: Zero is a valid number and a valid raw pointer.
    let mut report: sys::bloomline_rocksdb_report = unsafe { mem::zeroed() };
    // SAFETY: The handles are borrowed for the call, and the sizes are right.
    check_db(db, |db, message| unsafe {
        sys::bloomline_rocksdb_report_init(&mut report, mem::size_of_val(&report));
        sys::bloomline_rocksdb_get_report(db, family, &mut report, message)
    })?;
    // SAFETY: It is a C string that lasts until this thread's next report.
    let warnings = unsafe { CStr::from_ptr(report.warnings) }.to_string_lossy();
    let if_known = |rate: f64| (rate >= 0.0).then_some(rate);
    Ok(Report {
        files: report.files,
        bloomline_files: report.bloomline_files,
        files_without_filter: report.files_without_filter,
        keys: report.keys,
        bytes: report.bytes,
        expected_rate: if_known(report.expected_rate),
        observed_rate: if_known(report.observed_rate),
        files_unfiltered_on_purpose: report.files_unfiltered_on_purpose,
        unread_files: report.unread_files,
        scan_filter_files: report.scan_filter_files,
        scan_filter_bytes: report.scan_filter_bytes,
        warnings: warnings.lines().map(String::from).collect(),
    })
}
