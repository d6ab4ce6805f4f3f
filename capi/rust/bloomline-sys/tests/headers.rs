//! The crate against the C headers and the CMake project.

#[path = "../../../../tests/rust/bindings.rs"]
mod bindings;

use std::ffi::CStr;

fn headers() -> bindgen::Builder {
    bindgen::builder().clang_arg("-I../../../include")
}

#[test]
fn core_declarations_are_current() {
    let header = headers().header("../../../include/bloomline/bloomline.h");
    bindings::assert_current(header, "src/generated/core.rs");
}

#[test]
fn file_declarations_are_current() {
    let header = headers()
        .blocklist_file(".*/bloomline/bloomline.h")
        .header("../../../integration/files/include/bloomline_files.h");
    bindings::assert_current(header, "src/generated/files.rs");
}

#[test]
fn version_matches_the_cmake_project() {
    // SAFETY: The result is a static C string.
    let version = unsafe { CStr::from_ptr(bloomline_sys::bloomline_version()) };
    let project = format!("project(bloomline VERSION {} ", version.to_str().unwrap());
    assert!(include_str!("../../../../CMakeLists.txt").contains(&project));
}
