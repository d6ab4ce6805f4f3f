//! Bloomline's filter policies for [`slatedb`].
//!
//! ```
//! use std::sync::Arc;
//! use slatedb::object_store::memory::InMemory;
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let db = slatedb::Db::builder("events", Arc::new(InMemory::new()))
//!     .with_filter_policies(vec![
//!         bloomline_slatedb::point_policy(0.008)?,
//!         bloomline_slatedb::scan_policy("lengths:8+10+17")?,
//!     ])
//!     .build()
//!     .await?;
//! # Ok(db.close().await?)
//! # }
//! ```
//!
//! Give the same policies to each reader, and to a compactor of its own.

mod filter;
mod points;
mod scans;

use std::sync::Arc;

pub use bloomline::{Error, ErrorKind, Result};
use slatedb::FilterPolicy;

/// Filters Gets, at a false-positive `rate` from 1e-9 to 0.9. SlateDB's default
/// Bloom filter has about 0.008. Files of any rate are read alike.
pub fn point_policy(rate: f64) -> Result<Arc<dyn FilterPolicy>> {
    Ok(Arc::new(points::PointPolicy::new(rate)?))
}

/// Filters prefix and range scans, by a `rule` as for
/// [`bloomline::ScanBuilder::new`]. Each file is read by its own rule.
pub fn scan_policy(rule: &str) -> Result<Arc<dyn FilterPolicy>> {
    Ok(Arc::new(scans::ScanPolicy::new(rule)?))
}
