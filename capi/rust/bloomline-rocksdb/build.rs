//! Compiles the policy against the RocksDB that the `rocksdb` crate links. Each
//! copy of RocksDB has its own registry, so no other build of the policy will do.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

// Relative, so that a compiler cache serves every checkout.
const ROOT: &str = "../../..";
const POLICY: &str = "../../../integration/rocksdb";

fn main() -> Result<(), Box<dyn Error>> {
    let mut build = cc::Build::new();
    build
        .cpp(true)
        .std("c++20")
        .opt_level(3)
        .define("NDEBUG", None)
        .flag("-fno-rtti")
        .warnings(false);
    for folder in [
        format!("{ROOT}/include"),
        format!("{ROOT}/lib/internal"),
        format!("{POLICY}/include"),
        format!("{POLICY}/private"),
        format!("{POLICY}/src"),
    ] {
        println!("cargo:rerun-if-changed={folder}");
        build.include(folder);
    }
    build.include(env::var("DEP_BLOOMLINE_XXHASH_INCLUDE")?);

    // librocksdb-sys chooses its headers by the same variable.
    println!("cargo:rerun-if-env-changed=ROCKSDB_INCLUDE_DIR");
    let headers = match env::var_os("ROCKSDB_INCLUDE_DIR") {
        Some(headers) => PathBuf::from(headers),
        None => {
            // With the source tree in sight, the compiler checks the policy
            // against RocksDB's own definition of its private interface.
            let source = Path::new(&env::var("DEP_ROCKSDB_CARGO_MANIFEST_DIR")?).join("rocksdb");
            build.include(&source);
            source.join("include")
        }
    };
    println!("cargo:rustc-env=ROCKSDB_HEADERS={}", headers.display());
    build
        .include(headers)
        .file(joined_sources()?)
        .compile("bloomline_rocksdb");
    Ok(())
}

/// RocksDB's headers take most of the time, so the policy is one file.
fn joined_sources() -> Result<PathBuf, Box<dyn Error>> {
    let list = format!("{ROOT}/cmake/sources.txt");
    println!("cargo:rerun-if-changed={list}");
    let list = fs::read_to_string(list)?;
    let mut text = String::new();
    for pattern in list.lines().filter_map(|l| l.strip_prefix("rocksdb ")) {
        for source in glob::glob(&format!("{ROOT}/{pattern}"))? {
            let source = source?;
            let name = source.strip_prefix(format!("{POLICY}/src"))?;
            text += &format!("#include \"{}\"\n", name.display());
        }
    }
    let path = Path::new(&env::var("OUT_DIR")?).join("all_sources.cc");
    fs::write(&path, text)?;
    Ok(path)
}
