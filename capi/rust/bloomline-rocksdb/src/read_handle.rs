//! The C handle of read options, the only one that the `rocksdb` crate does not
//! give out. Check this module before Cargo.toml admits a new release.

use std::sync::OnceLock;
use std::{mem, ptr};

use librocksdb_sys::rocksdb_readoptions_t;
use rocksdb::ReadOptions;

use crate::{Error, ErrorKind, Result};

type Handle = *mut rocksdb_readoptions_t;

/// # Safety
/// That word of `options` must exist, and be initialised.
unsafe fn word(options: &ReadOptions, index: usize) -> Handle {
    // SAFETY: The caller's promise.
    unsafe { *ptr::from_ref(options).cast::<Handle>().add(index) }
}

/// Rust does not say where it puts a struct's fields. But two values that were
/// made alike differ only in their handles, and that shows the place.
fn find_index() -> Option<usize> {
    let [a, b] = [(); 2].map(|()| {
        let mut sample = ReadOptions::default();
        sample.set_iterate_lower_bound(Vec::new());
        sample.set_iterate_upper_bound(Vec::new());
        sample.set_timestamp(Vec::new());
        sample.set_iter_start_ts(Vec::new());
        sample
    });
    let words = 0..mem::size_of::<ReadOptions>() / mem::size_of::<Handle>();
    // SAFETY: The other fields are optional vectors, and all have just been set.
    let mut differing = words.filter(|&index| unsafe { word(&a, index) != word(&b, index) });
    differing.next().filter(|_| differing.next().is_none())
}

pub fn of(options: &ReadOptions) -> Result<Handle> {
    static INDEX: OnceLock<Option<usize>> = OnceLock::new();
    let cause = "this release of the rocksdb crate keeps its read options in an unknown way";
    let index = INDEX.get_or_init(find_index);
    let index = index.ok_or_else(|| Error::new(ErrorKind::VersionMismatch, cause))?;
    // SAFETY: That word is the handle.
    Ok(unsafe { word(options, index) })
}
