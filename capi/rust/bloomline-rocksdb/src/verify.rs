use std::ptr;

use librocksdb_sys::rocksdb_column_family_handle_t;
use rocksdb::{AsColumnFamilyRef, Options, DB};

use crate::error::{c_spec, check_db, check_options};
use crate::{sys, Result};

/// Succeeds if `options` holds the policy with exactly this `spec`.
pub fn verify_options_spec(options: &Options, spec: &str) -> Result<()> {
    let spec = c_spec(spec)?;
    // SAFETY: The options are borrowed for the call, and only read.
    check_options(options, |options, message| unsafe {
        sys::bloomline_rocksdb_verify_options_spec(options, spec.as_ptr(), message)
    })
}

/// Succeeds if the default column family writes its files under exactly this
/// `spec`.
pub fn verify_db_spec(db: &DB, spec: &str) -> Result<()> {
    verify_family_spec(db, ptr::null_mut(), spec)
}

/// Like [`verify_db_spec`], for any column family of `db`.
pub fn verify_db_spec_cf(
    db: &DB,
    column_family: &impl AsColumnFamilyRef,
    spec: &str,
) -> Result<()> {
    verify_family_spec(db, column_family.inner(), spec)
}

fn verify_family_spec(
    db: &DB,
    family: *mut rocksdb_column_family_handle_t,
    spec: &str,
) -> Result<()> {
    let spec = c_spec(spec)?;
    // SAFETY: The handles are borrowed for the call.
    check_db(db, |db, message| unsafe {
        sys::bloomline_rocksdb_verify_db_spec(db, family, spec.as_ptr(), message)
    })
}

/// Succeeds if `options` holds any Bloomline policy.
pub fn verify_options(options: &Options) -> Result<()> {
    // SAFETY: The options are borrowed for the call, and only read.
    check_options(options, |options, message| unsafe {
        sys::bloomline_rocksdb_verify_options(options, message)
    })
}

/// Succeeds if the default column family writes its files under any Bloomline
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
    check_db(db, |db, message| unsafe {
        sys::bloomline_rocksdb_verify_db(db, family, message)
    })
}
