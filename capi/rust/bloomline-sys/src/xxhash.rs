//! The hash for the C++ code, as `xxhash/xxhash.h` declares it.

use core::{mem, slice};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, Xxh3};

// The room that the header gives a state.
const _: () = assert!(mem::size_of::<Xxh3>() <= 1024 && mem::align_of::<Xxh3>() <= 64);

/// # Safety
/// `start` must point to `size` bytes, but may be null if there are none.
unsafe fn bytes<'a>(start: *const u8, size: usize) -> &'a [u8] {
    if size == 0 {
        return &[];
    }
    // SAFETY: The caller's promise.
    unsafe { slice::from_raw_parts(start, size) }
}

#[no_mangle]
unsafe extern "C" fn bloomline_sys_xxh3(start: *const u8, size: usize) -> u64 {
    // SAFETY: xxHash asks the same of its callers.
    xxh3_64(unsafe { bytes(start, size) })
}

#[no_mangle]
unsafe extern "C" fn bloomline_sys_xxh3_with_seed(start: *const u8, size: usize, seed: u64) -> u64 {
    // SAFETY: As above.
    xxh3_64_with_seed(unsafe { bytes(start, size) }, seed)
}

#[no_mangle]
extern "C" fn bloomline_sys_xxh3_reset(state: &mut mem::MaybeUninit<Xxh3>) {
    state.write(Xxh3::new());
}

#[no_mangle]
unsafe extern "C" fn bloomline_sys_xxh3_update(state: &mut Xxh3, start: *const u8, size: usize) {
    // SAFETY: As above.
    state.update(unsafe { bytes(start, size) });
}

#[no_mangle]
extern "C" fn bloomline_sys_xxh3_digest(state: &Xxh3) -> u64 {
    state.digest()
}
