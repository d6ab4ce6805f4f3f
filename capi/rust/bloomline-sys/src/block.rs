//! `bloomline/bloomline.h`: filter blocks.

use core::ffi::{c_char, c_uchar, c_void};

pub const BLOOMLINE_OK: i32 = 0;
pub const BLOOMLINE_INVALID_ARGUMENT: i32 = 1;
pub const BLOOMLINE_OUT_OF_MEMORY: i32 = 2;
pub const BLOOMLINE_LIMIT_EXCEEDED: i32 = 3;
pub const BLOOMLINE_BUFFER_TOO_SMALL: i32 = 4;
pub const BLOOMLINE_UNKNOWN_FORMAT: i32 = 5;
pub const BLOOMLINE_CORRUPTION: i32 = 6;
pub const BLOOMLINE_UNSUPPORTED: i32 = 7;
pub const BLOOMLINE_TRANSFORM_MISMATCH: i32 = 8;
pub const BLOOMLINE_IO_ERROR: i32 = 9;
pub const BLOOMLINE_CONFLICT: i32 = 10;

pub const BLOOMLINE_VERSION_MAJOR: i32 = 1;
pub const BLOOMLINE_VERSION_MINOR: i32 = 2;
pub const BLOOMLINE_VERSION_PATCH: i32 = 0;

pub const BLOOMLINE_LAYOUT_BLOOM: i32 = 1;
pub const BLOOMLINE_LAYOUT_COMPACT: i32 = 2;

pub const BLOOMLINE_RUN_UPPER: i32 = 0;
pub const BLOOMLINE_RUN_LAST: i32 = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub union bloomline_sizing {
    pub opaque: [c_uchar; 128],
    pub alignment: u64,
}

#[repr(C)]
pub struct bloomline_builder {
    _unused: [u8; 0],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union bloomline_reader {
    pub opaque: [c_uchar; 256],
    pub alignment: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct bloomline_block_info {
    pub struct_size: u64,
    pub format_version: i32,
    pub layout: i32,
    pub key_count: u64,
    pub size: u64,
    pub expected_rate: f64,
}

extern "C" {
    pub fn bloomline_error_message(code: i32) -> *const c_char;
    pub fn bloomline_version() -> *const c_char;
    pub fn bloomline_format_version() -> i32;
    pub fn bloomline_instruction_set() -> *const c_char;
    pub fn bloomline_hash(key: *const c_void, key_size: usize) -> u64;

    pub fn bloomline_sizing_for_bits_per_key(
        layout: i32,
        bits_per_key: f64,
        sizing: *mut bloomline_sizing,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_allocate_budget(
        keys: *const u64,
        misses: *const f64,
        count: usize,
        bytes: u64,
        min_bits_per_key: f64,
        sizings: *mut bloomline_sizing,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_thin_block(
        block: *const c_void,
        block_size: usize,
        buffer: *mut c_void,
        capacity: usize,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_sizing_for_rate(
        layout: i32,
        rate: f64,
        sizing: *mut bloomline_sizing,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_sizing_for_run(
        target: *const bloomline_sizing,
        run: i32,
        sizing: *mut bloomline_sizing,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_sizing_layout(sizing: *const bloomline_sizing) -> i32;
    pub fn bloomline_sizing_rate(sizing: *const bloomline_sizing) -> f64;
    pub fn bloomline_sizing_bits_per_key(sizing: *const bloomline_sizing) -> f64;
    pub fn bloomline_sizing_estimate_bytes(sizing: *const bloomline_sizing, keys: u64) -> u64;
    pub fn bloomline_sizing_estimate_keys(sizing: *const bloomline_sizing, bytes: u64) -> u64;

    pub fn bloomline_builder_create(
        sizing: *const bloomline_sizing,
        key_transform: u32,
        builder: *mut *mut bloomline_builder,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_builder_destroy(builder: *mut bloomline_builder);
    pub fn bloomline_builder_add(
        builder: *mut bloomline_builder,
        key: *const c_void,
        key_size: usize,
    ) -> i32;
    pub fn bloomline_builder_add_hash(builder: *mut bloomline_builder, hash: u64) -> i32;
    pub fn bloomline_builder_add_batch(
        builder: *mut bloomline_builder,
        keys: *const *const c_char,
        key_sizes: *const usize,
        count: usize,
    ) -> i32;
    pub fn bloomline_builder_add_hash_batch(
        builder: *mut bloomline_builder,
        hashes: *const u64,
        count: usize,
    ) -> i32;
    pub fn bloomline_builder_key_count(builder: *const bloomline_builder) -> u64;
    pub fn bloomline_builder_prepare(
        builder: *mut bloomline_builder,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_builder_finish(
        builder: *mut bloomline_builder,
        buffer: *mut c_void,
        capacity: usize,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_builder_reset(builder: *mut bloomline_builder);

    pub fn bloomline_reader_open(
        block: *const c_void,
        block_size: usize,
        key_transform: u32,
        reader: *mut bloomline_reader,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_reader_may_contain(
        reader: *const bloomline_reader,
        key: *const c_void,
        key_size: usize,
    ) -> bool;
    pub fn bloomline_reader_may_contain_hash(reader: *const bloomline_reader, hash: u64) -> bool;
    pub fn bloomline_reader_may_contain_batch(
        reader: *const bloomline_reader,
        keys: *const *const c_char,
        key_sizes: *const usize,
        count: usize,
        answers: *mut bool,
    ) -> i32;
    pub fn bloomline_reader_may_contain_hash_batch(
        reader: *const bloomline_reader,
        hashes: *const u64,
        count: usize,
        answers: *mut bool,
    ) -> i32;
    pub fn bloomline_block_info_init(info: *mut bloomline_block_info, struct_size: usize);
    pub fn bloomline_reader_get_info(
        reader: *const bloomline_reader,
        info: *mut bloomline_block_info,
        message: *mut *const c_char,
    ) -> i32;
}
