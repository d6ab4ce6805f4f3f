//! The plain values that go into and come out of a filter.

use std::ffi::c_char;
use std::mem;

use crate::{ffi, sys, Layout, Result};

const DEFAULT_MAX_BYTES: u64 = 4 << 30;

/// How a filter stores its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum FilterKind {
    /// One cache line per key: the fastest.
    Blocked = sys::BLOOMLINE_KIND_BLOCKED,
    /// The same bits, for a [`ConcurrentFilter`](crate::ConcurrentFilter).
    Concurrent = sys::BLOOMLINE_KIND_CONCURRENT,
    /// The textbook filter, bit for bit as Guava builds it.
    Classic = sys::BLOOMLINE_KIND_CLASSIC,
    /// Can remove keys, in four times the memory.
    Counting = sys::BLOOMLINE_KIND_COUNTING,
    /// Grows past its capacity and stays under its rate.
    Scalable = sys::BLOOMLINE_KIND_SCALABLE,
    /// A read-only block: see [`Filter::open_block`](crate::Filter::open_block).
    Frozen = sys::BLOOMLINE_KIND_FROZEN,
}

impl FilterKind {
    pub(super) fn from_code(code: i32) -> Self {
        match code {
            sys::BLOOMLINE_KIND_BLOCKED => Self::Blocked,
            sys::BLOOMLINE_KIND_CONCURRENT => Self::Concurrent,
            sys::BLOOMLINE_KIND_CLASSIC => Self::Classic,
            sys::BLOOMLINE_KIND_COUNTING => Self::Counting,
            sys::BLOOMLINE_KIND_SCALABLE => Self::Scalable,
            sys::BLOOMLINE_KIND_FROZEN => Self::Frozen,
            _ => unreachable!("kind {code} has no name in Rust"),
        }
    }
}

/// The form of a saved filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum FilterFormat {
    /// Versioned and checksummed, for every kind.
    #[default]
    Container = sys::BLOOMLINE_FORMAT_CONTAINER,
    /// That of Guava's `BloomFilter.writeTo()`, for a classic filter. It has no
    /// checksum.
    Guava = sys::BLOOMLINE_FORMAT_GUAVA,
}

/// What filter to make.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilterOptions {
    /// Any kind but frozen.
    pub kind: FilterKind,
    /// The distinct keys up to which `rate` holds. Scalable starts with this.
    /// Zero counts as one.
    pub capacity: u64,
    /// From 1e-9 to 0.9. Classic ends at 0.5, and scalable begins at 1e-6.
    pub rate: f64,
    /// A larger filter is refused, and a scalable one stops growing here.
    pub max_bytes: u64,
}

impl FilterOptions {
    /// Sets `max_bytes` to 4 GiB.
    pub const fn new(kind: FilterKind, capacity: u64, rate: f64) -> Self {
        Self {
            kind,
            capacity,
            rate,
            max_bytes: DEFAULT_MAX_BYTES,
        }
    }

    // C takes zero for "the default", where Rust's caller means zero.
    pub(super) fn to_c(&self) -> sys::bloomline_filter_options {
        let mut options = sys::bloomline_filter_options::default();
        options.struct_size = mem::size_of_val(&options) as u64;
        options.kind = self.kind as i32;
        options.capacity = self.capacity;
        options.rate = if self.rate == 0.0 { -1.0 } else { self.rate };
        options.max_bytes = self.max_bytes.max(1);
        options
    }
}

/// How to read a saved filter. Start from the default, and set fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// By default, the container.
    pub format: FilterFormat,
    /// As in [`FilterOptions`]. It is checked before any memory is set aside.
    pub max_bytes: u64,
    /// Saves a pass over the bytes, but damage can then lose keys unnoticed.
    /// The header is checked in either case.
    pub skip_checksum: bool,
}

impl LoadOptions {
    pub(super) fn to_c(&self) -> sys::bloomline_load_options {
        let mut options = sys::bloomline_load_options::default();
        options.struct_size = mem::size_of_val(&options) as u64;
        options.format = self.format as i32;
        options.skip_checksum = self.skip_checksum.into();
        options.max_bytes = self.max_bytes.max(1);
        options
    }
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            format: FilterFormat::Container,
            max_bytes: DEFAULT_MAX_BYTES,
            skip_checksum: false,
        }
    }
}

/// The size and state of a filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilterStats {
    /// The filter's kind.
    pub kind: FilterKind,
    /// Of a frozen filter; otherwise ignore it.
    pub layout: Layout,
    /// Bits tested for a key, in the last stage.
    pub probes: u32,
    /// Only a scalable filter has more than one.
    pub stages: u32,
    /// Memory, without a small fixed overhead.
    pub bytes: u64,
    /// Of all stages.
    pub capacity: u64,
    /// The rate that the filter was made for.
    pub target_rate: f64,
    /// The share of bits or counters that are set.
    pub fill: f64,
    /// Distinct ones.
    pub estimated_keys: u64,
    /// The present false-positive rate.
    pub rate: f64,
    /// It holds a tenth more than its capacity, and `rate` is above the target.
    /// No key is lost, but it is time to build a larger filter.
    pub saturated: bool,
}

impl FilterStats {
    pub(super) fn filled_by(
        call: impl FnOnce(*mut sys::bloomline_filter_stats, *mut *const c_char) -> i32,
    ) -> Result<Self> {
        let mut stats = sys::bloomline_filter_stats::default();
        stats.struct_size = mem::size_of_val(&stats) as u64;
        ffi::check(|message| call(&mut stats, message))?;
        Ok(Self {
            kind: FilterKind::from_code(stats.kind),
            layout: Layout::from_code(stats.layout),
            probes: stats.probes,
            stages: stats.stages,
            bytes: stats.bytes,
            capacity: stats.capacity,
            target_rate: stats.target_rate,
            fill: stats.fill,
            estimated_keys: stats.estimated_keys,
            rate: stats.rate,
            saturated: stats.saturated != 0,
        })
    }
}
