use crate::{ffi, sys, Result, Sizing};

/// What [`allocate_budget`] needs to know about a table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TableLoad {
    /// The keys in its filter.
    pub keys: u64,
    /// Lookups that reach it for a key that it lacks. Any unit will do, if all
    /// tables use the same one.
    pub misses: f64,
}

/// Divides `bytes` of filter memory among `tables` so that the fewest reads are
/// wasted. Each gets from `min_bits_per_key`, at least 1, to 24 bits per key.
///
/// The blocks, with their footers, take at most `bytes` together. It is an error
/// if they cannot even at `min_bits_per_key`.
///
/// ```
/// use bloomline::{allocate_budget, TableLoad};
///
/// let hot = TableLoad { keys: 10_000, misses: 1000.0 };
/// let cold = TableLoad { keys: 90_000, misses: 10.0 };
/// let sizings = allocate_budget(&[hot, cold], 50_000, 1.0)?;
/// assert!(sizings[0].bits_per_key() > 12.0 && sizings[1].bits_per_key() < 4.0);
/// assert!(allocate_budget(&[hot, cold], 10_000, 1.0).is_err());
/// # Ok::<(), bloomline::Error>(())
/// ```
pub fn allocate_budget(
    tables: &[TableLoad],
    bytes: u64,
    min_bits_per_key: f64,
) -> Result<Vec<Sizing>> {
    let (keys, misses): (Vec<u64>, Vec<f64>) = tables.iter().map(|it| (it.keys, it.misses)).unzip();
    let mut sizings = vec![Sizing::default().0; tables.len()];
    // SAFETY: All three arrays have one element for each table.
    ffi::check(|message| unsafe {
        sys::bloomline_allocate_budget(
            keys.as_ptr(),
            misses.as_ptr(),
            tables.len(),
            bytes,
            min_bits_per_key,
            sizings.as_mut_ptr(),
            message,
        )
    })?;
    Ok(sizings.into_iter().map(Sizing).collect())
}

/// The copy of `block` with the lowest false-positive rate within `most_bytes`.
/// It is an ordinary block with all the same keys, so an engine can store wide
/// blocks, and keep in memory what [`allocate_budget`] gives each.
///
/// A compact block thins to about 1.2 bits per key, and any other is copied
/// whole. It is an error if that does not fit.
///
/// ```
/// use bloomline::{thin_block, Builder, Layout, Reader, Sizing};
///
/// let mut builder = Builder::new(&Sizing::for_bits_per_key(Layout::Compact, 16.0)?)?;
/// for key in 0..10_000u32 {
///     builder.add(key.to_le_bytes());
/// }
/// let stored = builder.finish()?;
/// let thinned = thin_block(&stored, 5_000)?;
/// let reader = Reader::open(&thinned)?;
/// assert!(thinned.len() <= 5_000);
/// assert!((0..10_000u32).all(|key| reader.may_contain(key.to_le_bytes())));
/// assert!(thin_block(&stored, 100).is_err());
/// # Ok::<(), bloomline::Error>(())
/// ```
pub fn thin_block(block: &[u8], most_bytes: usize) -> Result<Vec<u8>> {
    let (bytes, length) = (block.as_ptr().cast(), block.len());
    ffi::bytes(most_bytes.min(length), |buffer, capacity, size, message| {
        // SAFETY: The block has that length, and the buffer that capacity.
        unsafe { sys::bloomline_thin_block(bytes, length, buffer, capacity, size, message) }
    })
}
