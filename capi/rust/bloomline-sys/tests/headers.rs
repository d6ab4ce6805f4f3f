//! The crate against the C headers and the CMake project.

#[path = "../../../../tests/rust/drift.rs"]
mod drift;

use std::ffi::CStr;

#[test]
fn declarations_match_the_headers() {
    let headers = bindgen::builder()
        .clang_arg("-I../../../include")
        .header("../../../include/bloomline/bloomline.h")
        .header("../../../integration/files/include/bloomline_files.h");
    drift::assert_same(headers, "src/*.rs");
}

#[test]
fn version_matches_the_cmake_project() {
    // SAFETY: The result is a static C string.
    let version = unsafe { CStr::from_ptr(bloomline_sys::bloomline_version()) };
    let project = format!("project(bloomline VERSION {} ", version.to_str().unwrap());
    assert!(include_str!("../../../../CMakeLists.txt").contains(&project));
}
