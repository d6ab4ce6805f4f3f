//! The C handles inside the `rocksdb` crate's types. Before 0.25 it gives out
//! none, and it never gives out that of read options. Cargo.toml admits only the
//! releases whose types have been checked against what this module assumes.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::{mem, ptr};

use librocksdb_sys::{rocksdb_options_t, rocksdb_readoptions_t, rocksdb_t};
use rocksdb::checkpoint::Checkpoint;
use rocksdb::{BlockBasedOptions, Options, ReadOptions, DB};

use crate::{Error, ErrorKind, Result};

/// Rust does not say where it puts a struct's fields. But two values that were
/// made alike differ only in their handles, and that shows the place.
///
/// # Safety
/// Every byte of both values must be initialised.
unsafe fn index_of_handle<T>(a: &T, b: &T) -> Option<usize> {
    // SAFETY: The index is within the value, and the caller's promise holds.
    let word = |value: &T, index| unsafe { *ptr::from_ref(value).cast::<usize>().add(index) };
    let words = 0..mem::size_of::<T>() / mem::size_of::<usize>();
    let mut differing = words.filter(|&index| word(a, index) != word(b, index));
    differing.next().filter(|_| differing.next().is_none())
}

/// # Safety
/// `index` must be what `index_of_handle` gave for `T`.
unsafe fn handle_at<T, Handle>(value: &T, index: Option<usize>) -> Result<*mut Handle> {
    let cause = "this release of the rocksdb crate keeps its handles in an unknown way";
    let index = index.ok_or_else(|| Error::new(ErrorKind::VersionMismatch, cause))?;
    // SAFETY: The caller's promise.
    Ok(unsafe { *ptr::from_ref(value).cast::<*mut Handle>().add(index) })
}

pub fn of_options(options: &Options) -> Result<*mut rocksdb_options_t> {
    static INDEX: OnceLock<Option<usize>> = OnceLock::new();
    let index = INDEX.get_or_init(|| {
        let mut sample = Options::default();
        sample.set_block_based_table_factory(&BlockBasedOptions::default());
        // SAFETY: The fields are optional pointers. The one option of an option,
        // which would be half uninitialised as `None`, has just been set.
        unsafe { index_of_handle(&sample, &sample.clone()) }
    });
    // SAFETY: The index is that of this type.
    unsafe { handle_at(options, *index) }
}

pub fn of_read_options(options: &ReadOptions) -> Result<*mut rocksdb_readoptions_t> {
    // 0.22 has neither these methods nor their fields. Later releases' own
    // methods take precedence over a trait's.
    #[allow(dead_code)]
    trait Timestamps {
        fn set_timestamp(&mut self, _: Vec<u8>) {}
        fn set_iter_start_ts(&mut self, _: Vec<u8>) {}
    }
    impl Timestamps for ReadOptions {}

    static INDEX: OnceLock<Option<usize>> = OnceLock::new();
    let index = INDEX.get_or_init(|| {
        let [a, b] = [(); 2].map(|()| {
            let mut sample = ReadOptions::default();
            sample.set_iterate_lower_bound(Vec::new());
            sample.set_iterate_upper_bound(Vec::new());
            sample.set_timestamp(Vec::new());
            sample.set_iter_start_ts(Vec::new());
            sample
        });
        // SAFETY: The fields are optional vectors, and all have just been set.
        unsafe { index_of_handle(&a, &b) }
    });
    // SAFETY: The index is that of this type.
    unsafe { handle_at(options, *index) }
}

/// Runs `call` with a handle that is good for Bloomline's C calls only.
pub fn with_db<T>(db: &DB, call: impl FnOnce(*mut rocksdb_t) -> Result<T>) -> Result<T> {
    /// RocksDB's `CheckpointImpl`.
    #[repr(C)]
    struct CheckpointObject {
        virtual_table: *const c_void,
        db: *mut c_void,
    }
    const _: () = assert!(mem::size_of::<Checkpoint>() == mem::size_of::<usize>());

    // Making this object writes nothing: it only remembers the database.
    let checkpoint =
        Checkpoint::new(db).map_err(|error| Error::new(ErrorKind::EngineError, error))?;
    // SAFETY: Its only field is a C handle, which starts with the object's address.
    let mut cpp_db = unsafe {
        let handle: *const *const CheckpointObject = mem::transmute_copy(&checkpoint);
        (**handle).db
    };
    // Likewise, a database's handle starts with the address of the C++ object.
    call(ptr::from_mut(&mut cpp_db).cast())
}
