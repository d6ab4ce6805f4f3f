//! Bloomline's C API, compiled from source and linked statically.
//!
//! The C headers in `include/bloomline/` document each name. For a safe
//! interface, use the crate `bloomline`.

#![no_std]
#![allow(missing_docs, non_camel_case_types)]

mod block;
mod filter;

pub use block::*;
pub use filter::*;
