//! Bloomline's C API, compiled from source and linked statically.
//!
//! The C headers `bloomline/bloomline.h` and, for the feature `files`,
//! `bloomline_files.h` document each name. For a safe interface,
//! use the crate `bloomline`.

#![no_std]
#![allow(missing_docs, non_camel_case_types)]

mod block;
#[cfg(feature = "files")]
mod files;
mod filter;
mod scan;
mod xxhash;

pub use block::*;
#[cfg(feature = "files")]
pub use files::*;
pub use filter::*;
pub use scan::*;
