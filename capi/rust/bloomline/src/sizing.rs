use std::fmt;

use crate::{ffi, sys, Result};

/// How a block stores its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Layout {
    /// One cache line per key: the fastest to build and probe.
    Bloom = sys::BLOOMLINE_LAYOUT_BLOOM,
    /// About 30% smaller at the same rate.
    Compact = sys::BLOOMLINE_LAYOUT_COMPACT,
}

impl Layout {
    pub(crate) fn from_code(code: i32) -> Self {
        match code {
            sys::BLOOMLINE_LAYOUT_BLOOM => Self::Bloom,
            sys::BLOOMLINE_LAYOUT_COMPACT => Self::Compact,
            _ => unreachable!("layout {code} has no name in Rust"),
        }
    }
}

/// Where a table lies in an LSM tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum SortedRun {
    /// Above the last sorted run.
    Upper = sys::BLOOMLINE_RUN_UPPER,
    /// In the last sorted run, or in an unknown one.
    Last = sys::BLOOMLINE_RUN_LAST,
}

/// A layout, and how much memory it spends per key. Making one evaluates the
/// rate model, so make it once and copy it.
///
/// ```
/// use bloomline::{Layout, Sizing};
///
/// let bloom = Sizing::for_bits_per_key(Layout::Bloom, 10.0)?;
/// let compact = Sizing::for_rate(Layout::Compact, bloom.rate())?;
/// assert!(compact.bits_per_key() < 7.5);
/// # Ok::<(), bloomline::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Sizing(pub(crate) sys::bloomline_sizing);

impl Sizing {
    /// The lowest rate that `layout` reaches in `bits_per_key`, from 1 to 64.
    pub fn for_bits_per_key(layout: Layout, bits_per_key: f64) -> Result<Self> {
        // SAFETY: A zeroed sizing is valid.
        unsafe {
            ffi::output(|sizing, message| {
                sys::bloomline_sizing_for_bits_per_key(layout as i32, bits_per_key, sizing, message)
            })
        }
        .map(Self)
    }

    /// The least memory in which `layout` reaches `rate`, from 1e-9 to 0.9.
    pub fn for_rate(layout: Layout, rate: f64) -> Result<Self> {
        // SAFETY: A zeroed sizing is valid.
        unsafe {
            ffi::output(|sizing, message| {
                sys::bloomline_sizing_for_rate(layout as i32, rate, sizing, message)
            })
        }
        .map(Self)
    }

    /// The per-level rule. The last run gets the compact layout at this
    /// sizing's rate. Upper runs get it in the memory that the Bloom layout
    /// needs for that rate, which buys a far lower one.
    #[must_use]
    pub fn for_run(&self, run: SortedRun) -> Self {
        // SAFETY: A zeroed sizing is valid.
        let sizing = unsafe {
            ffi::output(|sizing, message| {
                sys::bloomline_sizing_for_run(&self.0, run as i32, sizing, message)
            })
        };
        Self(sizing.expect("only an unknown run is refused"))
    }

    /// The layout of a large filter. A builder for the compact layout writes
    /// the Bloom layout instead where that is smaller.
    pub fn layout(&self) -> Layout {
        // SAFETY: The sizing is valid.
        Layout::from_code(unsafe { sys::bloomline_sizing_layout(&self.0) })
    }

    /// The rate of a large filter.
    pub fn rate(&self) -> f64 {
        // SAFETY: The sizing is valid.
        unsafe { sys::bloomline_sizing_rate(&self.0) }
    }

    /// The memory of a large filter.
    pub fn bits_per_key(&self) -> f64 {
        // SAFETY: The sizing is valid.
        unsafe { sys::bloomline_sizing_bits_per_key(&self.0) }
    }

    /// The size of a block of `keys` keys: exact for the Bloom layout, and a
    /// slightly high estimate for the compact one.
    pub fn estimate_bytes(&self, keys: u64) -> u64 {
        // SAFETY: The sizing is valid.
        unsafe { sys::bloomline_sizing_estimate_bytes(&self.0, keys) }
    }

    /// The most keys whose estimated size is at most `bytes`.
    pub fn estimate_keys(&self, bytes: u64) -> u64 {
        // SAFETY: The sizing is valid.
        unsafe { sys::bloomline_sizing_estimate_keys(&self.0, bytes) }
    }
}

impl Default for Sizing {
    /// The Bloom layout at 10 bits per key.
    fn default() -> Self {
        // SAFETY: A zeroed sizing means the default.
        Self(unsafe { std::mem::zeroed() })
    }
}

impl fmt::Debug for Sizing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Sizing")
            .field("layout", &self.layout())
            .field("rate", &self.rate())
            .field("bits_per_key", &self.bits_per_key())
            .finish()
    }
}
