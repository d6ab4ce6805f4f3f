//! Compiles the policy against the RocksDB that the `rocksdb` crate links. Each
//! copy of RocksDB has its own registry, so no other build of the policy will do.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

// In the repository, this is a link to the policy's sources.
const POLICY: &str = "policy";

fn main() -> Result<(), Box<dyn Error>> {
    let mut build = cc::Build::new();
    build
        .cpp(true)
        .std("c++20")
        .opt_level(3)
        .define("NDEBUG", None)
        .flag("-fno-rtti")
        .warnings(false);
    println!("cargo:rerun-if-changed={POLICY}");
    for folder in ["include", "private", "src"] {
        build.include(format!("{POLICY}/{folder}"));
    }
    for folder in ["INCLUDE", "INTERNAL_INCLUDE", "XXHASH_INCLUDE"] {
        build.include(env::var(format!("DEP_BLOOMLINE_{folder}"))?);
    }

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
    let folder = format!("{POLICY}/src");
    let mut text = String::new();
    for source in glob::glob(&format!("{folder}/*/*.cc"))? {
        text += &format!(
            "#include \"{}\"\n",
            source?.strip_prefix(&folder)?.display()
        );
    }
    let path = Path::new(&env::var("OUT_DIR")?).join("all_sources.cc");
    fs::write(&path, text)?;
    Ok(path)
}
