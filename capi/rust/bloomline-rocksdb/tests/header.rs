//! The crate against the C header.

#[path = "../../../../tests/rust/drift.rs"]
mod drift;

#[test]
fn declarations_match_the_header() {
    let header = bindgen::builder()
        .clang_arg(concat!("-I", env!("ROCKSDB_HEADERS")))
        .clang_arg("-I../../../include")
        .blocklist_file(".*/bloomline/bloomline.h")
        .header("../../../integration/rocksdb/include/bloomline_rocksdb.h");
    drift::assert_same(header, "src/sys.rs");
}
