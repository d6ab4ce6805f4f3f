//! Keeps a crate's declarations the output of bindgen. They are committed, so
//! that its users need no libclang.

use std::fs;

/// Rewrites the file at `path` from `header`, and panics if that changes it.
pub fn assert_current(header: bindgen::Builder, path: &str) {
    let generated = header
        .allowlist_item("(bloomline|BLOOMLINE)_.*")
        .allowlist_recursively(false)
        .default_macro_constant_type(bindgen::MacroTypeVariation::Signed)
        .derive_default(true)
        .generate_comments(false)
        .layout_tests(false)
        .merge_extern_blocks(true)
        .rust_target("1.77".parse().unwrap())
        .use_core()
        .generate()
        .unwrap()
        .to_string();
    if fs::read_to_string(path).ok().as_ref() != Some(&generated) {
        fs::write(path, generated).unwrap();
        panic!("{path} was out of date, and has been rewritten: commit it");
    }
}
