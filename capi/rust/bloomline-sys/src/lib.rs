//! Bloomline's C API, compiled from source and linked statically.
//!
//! The C headers `bloomline/bloomline.h` and, for the feature `files`,
//! `bloomline_files.h` document each name. For a safe interface,
//! use the crate `bloomline`.

#![no_std]
#![allow(missing_docs, non_camel_case_types, clippy::undocumented_unsafe_blocks)]

mod xxhash;

// The C++ code calls the LZ4 that this crate links.
#[cfg(feature = "files")]
use lz4_sys as _;

include!("generated/core.rs");
#[cfg(feature = "files")]
include!("generated/files.rs");
