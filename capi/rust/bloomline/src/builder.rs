use std::fmt;

use crate::{ffi, sys, Result, Sizing};

/// Collects keys, at 8 bytes each, then writes one block sized for them.
///
/// Keys may come in any order and may repeat. An add that fails, for lack of
/// memory or past 4 billion keys, makes [`prepare`](Self::prepare) and
/// [`finish`](Self::finish) fail until [`reset`](Self::reset). So no block ever
/// lacks a key.
///
/// ```
/// use bloomline::{Builder, Sizing};
///
/// let mut table = b"rows".to_vec();
/// let mut builder = Builder::new(&Sizing::default())?;
/// builder.add("apple");
///
/// let start = table.len();
/// table.resize(start + builder.prepare()?, 0);
/// builder.finish_into(&mut table[start..])?;
/// # Ok::<(), bloomline::Error>(())
/// ```
pub struct Builder(*mut sys::bloomline_builder);

// SAFETY: A builder is tied to no thread.
unsafe impl Send for Builder {}
// SAFETY: `&self` reaches only calls that take a const pointer.
unsafe impl Sync for Builder {}

impl Builder {
    /// An empty builder.
    pub fn new(sizing: &Sizing) -> Result<Self> {
        Self::with_key_transform(sizing, 0)
    }

    /// For keys that you normalise before adding them. Name your method by a
    /// number other than 0, and the block opens only with the same one.
    pub fn with_key_transform(sizing: &Sizing, key_transform: u32) -> Result<Self> {
        // SAFETY: A zeroed pointer is valid, and so is the sizing.
        unsafe {
            ffi::output(|builder, message| {
                sys::bloomline_builder_create(&sizing.0, key_transform, builder, message)
            })
        }
        .map(Self)
    }

    /// Adds a key.
    #[inline]
    pub fn add(&mut self, key: impl AsRef<[u8]>) {
        let key = key.as_ref();
        // SAFETY: The builder is live. The pointer and length are a slice's.
        unsafe { sys::bloomline_builder_add(self.0, key.as_ptr().cast(), key.len()) };
    }

    /// Adds a key by its [`hash`](crate::hash).
    #[inline]
    pub fn add_hash(&mut self, hash: u64) {
        // SAFETY: The builder is live.
        unsafe { sys::bloomline_builder_add_hash(self.0, hash) };
    }

    /// Adds many keys.
    pub fn add_batch(&mut self, keys: &[impl AsRef<[u8]>]) {
        ffi::visit_keys(keys, |keys, sizes, range| {
            // SAFETY: The builder is live, and the arrays are as long as `range`.
            unsafe { sys::bloomline_builder_add_batch(self.0, keys, sizes, range.len()) };
        });
    }

    /// Adds many keys by their hashes.
    pub fn add_hash_batch(&mut self, hashes: &[u64]) {
        // SAFETY: The builder is live. The pointer and length are a slice's.
        unsafe { sys::bloomline_builder_add_hash_batch(self.0, hashes.as_ptr(), hashes.len()) };
    }

    /// The keys stored. One that repeats the key just before it does not count.
    pub fn key_count(&self) -> u64 {
        // SAFETY: The builder is live.
        unsafe { sys::bloomline_builder_key_count(self.0) }
    }

    /// The exact size of the block, unless more keys are added. For the compact
    /// layout this does most of the work, which finishing reuses.
    pub fn prepare(&mut self) -> Result<usize> {
        // SAFETY: The builder is live, and a zeroed size is valid.
        unsafe {
            ffi::output(|size, message| sys::bloomline_builder_prepare(self.0, size, message))
        }
    }

    /// Returns the block, and resets the builder for the next one. After a
    /// failure the keys are still held.
    pub fn finish(&mut self) -> Result<Vec<u8>> {
        ffi::bytes(self.prepare()?, |buffer, capacity, size, message| {
            // SAFETY: The builder is live, and the buffer has that capacity.
            unsafe { sys::bloomline_builder_finish(self.0, buffer, capacity, size, message) }
        })
    }

    /// Like [`finish`](Self::finish), but writes the block at the start of
    /// `buffer` and returns its size.
    pub fn finish_into(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let (capacity, buffer) = (buffer.len(), buffer.as_mut_ptr().cast());
        // SAFETY: The builder is live, and the buffer has that capacity.
        unsafe {
            ffi::output(|size, message| {
                sys::bloomline_builder_finish(self.0, buffer, capacity, size, message)
            })
        }
    }

    /// Drops all keys and any error, and frees their memory.
    pub fn reset(&mut self) {
        // SAFETY: The builder is live.
        unsafe { sys::bloomline_builder_reset(self.0) }
    }
}

impl<Key: AsRef<[u8]>> Extend<Key> for Builder {
    fn extend<Keys: IntoIterator<Item = Key>>(&mut self, keys: Keys) {
        keys.into_iter().for_each(|key| self.add(key));
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: The builder is live, and is not used again.
        unsafe { sys::bloomline_builder_destroy(self.0) }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Builder")
            .field("key_count", &self.key_count())
            .finish_non_exhaustive()
    }
}
