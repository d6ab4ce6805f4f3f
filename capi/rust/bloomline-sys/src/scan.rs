//! `bloomline/bloomline.h`: scan filters.

use core::ffi::{c_char, c_uchar, c_void};

#[repr(C)]
pub struct bloomline_scan_builder {
    _unused: [u8; 0],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union bloomline_scan_reader {
    pub opaque: [c_uchar; 256],
    pub alignment: u64,
}

extern "C" {
    pub fn bloomline_scan_builder_create(
        rule: *const c_char,
        builder: *mut *mut bloomline_scan_builder,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_scan_builder_destroy(builder: *mut bloomline_scan_builder);
    pub fn bloomline_scan_builder_add(
        builder: *mut bloomline_scan_builder,
        key: *const c_void,
        key_size: usize,
    ) -> i32;
    pub fn bloomline_scan_builder_prepare(
        builder: *mut bloomline_scan_builder,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_scan_builder_finish(
        builder: *mut bloomline_scan_builder,
        buffer: *mut c_void,
        capacity: usize,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;

    pub fn bloomline_scan_reader_open(
        filter: *const c_void,
        filter_size: usize,
        reader: *mut bloomline_scan_reader,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_scan_reader_may_contain_prefix(
        reader: *const bloomline_scan_reader,
        prefix: *const c_void,
        prefix_size: usize,
    ) -> bool;
    pub fn bloomline_scan_reader_may_contain_range(
        reader: *const bloomline_scan_reader,
        low: *const c_void,
        low_size: usize,
        high: *const c_void,
        high_size: usize,
    ) -> bool;
}
