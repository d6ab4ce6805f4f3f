//! `bloomline_files.h`

use core::ffi::{c_char, c_void};

// The C++ code calls the LZ4 that this crate links.
use lz4_sys as _;

use crate::{bloomline_filter, bloomline_load_options};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct bloomline_save_options {
    pub struct_size: u64,
    pub format: i32,
    pub lz4: i32,
    pub force: i32,
    pub allow_empty: i32,
    pub min_keys: u64,
}

pub type bloomline_change =
    Option<unsafe extern "C" fn(context: *mut c_void, filter: *mut *mut bloomline_filter) -> i32>;

extern "C" {
    pub fn bloomline_save_options_init(options: *mut bloomline_save_options, struct_size: usize);
    pub fn bloomline_filter_save_file(
        filter: *const bloomline_filter,
        path: *const c_char,
        options: *const bloomline_save_options,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_update_file(
        path: *const c_char,
        options: *const bloomline_load_options,
        change: bloomline_change,
        context: *mut c_void,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_open_file(
        path: *const c_char,
        options: *const bloomline_load_options,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_map_file(
        path: *const c_char,
        options: *const bloomline_load_options,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_load_file(
        path: *const c_char,
        options: *const bloomline_load_options,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
}
