//! Programs as their authors left them: old C, build systems' flags, universe files and faulty versions.

mod building;
mod databases;
#[path = "../fixture/mod.rs"]
mod fixture;
mod siemens;
mod sir;
mod universe;
mod versions;

use std::fs;
use std::path::Path;

use suitelab_model::{Dataset, ErrorKind};
use suitelab_runner::Options;
use tempfile::TempDir;

fn write(dir: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = dir.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

#[track_caller]
fn measured(dir: &TempDir) -> Dataset {
    fixture::measure_one(dir, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// For each test, the faults that it detects.
fn detected(dataset: &Dataset) -> Vec<Vec<&str>> {
    let faults = dataset.faults.as_ref().unwrap();
    faults.iter().map(|row| row.iter().map(|&column| &*faults.columns()[column as usize]).collect()).collect()
}

#[track_caller]
fn refuses(dir: &TempDir, place: &str, words: &str) {
    let error = fixture::measure_one(dir, &Options::default()).map(drop).unwrap_err();
    let message = error.to_string();
    assert!(error.kind() == ErrorKind::Input && message.contains(place) && message.contains(words), "{message}");
}
