//! The declarations of `bloomline_rocksdb.h`, which documents them.

#![allow(dead_code, non_camel_case_types, clippy::undocumented_unsafe_blocks)]

use librocksdb_sys::{
    rocksdb_column_family_handle_t, rocksdb_iterator_t, rocksdb_options_t, rocksdb_readoptions_t,
    rocksdb_t, rocksdb_transaction_t,
};

include!("generated/policy.rs");
