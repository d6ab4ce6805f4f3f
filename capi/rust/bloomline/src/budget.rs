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
