//! Adding, removing and probing a filter's keys.

use std::ptr;

use crate::{ffi, sys, Error, Filter, Result};

const NEEDS_KEYS: &str = "a classic filter takes keys, not hashes";
pub(super) const READ_ONLY: &str = "the filter is read-only: it is frozen, or borrows its bytes";

impl Filter {
    /// Adds a key, and returns true if it would have been answered "absent". So
    /// a new key gives false at the false-positive rate.
    ///
    /// It fails only if the filter is read-only. A scalable filter that cannot
    /// grow still takes the key, and in time reports itself saturated.
    #[inline]
    pub fn add(&mut self, key: impl AsRef<[u8]>) -> Result<bool> {
        // SAFETY: The filter is ours alone.
        unsafe { self.add_shared(key.as_ref()) }
    }

    /// Adds a key by its [`hash`](crate::hash). A classic filter has a hash of
    /// its own, and refuses.
    #[inline]
    pub fn add_hash(&mut self, hash: u64) -> Result<bool> {
        // SAFETY: The filter is ours alone.
        unsafe { self.add_hash_shared(hash) }
    }

    /// The same as single adds in order, with their cache misses overlapped.
    ///
    /// # Panics
    /// If the slices differ in length.
    #[track_caller]
    pub fn add_batch(
        &mut self,
        keys: &[impl AsRef<[u8]>],
        was_new: Option<&mut [bool]>,
    ) -> Result<()> {
        // SAFETY: The filter is ours alone.
        unsafe { self.add_batch_shared(keys, was_new) }
    }

    /// Like [`add_batch`](Self::add_batch), for hashes.
    #[track_caller]
    pub fn add_hash_batch(&mut self, hashes: &[u64], was_new: Option<&mut [bool]>) -> Result<()> {
        // SAFETY: The filter is ours alone.
        unsafe { self.add_hash_batch_shared(hashes, was_new) }
    }

    /// For a counting filter. Undoes one add of the key, or returns false if the
    /// key is answered "absent".
    ///
    /// **Remove only keys that you added.** Removing a false positive takes
    /// other keys' counts, and can lose those keys.
    pub fn remove(&mut self, key: impl AsRef<[u8]>) -> Result<bool> {
        self.remove_hash(crate::hash(key))
    }

    /// Removes a key by its [`hash`](crate::hash).
    pub fn remove_hash(&mut self, hash: u64) -> Result<bool> {
        let mut was_present = false;
        // SAFETY: The filter is ours alone.
        let code =
            unsafe { sys::bloomline_filter_remove_hash(self.handle, hash, &mut was_present) };
        self.check_change(code, "only a counting filter can remove keys")?;
        Ok(was_present)
    }

    /// Adds all keys of `other`, which must have been made with the same kind,
    /// capacity and rate. Blocked and concurrent mix; scalable does not merge.
    pub fn merge(&mut self, other: &Filter) -> Result<()> {
        // SAFETY: The filter is ours alone, and the other is live.
        ffi::check(|message| unsafe {
            sys::bloomline_filter_merge(self.handle, other.handle, message)
        })
    }

    /// Answers "absent" (false) or "maybe" (true).
    #[inline]
    #[must_use]
    pub fn may_contain(&self, key: impl AsRef<[u8]>) -> bool {
        let key = key.as_ref();
        // SAFETY: The filter is live. The pointer and length are a slice's.
        unsafe { sys::bloomline_filter_may_contain(self.handle, key.as_ptr().cast(), key.len()) }
    }

    /// Probes for a key by its [`hash`](crate::hash). A classic filter answers
    /// "maybe" for every hash.
    #[inline]
    #[must_use]
    pub fn may_contain_hash(&self, hash: u64) -> bool {
        // SAFETY: The filter is live.
        unsafe { sys::bloomline_filter_may_contain_hash(self.handle, hash) }
    }

