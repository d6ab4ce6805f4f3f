//! The crate against the C header.

#[path = "../../../../tests/rust/bindings.rs"]
mod bindings;

#[test]
fn declarations_are_current() {
    let header = bindgen::builder()
        .clang_arg(concat!("-I", env!("ROCKSDB_HEADERS")))
        .clang_arg("-I../../../include")
        .blocklist_file(".*/bloomline/bloomline.h")
        .header("../../../integration/rocksdb/include/bloomline_rocksdb.h");
    bindings::assert_current(header, "src/generated/policy.rs");
}
