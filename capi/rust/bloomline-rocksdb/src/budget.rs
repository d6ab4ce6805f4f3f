use std::{mem, ptr};

use librocksdb_sys::rocksdb_column_family_handle_t;
use rocksdb::{AsColumnFamilyRef, AsRawPtr, Options, DB};

use crate::error::{c_spec, check, check_db, check_options};
use crate::{sys, BudgetReport, Result};

/// One budget of filter memory, spent where lookups miss. It can serve many
/// column families and databases, and keeps working for them after it is dropped.
#[derive(Debug)]
pub struct Budget(*mut sys::bloomline_rocksdb_budget);

// SAFETY: Every call on a budget is thread-safe.
unsafe impl Send for Budget {}
// SAFETY: As above.
unsafe impl Sync for Budget {}

impl Budget {
    /// `spec` is `bloomline.budget`, or like `bloomline.budget:6`, for average bits per key, or
    /// `bloomline.budget:512MiB`.
    pub fn new(spec: &str) -> Result<Self> {
        let spec = c_spec(spec)?;
        let mut budget = ptr::null_mut();
        // SAFETY: The spec is a C string, and `budget` a place for a pointer.
        check(|message| unsafe {
            sys::bloomline_rocksdb_budget_create(spec.as_ptr(), &mut budget, message)
        })?;
        Ok(Self(budget))
    }

    /// Puts the default column family under the budget. Call it after setting
    /// the table factory, the comparator and the `Env`.
    pub fn apply(&self, options: &mut Options) -> Result<()> {
        // SAFETY: The options are ours alone during the call.
        check_options(options, |options, message| unsafe {
            sys::bloomline_rocksdb_use_budget(self.0, options, message)
        })
    }

    /// The same for the column family `name`. Call it for each.
    pub fn apply_cf(
        &self,
        db_options: &mut Options,
        name: &str,
        family_options: &mut Options,
    ) -> Result<()> {
        let name = c_spec(name)?;
        // SAFETY: Both options are ours alone during the call.
        check_options(db_options, |db, message| unsafe {
            let family = family_options.as_raw_ptr();
            sys::bloomline_rocksdb_use_budget_cf(self.0, db, name.as_ptr(), family, message)
        })
    }

    /// Reports on the whole budget, which `db` must use.
    pub fn report(&self, db: &DB) -> Result<BudgetReport> {
        report_on(self.0, db)
    }

    /// Rewrites the default column family's files whose stored filter is stock,
    /// missing or too thin, up to `max_bytes` of them. Returns the bytes rewritten.
    pub fn rewrite_worst_files(&self, db: &DB, max_bytes: u64) -> Result<u64> {
        self.rewrite(db, &[], max_bytes)
    }

    /// The same for these column families of `db`.
    pub fn rewrite_worst_files_cf(
        &self,
        db: &DB,
        families: &[impl AsColumnFamilyRef],
        max_bytes: u64,
    ) -> Result<u64> {
        let handles: Vec<_> = families.iter().map(AsColumnFamilyRef::inner).collect();
        self.rewrite(db, &handles, max_bytes)
    }

    fn rewrite(
        &self,
        db: &DB,
        families: &[*mut rocksdb_column_family_handle_t],
        max_bytes: u64,
    ) -> Result<u64> {
        let mut bytes = 0;
        // SAFETY: The handles are borrowed for the call.
        check_db(db, |db, message| unsafe {
            sys::bloomline_rocksdb_rewrite_worst_files(
                self.0,
                db,
                families.as_ptr(),
                families.len(),
                max_bytes,
                &mut bytes,
                message,
            )
        })?;
        Ok(bytes)
    }
}

/// Reports on the budget of the default column family, however it was set.
pub fn get_budget_report(db: &DB) -> Result<BudgetReport> {
    report_on(ptr::null(), db)
}

fn report_on(budget: *const sys::bloomline_rocksdb_budget, db: &DB) -> Result<BudgetReport> {
    let mut report = sys::bloomline_rocksdb_budget_report::default();
    // SAFETY: The handles are borrowed for the call, and the size is right.
    check_db(db, |db, message| unsafe {
        sys::bloomline_rocksdb_budget_report_init(&mut report, mem::size_of_val(&report));
        sys::bloomline_rocksdb_get_budget_report(budget, db, &mut report, message)
    })?;
    // SAFETY: This thread has just had it filled.
    Ok(unsafe { BudgetReport::copy_of(&report) })
}

impl Drop for Budget {
    fn drop(&mut self) {
        // SAFETY: The handle is ours, and is not used again.
        unsafe { sys::bloomline_rocksdb_budget_destroy(self.0) }
    }
}
