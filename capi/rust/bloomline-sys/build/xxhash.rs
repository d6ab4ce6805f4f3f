//! Finds xxhash.h, which the core inlines.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;

const OVERRIDE: &str = "XXHASH_INCLUDE_DIR";

const MANIFEST: &str = r#"
[package]
name = "find-xxhash"
edition = "2021"

[lib]
path = "unused.rs"

[dependencies]
xxhash-c-sys = "0.8.7"

[workspace]
"#;

pub fn include_dir() -> Result<PathBuf> {
    println!("cargo:rerun-if-env-changed={OVERRIDE}");
    let found = match env::var_os(OVERRIDE) {
        Some(folder) => holding_header(folder.into()),
        None => folder_in_crate().and_then(holding_header),
    };
    found.map_err(|cause| {
        format!(
            "Bloomline needs xxhash.h: {cause}\nInstall xxHash 0.8 or later (Debian: \
             libxxhash-dev), and set {OVERRIDE} to the header's folder (/usr/include)."
        )
        .into()
    })
}

fn holding_header(folder: PathBuf) -> Result<PathBuf> {
    if folder.join("xxhash.h").is_file() {
        return Ok(folder);
    }
    Err(format!("it is not in '{}'", folder.display()).into())
}

/// xxhash-c-sys does not tell build scripts where its files are, so ask Cargo.
/// As our dependency, the crate has already been downloaded.
fn folder_in_crate() -> Result<PathBuf> {
    let query = Path::new(&env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join("xxhash");
    // A lock file from an earlier run could name crates that are gone.
    if query.exists() {
        fs::remove_dir_all(&query)?;
    }
    fs::create_dir(&query)?;
    fs::write(query.join("Cargo.toml"), MANIFEST)?;
    let output = Command::new(env::var_os("CARGO").ok_or("CARGO is not set")?)
        .args(["metadata", "--offline", "--format-version=1"])
        .args(["--filter-platform", &env::var("HOST")?])
        .current_dir(&query)
        .output()?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(format!("`cargo metadata` failed: {cause}").into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let manifest = metadata["packages"]
        .as_array()
        .and_then(|all| all.iter().find(|one| one["name"] == "xxhash-c-sys"))
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("Cargo did not list the crate xxhash-c-sys")?;
    Ok(Path::new(manifest).with_file_name("src/c"))
}
