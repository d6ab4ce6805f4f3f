//! `bloomline/bloomline.h`: the filters that change.

use core::ffi::{c_char, c_void};

pub const BLOOMLINE_KIND_BLOCKED: i32 = 1;
pub const BLOOMLINE_KIND_CONCURRENT: i32 = 2;
pub const BLOOMLINE_KIND_CLASSIC: i32 = 3;
pub const BLOOMLINE_KIND_COUNTING: i32 = 4;
pub const BLOOMLINE_KIND_SCALABLE: i32 = 5;
pub const BLOOMLINE_KIND_FROZEN: i32 = 6;

pub const BLOOMLINE_FORMAT_CONTAINER: i32 = 0;
pub const BLOOMLINE_FORMAT_GUAVA: i32 = 1;

#[repr(C)]
pub struct bloomline_filter {
    _unused: [u8; 0],
}

#[repr(C)]
pub struct bloomline_filter_holder {
    _unused: [u8; 0],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct bloomline_filter_options {
    pub struct_size: u64,
    pub kind: i32,
    pub reserved: i32,
    pub capacity: u64,
    pub rate: f64,
    pub max_bytes: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct bloomline_filter_stats {
    pub struct_size: u64,
    pub kind: i32,
    pub layout: i32,
    pub probes: u32,
    pub stages: u32,
    pub bytes: u64,
    pub capacity: u64,
    pub target_rate: f64,
    pub fill: f64,
    pub estimated_keys: u64,
    pub rate: f64,
    pub saturated: i32,
    pub reserved: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct bloomline_load_options {
    pub struct_size: u64,
    pub format: i32,
    pub skip_checksum: i32,
    pub max_bytes: u64,
}

pub type bloomline_sink =
    Option<unsafe extern "C" fn(context: *mut c_void, bytes: *const c_void, size: usize) -> i32>;
pub type bloomline_source =
    Option<unsafe extern "C" fn(context: *mut c_void, buffer: *mut c_void, size: usize) -> i32>;
pub type bloomline_release = Option<unsafe extern "C" fn(context: *mut c_void)>;

extern "C" {
    pub fn bloomline_filter_options_init(
        options: *mut bloomline_filter_options,
        struct_size: usize,
    );
    pub fn bloomline_filter_create(
        options: *const bloomline_filter_options,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_destroy(filter: *mut bloomline_filter);

    pub fn bloomline_filter_add(
        filter: *mut bloomline_filter,
        key: *const c_void,
        key_size: usize,
        was_new: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_add_hash(
        filter: *mut bloomline_filter,
        hash: u64,
        was_new: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_add_batch(
        filter: *mut bloomline_filter,
        keys: *const *const c_char,
        key_sizes: *const usize,
        count: usize,
        was_new: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_add_hash_batch(
        filter: *mut bloomline_filter,
        hashes: *const u64,
        count: usize,
        was_new: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_remove(
        filter: *mut bloomline_filter,
        key: *const c_void,
        key_size: usize,
        was_present: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_remove_hash(
        filter: *mut bloomline_filter,
        hash: u64,
        was_present: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_may_contain(
        filter: *const bloomline_filter,
        key: *const c_void,
        key_size: usize,
    ) -> bool;
    pub fn bloomline_filter_may_contain_hash(filter: *const bloomline_filter, hash: u64) -> bool;
    pub fn bloomline_filter_may_contain_batch(
        filter: *const bloomline_filter,
        keys: *const *const c_char,
        key_sizes: *const usize,
        count: usize,
        answers: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_may_contain_hash_batch(
        filter: *const bloomline_filter,
        hashes: *const u64,
        count: usize,
        answers: *mut bool,
    ) -> i32;
    pub fn bloomline_filter_merge(
        filter: *mut bloomline_filter,
        other: *const bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;

    pub fn bloomline_filter_kind(filter: *const bloomline_filter) -> i32;
    pub fn bloomline_filter_read_only(filter: *const bloomline_filter) -> bool;
    pub fn bloomline_filter_stats_init(stats: *mut bloomline_filter_stats, struct_size: usize);
    pub fn bloomline_filter_get_stats(
        filter: *const bloomline_filter,
        stats: *mut bloomline_filter_stats,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_plan(
        options: *const bloomline_filter_options,
        stats: *mut bloomline_filter_stats,
        message: *mut *const c_char,
    ) -> i32;

    pub fn bloomline_filter_freeze(
        filter: *const bloomline_filter,
        buffer: *mut c_void,
        capacity: usize,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_save(
        filter: *const bloomline_filter,
        format: i32,
        buffer: *mut c_void,
        capacity: usize,
        size: *mut usize,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_save_to(
        filter: *const bloomline_filter,
        format: i32,
        sink: bloomline_sink,
        context: *mut c_void,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_load_options_init(options: *mut bloomline_load_options, struct_size: usize);
    pub fn bloomline_filter_load(
        bytes: *const c_void,
        size: usize,
        options: *const bloomline_load_options,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_load_from(
        source: bloomline_source,
        context: *mut c_void,
        size: u64,
        options: *const bloomline_load_options,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_open(
        bytes: *const c_void,
        size: usize,
        options: *const bloomline_load_options,
        release: bloomline_release,
        context: *mut c_void,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_open_block(
        block: *const c_void,
        block_size: usize,
        release: bloomline_release,
        context: *mut c_void,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;

    pub fn bloomline_filter_holder_create(
        holder: *mut *mut bloomline_filter_holder,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_holder_destroy(holder: *mut bloomline_filter_holder);
    pub fn bloomline_filter_holder_get(
        holder: *const bloomline_filter_holder,
        filter: *mut *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
    pub fn bloomline_filter_holder_swap(
        holder: *mut bloomline_filter_holder,
        filter: *mut bloomline_filter,
        message: *mut *const c_char,
    ) -> i32;
}
