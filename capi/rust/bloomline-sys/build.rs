//! Compiles Bloomline's C++ sources. In the repository, `source` holds links to
//! them. `cargo package` and `cargo vendor` put copies in their place.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

// Relative, so that a compiler cache serves every checkout.
const ROOT: &str = "source";

fn main() {
    if let Err(error) = build() {
        eprintln!("error: {error}");
        process::exit(1);
    }
}

fn build() -> Result<()> {
    if !Path::new(ROOT).join("include/bloomline").is_dir() {
        return Err("the links in bloomline-sys/source lead nowhere. Check the \
                    whole repository out, with git's core.symlinks on"
            .into());
    }
    println!("cargo:rerun-if-changed={ROOT}");
    let xxhash = xxhash_folder()?;
    // A static library comes before those that it uses.
    if cfg!(feature = "files") {
        compiler(&xxhash)?
            .include(format!("{ROOT}/integration/files/include"))
            .include(env::var("DEP_LZ4_INCLUDE")?)
            .files(sources("integration/files/src/*.cc")?)
            .try_compile("bloomline_files")?;
    }
    compiler(&xxhash)?
        .include(format!("{ROOT}/lib"))
        .define(
            "BLOOMLINE_VERSION",
            concat!('"', env!("CARGO_PKG_VERSION"), '"'),
        )
        .files(core_sources()?)
        .try_compile("bloomline")?;

    // For the build scripts of dependent crates, as DEP_BLOOMLINE_*.
    let root = Path::new(ROOT);
    for (name, folder) in [
        ("include", root.join("include")),
        ("internal_include", root.join("lib/internal")),
        ("xxhash_include", xxhash),
    ] {
        println!("cargo:{name}={}", folder.canonicalize()?.display());
    }
    Ok(())
}

/// The folder of `xxhash.h`: the user's, or that of our stand-in for it.
fn xxhash_folder() -> Result<PathBuf> {
    const VARIABLE: &str = "XXHASH_INCLUDE_DIR";
    println!("cargo:rerun-if-env-changed={VARIABLE}");
    let folder = PathBuf::from(env::var_os(VARIABLE).unwrap_or("xxhash".into()));
    let header = folder.join("xxhash.h");
    if !header.is_file() {
        return Err(format!("{VARIABLE} is set, but {} is missing", header.display()).into());
    }
    println!("cargo:rerun-if-changed={}", header.display());
    Ok(folder)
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
        .include(format!("{ROOT}/include"))
        .include(format!("{ROOT}/lib/internal"))
        .include(xxhash);
    Ok(build)
}

fn sources(pattern: &str) -> Result<Vec<PathBuf>> {
    Ok(glob::glob(&format!("{ROOT}/{pattern}"))?.collect::<std::result::Result<_, _>>()?)
}

/// From the list that CMake reads too.
fn core_sources() -> Result<Vec<PathBuf>> {
    const PARTS: [&str; 5] = ["blocks", "blocks_c", "changing", "changing_c", "version"];
    let mut files = Vec::new();
    for line in fs::read_to_string(format!("{ROOT}/cmake/sources.txt"))?.lines() {
        match line.split_once(' ') {
            Some((part, pattern)) if PARTS.contains(&part) => files.extend(sources(pattern)?),
            _ => {}
        }
    }
    Ok(files)
}
