//! The declarations of `bloomline_rocksdb.h`, which documents them.

#![allow(dead_code, non_camel_case_types)]

use std::ffi::c_char;

use librocksdb_sys::{
    rocksdb_column_family_handle_t, rocksdb_iterator_t, rocksdb_options_t, rocksdb_readoptions_t,
    rocksdb_t, rocksdb_transaction_t,
};

pub const BLOOMLINE_ROCKSDB_VERSION_MISMATCH: i32 = 100;
pub const BLOOMLINE_ROCKSDB_NOT_IN_FORCE: i32 = 101;
pub const BLOOMLINE_ROCKSDB_ENGINE_ERROR: i32 = 102;

#[repr(C)]
pub struct bloomline_rocksdb_report {
    pub struct_size: u64,
    pub files: u64,
    pub bloomline_files: u64,
    pub files_without_filter: u64,
    pub keys: u64,
    pub bytes: u64,
    pub expected_rate: f64,
    pub observed_rate: f64,
    pub files_unfiltered_on_purpose: u64,
    pub unread_files: u64,
    pub warnings: *const c_char,
    pub scan_filter_files: u64,
    pub scan_filter_bytes: u64,
}

#[repr(C)]
pub struct bloomline_rocksdb_budget {
    _unused: [u8; 0],
}

#[repr(C)]
pub struct bloomline_rocksdb_budget_level {
    pub database: *const c_char,
    pub column_family: *const c_char,
    pub level: i32,
    pub files: u64,
    pub keys: u64,
    pub bits_per_key: f64,
    pub right_bits_per_key: f64,
    pub misses: f64,
    pub wasted_reads: f64,
}

#[repr(C)]
pub struct bloomline_rocksdb_budget_file {
    pub database: *const c_char,
    pub column_family: *const c_char,
    pub level: i32,
    pub file_number: u64,
    pub bits_per_key: f64,
    pub right_bits_per_key: f64,
}

#[repr(C)]
pub struct bloomline_rocksdb_budget_report {
    pub struct_size: u64,
    pub budget_bytes: u64,
    pub used_bytes: u64,
    pub earlier_bytes: u64,
    pub lookups: u64,
    pub levels: *const *const bloomline_rocksdb_budget_level,
    pub level_count: usize,
    pub worst_files: *const *const bloomline_rocksdb_budget_file,
    pub worst_file_count: usize,
    pub warnings: *const c_char,
}

extern "C" {
    pub fn bloomline_rocksdb_budget_create(
        spec: *const c_char,
        budget: *mut *mut bloomline_rocksdb_budget,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_budget_destroy(budget: *mut bloomline_rocksdb_budget);
    pub fn bloomline_rocksdb_use_budget(
        budget: *const bloomline_rocksdb_budget,
        options: *mut rocksdb_options_t,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_use_budget_cf(
        budget: *const bloomline_rocksdb_budget,
        db_options: *mut rocksdb_options_t,
        name: *const c_char,
        family_options: *mut rocksdb_options_t,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_budget_report_init(
        report: *mut bloomline_rocksdb_budget_report,
        struct_size: usize,
    );
    pub fn bloomline_rocksdb_get_budget_report(
        budget: *const bloomline_rocksdb_budget,
        db: *mut rocksdb_t,
        report: *mut bloomline_rocksdb_budget_report,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_rewrite_worst_files(
        budget: *const bloomline_rocksdb_budget,
        db: *mut rocksdb_t,
        families: *const *mut rocksdb_column_family_handle_t,
        family_count: usize,
        max_bytes: u64,
        rewritten_bytes: *mut u64,
        message: *mut *const c_char,
    ) -> i32;

    pub fn bloomline_rocksdb_use_scan_filter(
        options: *mut rocksdb_options_t,
        rule: *const c_char,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_create_range_iterator(
        db: *mut rocksdb_t,
        options: *const rocksdb_readoptions_t,
        column_family: *mut rocksdb_column_family_handle_t,
        low: *const c_char,
        low_size: usize,
        high: *const c_char,
        high_size: usize,
        transaction: *mut rocksdb_transaction_t,
        iterator: *mut *mut rocksdb_iterator_t,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_create_prefix_iterator(
        db: *mut rocksdb_t,
        options: *const rocksdb_readoptions_t,
        column_family: *mut rocksdb_column_family_handle_t,
        prefix: *const c_char,
        prefix_size: usize,
        transaction: *mut rocksdb_transaction_t,
        iterator: *mut *mut rocksdb_iterator_t,
        message: *mut *const c_char,
    ) -> i32;

    pub fn bloomline_rocksdb_use_filter(
        options: *mut rocksdb_options_t,
        spec: *const c_char,
        block_cache_bytes: usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_register(message: *mut *const c_char) -> i32;
    pub fn bloomline_rocksdb_verify_options_spec(
        options: *const rocksdb_options_t,
        spec: *const c_char,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_verify_db_spec(
        db: *mut rocksdb_t,
        column_family: *mut rocksdb_column_family_handle_t,
        spec: *const c_char,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_verify_options(
        options: *const rocksdb_options_t,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_verify_db(
        db: *mut rocksdb_t,
        column_family: *mut rocksdb_column_family_handle_t,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_rocksdb_report_init(report: *mut bloomline_rocksdb_report, struct_size: usize);
    pub fn bloomline_rocksdb_get_report(
        db: *mut rocksdb_t,
        column_family: *mut rocksdb_column_family_handle_t,
        report: *mut bloomline_rocksdb_report,
        message: *mut *const c_char,
    ) -> i32;
}
