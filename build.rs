//! Names this build after all of its code, so that parts of a study from different code never merge.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// In a published package, the lock file's checksums stand for the other crates.
const CODE: [&str; 6] = [
    "Cargo.*",
    "crates/*/Cargo.toml",
    "crates/*/src/**/*.rs",
    "crates/*/src/**/*.[ch]",
    "crates/*/src/**/*.hpp",
    "crates/cli/**/*.rs",
];

fn main() {
    // The binary embeds these folders, which Cargo would not otherwise watch.
    println!("cargo::rerun-if-changed=experiments");
    println!("cargo::rerun-if-changed=subjects");

    let matches = CODE.iter().flat_map(|pattern| glob::glob(pattern).expect("the pattern is valid"));
    let files: Vec<PathBuf> = matches.flatten().collect();
    files.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    let mut hasher = DefaultHasher::new();
    files.iter().for_each(|file| (file, std::fs::read(file).ok()).hash(&mut hasher));
    println!("cargo::rustc-env=CODE_DIGEST={:016x}", hasher.finish());
}