    /// Probes for many keys, and overlaps their cache misses.
    ///
    /// # Panics
    /// If the slices differ in length.
    #[track_caller]
    pub fn may_contain_batch(&self, keys: &[impl AsRef<[u8]>], answers: &mut [bool]) {
        ffi::assert_one_answer_each(keys, answers);
        ffi::visit_keys(keys, |keys, sizes, range| {
            let (count, answers) = (range.len(), answers[range].as_mut_ptr());
            // SAFETY: The filter is live, and each array has `count` elements.
            unsafe {
                sys::bloomline_filter_may_contain_batch(self.handle, keys, sizes, count, answers)
            };
        });
    }

    /// Like [`may_contain_batch`](Self::may_contain_batch), for hashes.
    #[track_caller]
    pub fn may_contain_hash_batch(&self, hashes: &[u64], answers: &mut [bool]) {
        ffi::assert_one_answer_each(hashes, answers);
        let (count, hashes, answers) = (hashes.len(), hashes.as_ptr(), answers.as_mut_ptr());
        // SAFETY: The filter is live, and each array has `count` elements.
        unsafe {
            sys::bloomline_filter_may_contain_hash_batch(self.handle, hashes, count, answers)
        };
    }
}

// To call these, have the filter to yourself or know that its kind is concurrent.
impl Filter {
    #[inline]
    pub(super) unsafe fn add_shared(&self, key: &[u8]) -> Result<bool> {
        let (size, key, mut was_new) = (key.len(), key.as_ptr().cast(), false);
        // SAFETY: The caller's promise. The pointer and length are a slice's.
        let code = unsafe { sys::bloomline_filter_add(self.handle, key, size, &mut was_new) };
        self.check_change(code, NEEDS_KEYS).map(|()| was_new)
    }

    #[inline]
    pub(super) unsafe fn add_hash_shared(&self, hash: u64) -> Result<bool> {
        let mut was_new = false;
        // SAFETY: The caller's promise.
        let code = unsafe { sys::bloomline_filter_add_hash(self.handle, hash, &mut was_new) };
        self.check_change(code, NEEDS_KEYS).map(|()| was_new)
    }

    #[track_caller]
    pub(super) unsafe fn add_batch_shared(
        &self,
        keys: &[impl AsRef<[u8]>],
        mut was_new: Option<&mut [bool]>,
    ) -> Result<()> {
        if let Some(answers) = &was_new {
            ffi::assert_one_answer_each(keys, answers);
        }
        // Only a read-only filter refuses keys, so all stretches give one code.
        let mut code = sys::BLOOMLINE_OK;
        ffi::visit_keys(keys, |keys, sizes, range| {
            let count = range.len();
            let was_new = was_new
                .as_mut()
                .map_or(ptr::null_mut(), |all| all[range].as_mut_ptr());
            // SAFETY: The caller's promise, and each array has `count` elements.
            code = unsafe {
                sys::bloomline_filter_add_batch(self.handle, keys, sizes, count, was_new)
            };
        });
        self.check_change(code, NEEDS_KEYS)
    }

    #[track_caller]
    pub(super) unsafe fn add_hash_batch_shared(
        &self,
        hashes: &[u64],
        was_new: Option<&mut [bool]>,
    ) -> Result<()> {
        if let Some(answers) = &was_new {
            ffi::assert_one_answer_each(hashes, answers);
        }
        let (count, hashes) = (hashes.len(), hashes.as_ptr());
        let was_new = was_new.map_or(ptr::null_mut(), <[bool]>::as_mut_ptr);
        // SAFETY: The caller's promise, and each array has `count` elements.
        let code =
            unsafe { sys::bloomline_filter_add_hash_batch(self.handle, hashes, count, was_new) };
        self.check_change(code, NEEDS_KEYS)
    }

    /// These C calls give no message, but can fail in only two ways.
    #[inline]
    fn check_change(&self, code: i32, wrong_kind: &'static str) -> Result<()> {
        match code {
            sys::BLOOMLINE_OK => Ok(()),
            _ if self.read_only() => Err(Error::new(code, READ_ONLY)),
            _ => Err(Error::new(code, wrong_kind)),
        }
    }
}
