//! Compiles Bloomline's C++ sources from the repository around this crate.

mod xxhash;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

// Relative, so that a compiler cache serves every checkout.
const ROOT: &str = "../../..";

fn main() {
    if let Err(error) = build() {
        eprintln!("error: {error}");
        process::exit(1);
    }
}

fn build() -> Result<()> {
    if !Path::new(ROOT).join("include/bloomline").is_dir() {
        return Err(
            "bloomline-sys needs the whole Bloomline repository around it, \
                    which `cargo vendor` does not copy. Depend on it by `git` or `path`"
                .into(),
        );
    }
    // Watching all of capi/ would take in Cargo's own output.
    for file in sources("capi/*.*")? {
        println!("cargo:rerun-if-changed={}", file.display());
    }
    let xxhash = xxhash::include_dir()?;
    // A static library comes before those that it uses.
    if cfg!(feature = "files") {
        compiler(&xxhash)?
            .include(watched("integration/files/include"))
            .include(watched("integration/files/src"))
            .include(env::var("DEP_LZ4_INCLUDE")?)
            .files(sources("integration/files/src/*.cc")?)
            .try_compile("bloomline_files")?;
    }
    compiler(&xxhash)?
        .include(watched("lib"))
        .define(
            "BLOOMLINE_VERSION",
            concat!('"', env!("CARGO_PKG_VERSION"), '"'),
        )
        .files(listed_sources(&[
            "blocks",
            "blocks_c",
            "changing",
            "changing_c",
            "version",
        ])?)
        .try_compile("bloomline")?;

    // For the build scripts of dependent crates, as DEP_BLOOMLINE_*.
    let root = Path::new(ROOT).canonicalize()?;
    println!("cargo:xxhash_include={}", xxhash.display());
    println!("cargo:include={}", root.join("include").display());
    Ok(())
}

fn compiler(xxhash: &Path) -> Result<cc::Build> {
    let mut build = cc::Build::new();
    if build.cpp(true).try_get_compiler()?.is_like_msvc() {
        let target = env::var("TARGET")?;
        return Err(format!("Bloomline needs GCC or Clang, and {target} uses MSVC").into());
    }
    // The instruction set is chosen at run time, so no flag names one. The
    // kernels rely on inlining, so debug builds are optimised too.
    build
        .std("c++17")
        .opt_level(3)
        .define("NDEBUG", None)
        .warnings(false)
        .include(watched("include"))
        .include(watched("lib/internal"))
        .include(xxhash);
    Ok(build)
}

/// A path in the repository, any change under which makes Cargo build again.
fn watched(path: &str) -> PathBuf {
    let path = Path::new(ROOT).join(path);
    println!("cargo:rerun-if-changed={}", path.display());
    path
}

fn sources(pattern: &str) -> Result<Vec<PathBuf>> {
    Ok(glob::glob(&format!("{ROOT}/{pattern}"))?.collect::<std::result::Result<_, _>>()?)
}

/// The files of those parts of the list that CMake reads too.
fn listed_sources(parts: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for line in fs::read_to_string(watched("cmake/sources.txt"))?.lines() {
        match line.split_once(' ') {
            Some((part, pattern)) if parts.contains(&part) => files.extend(sources(pattern)?),
            _ => {}
        }
    }
    Ok(files)
}
