//! The conventions of the C API.

use std::ffi::{c_char, c_void, CStr};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::sync::Arc;

use crate::{sys, Error, Result};

/// # Safety
/// `text` must be a C string that lives as long as the process.
pub unsafe fn static_str(text: *const c_char) -> &'static str {
    // SAFETY: The caller's promise.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str().expect("the text is ASCII")
}

/// Runs a C call that returns a code and stores a static message.
pub fn check(call: impl FnOnce(*mut *const c_char) -> i32) -> Result<()> {
    let mut message = c"".as_ptr();
    match call(&mut message) {
        sys::BLOOMLINE_OK => Ok(()),
        code => {
            // SAFETY: Every such call stores a static C string.
            let message = unsafe { CStr::from_ptr(message) };
            // The system's messages come in the locale's encoding.
            Err(Error::new(code, message.to_string_lossy()))
        }
    }
}

/// Like [`check`], for a call that writes a `T` when it succeeds.
///
/// # Safety
/// `T` must be valid when zeroed, as the C API's types are.
pub unsafe fn output<T>(call: impl FnOnce(*mut T, *mut *const c_char) -> i32) -> Result<T> {
    let mut value = MaybeUninit::zeroed();
    check(|message| call(value.as_mut_ptr(), message))?;
    // SAFETY: The caller's promise.
    Ok(unsafe { value.assume_init() })
}

/// Returns the bytes that `write` puts in a buffer of `capacity` bytes.
/// `write` has the last four parameters of `bloomline_builder_finish`.
pub fn bytes(
    capacity: usize,
    write: impl FnOnce(*mut c_void, usize, *mut usize, *mut *const c_char) -> i32,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(capacity)
        .map_err(|_| Error::new(sys::BLOOMLINE_OUT_OF_MEMORY, "out of memory for the output"))?;
    bytes.resize(capacity, 0);
    let mut size = 0;
    check(|message| write(bytes.as_mut_ptr().cast(), capacity, &mut size, message))?;
    bytes.truncate(size);
    Ok(bytes)
}

/// Keeps bytes in place and unchanged, until its last clone is dropped.
pub type Owner = Arc<dyn Send + Sync + RefUnwindSafe>;

/// Returns the owner of `bytes`, with their address and size.
pub fn keep(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> (Owner, *const c_void, usize) {
    // The value never moves again, and is not touched until it is dropped. So
    // the bytes that it lends here stay valid, and no panic can affect it.
    let owner = Arc::new(AssertUnwindSafe(bytes));
    let bytes = owner.0.as_ref();
    let (address, size) = (bytes.as_ptr().cast(), bytes.len());
    (owner, address, size)
}

/// Keys per C call: enough to overlap cache misses, few enough for the stack.
const STRETCH: usize = 128;

/// Calls `visit(pointers, sizes, range)` for each stretch of `keys`, in order.
/// Both arrays hold `range.len()` elements.
#[inline]
pub fn visit_keys(
    keys: &[impl AsRef<[u8]>],
    mut visit: impl FnMut(*const *const c_char, *const usize, Range<usize>),
) {
    let mut pointers = [MaybeUninit::<*const c_char>::uninit(); STRETCH];
    let mut sizes = [MaybeUninit::<usize>::uninit(); STRETCH];
    let mut first = 0;
    for stretch in keys.chunks(STRETCH) {
        for ((key, pointer), size) in stretch.iter().zip(&mut pointers).zip(&mut sizes) {
            let key = key.as_ref();
            pointer.write(key.as_ptr().cast());
            size.write(key.len());
        }
        let end = first + stretch.len();
        visit(pointers.as_ptr().cast(), sizes.as_ptr().cast(), first..end);
        first = end;
    }
}

#[track_caller]
#[inline]
pub fn assert_one_answer_each<T>(inputs: &[T], answers: &[bool]) {
    assert_eq!(inputs.len(), answers.len(), "each key needs one answer");
}
