//! Names the engine's version after its sources, so that no change to them can meet a stale cache.

use std::error::Error;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A published crate has no such neighbours; there the package's version tells releases apart.
const SOURCES: [&str; 3] = ["src/**/*.*", "../../Cargo.lock", "../../Cargo.toml"];
const DEPENDENCIES: [&str; 4] = ["analysis", "formats", "model", "mutation"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    let neighbours = DEPENDENCIES.map(|name| format!("../{name}/src/**/*.*"));
    for pattern in neighbours.iter().map(String::as_str).chain(SOURCES) {
        for file in glob::glob(pattern)?.flatten().filter(|file| file.is_file()) {
            println!("cargo::rerun-if-changed={}", file.display());
            fs::read(file)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=ENGINE_SOURCES={:016x}", hasher.finish());
    Ok(())
}
