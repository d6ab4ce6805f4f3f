use std::marker::PhantomData;
use std::{fmt, mem, slice};

use crate::{ffi, sys, Layout, Result};

/// A view of a block, which many threads can share.
///
/// **Store each block under a checksum**, and verify it before you open the
/// block. Opening checks only the footer and the length; damage before the
/// footer can lose keys.
///
/// A reader cannot outlive the bytes that it borrows:
///
/// ```compile_fail,E0505
/// # use bloomline::{Builder, Reader, Sizing};
/// let block = Builder::new(&Sizing::default())?.finish()?;
/// let reader = Reader::open(&block)?;
/// drop(block);
/// reader.may_contain("apple");
/// # Ok::<(), bloomline::Error>(())
/// ```
#[derive(Clone)]
pub struct Reader<'a> {
    view: sys::bloomline_reader,
    _borrowed: PhantomData<&'a [u8]>,
    _owner: Option<ffi::Owner>,
}

/// What a block's footer says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlockInfo {
    /// The version of the block format.
    pub format_version: u32,
    /// The layout that the builder chose.
    pub layout: Layout,
    /// The keys that the block was built from.
    pub key_count: u64,
    /// In bytes, with the footer.
    pub size: usize,
    /// For hashes that look random.
    pub expected_rate: f64,
}

impl<'a> Reader<'a> {
    /// Checks the block's footer and length in constant time, without copying
    /// or allocating. Any alignment works; at 64 bytes, the Bloom layout reads
    /// one cache line per key.
    pub fn open(block: &'a [u8]) -> Result<Self> {
        Self::open_with_key_transform(block, 0)
    }

    /// Opens a block from [`Builder::with_key_transform`](crate::Builder::with_key_transform).
    pub fn open_with_key_transform(block: &'a [u8], key_transform: u32) -> Result<Self> {
        let (bytes, size) = (block.as_ptr().cast(), block.len());
        // SAFETY: A zeroed reader is valid. The bytes stay unchanged for 'a.
        let view = unsafe {
            ffi::output(|view, message| {
                sys::bloomline_reader_open(bytes, size, key_transform, view, message)
            })
        }?;
        Ok(Self {
            view,
            _borrowed: PhantomData,
            _owner: None,
        })
    }

    /// Answers "absent" (false) or "maybe" (true).
    #[inline]
    #[must_use]
    pub fn may_contain(&self, key: impl AsRef<[u8]>) -> bool {
        let key = key.as_ref();
        // SAFETY: The block is live. The pointer and length are a slice's.
        unsafe { sys::bloomline_reader_may_contain(&self.view, key.as_ptr().cast(), key.len()) }
    }

    /// Probes for a key by its [`hash`](crate::hash).
    #[inline]
    #[must_use]
    pub fn may_contain_hash(&self, hash: u64) -> bool {
        // SAFETY: The block is live.
        unsafe { sys::bloomline_reader_may_contain_hash(&self.view, hash) }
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
            // SAFETY: The block is live, and each array has `count` elements.
            unsafe {
                sys::bloomline_reader_may_contain_batch(&self.view, keys, sizes, count, answers)
            };
        });
    }

    /// Probes for many hashes, and overlaps their cache misses.
    ///
    /// # Panics
    /// If the slices differ in length.
    #[track_caller]
    pub fn may_contain_hash_batch(&self, hashes: &[u64], answers: &mut [bool]) {
        ffi::assert_one_answer_each(hashes, answers);
        let (count, hashes, answers) = (hashes.len(), hashes.as_ptr(), answers.as_mut_ptr());
        // SAFETY: The block is live, and each array has `count` elements.
        unsafe { sys::bloomline_reader_may_contain_hash_batch(&self.view, hashes, count, answers) };
    }

    /// Evaluates the rate model, so keep it off the lookup path.
    pub fn info(&self) -> BlockInfo {
        // SAFETY: The block is live, and a zeroed info is valid.
        let info = unsafe {
            ffi::output(|info, message| {
                sys::bloomline_block_info_init(info, mem::size_of::<sys::bloomline_block_info>());
                sys::bloomline_reader_get_info(&self.view, info, message)
            })
        }
        .expect("the arguments are valid");
        BlockInfo {
            format_version: info.format_version as u32,
            layout: Layout::from_code(info.layout),
            key_count: info.key_count,
            size: info.size as usize,
            expected_rate: info.expected_rate,
        }
    }
}

impl Reader<'static> {
    /// Opens a block and keeps it, so that a table's struct can hold its
    /// reader. Clones share the block.
    ///
    /// ```
    /// use bloomline::{Builder, Reader, Sizing};
    ///
    /// struct Table {
    ///     filter: Reader<'static>,
    /// }
    ///
    /// let block = Builder::new(&Sizing::default())?.finish()?;
    /// let table = Table { filter: Reader::open_owned(block)? };
    /// assert!(!table.filter.may_contain("apple"));
    /// # Ok::<(), bloomline::Error>(())
    /// ```
    pub fn open_owned(block: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::open_owned_with_key_transform(block, 0)
    }

    /// Like [`open_owned`](Self::open_owned), for a block of normalised keys.
    pub fn open_owned_with_key_transform(
        block: impl AsRef<[u8]> + Send + Sync + 'static,
        key_transform: u32,
    ) -> Result<Self> {
        let (owner, bytes, size) = ffi::keep(block);
        // SAFETY: The bytes last as long as their owner, which the reader keeps.
        let block = unsafe { slice::from_raw_parts(bytes.cast(), size) };
        Ok(Self {
            _owner: Some(owner),
            ..Self::open_with_key_transform(block, key_transform)?
        })
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Reader").field(&self.info()).finish()
    }
}
