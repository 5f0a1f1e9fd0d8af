//! The packed form of a dataset: `dataset.toml`, and all else in one compressed file without source text.

mod contents;
mod runs;
mod wordless;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;
use suitelab_model::{Dataset, Error, MadeFrom, Result};

use super::MANIFEST;
use super::manifest::Manifest;
use crate::{Files, unreadable};
use contents::Contents;

pub(super) const PACKED: &str = "packed.json.zst";
const FORMAT_VERSION: u32 = 1;
/// The highest level whose window every decoder accepts.
const SMALLEST: i32 = 19;
const FASTEST: i32 = 1;
const MOST_BYTES: u64 = 4 << 30;

/// The files of a small folder that can be published: all that techniques and scores read, and no source text.
///
/// The provenance and the caveats stay as they are, in `dataset.toml`.
pub fn packed_files(dataset: &Dataset) -> Result<Files> {
    files(dataset, SMALLEST)
}

/// The packed files of a measured program that has nothing left to lose by packing.
pub(super) fn if_lossless(dataset: &Dataset) -> Option<Result<Files>> {
    if dataset.made_from != Some(MadeFrom::Program) || !dataset.details.sources.is_empty() {
        return None;
    }
    let mut again = Contents::of(dataset).dataset().ok()?;
    let mut manifest = Manifest::of(dataset);
    again.imports = manifest.take_imports();
    manifest.describe(&mut again);
    (again == *dataset).then(|| files(dataset, FASTEST))
}

fn files(dataset: &Dataset, level: i32) -> Result<Files> {
    let json = serde_json::to_vec(&Contents::of(dataset)).map_err(Error::system)?;
    let compress = || -> io::Result<_> {
        let mut compressor = zstd::bulk::Compressor::new(level)?;
        compressor.include_checksum(true)?;
        compressor.compress(&json)
    };
    let mut files = Files::default();
    files.add(MANIFEST, toml::to_string(&Manifest::of(dataset)).map_err(Error::system)?);
    files.add(PACKED, compress().map_err(Error::system)?);
    Ok(files)
}

/// The dataset in a packed file, without what its manifest says.
pub(super) fn read(path: &Path) -> Result<Dataset> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u64,
    }

    let damaged = |problem: &dyn std::fmt::Display| {
        let error = Error::input(format!("the packed dataset is damaged: {problem}"));
        error.in_file(path).help("copy it again, or run `suitelab pack` again")
    };
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    let mut json = Vec::new();
    let unpacked = zstd::Decoder::new(file).and_then(|decoder| decoder.take(MOST_BYTES).read_to_end(&mut json));
    if unpacked.map_err(|error| damaged(&error))? as u64 == MOST_BYTES {
        return Err(damaged(&"it unpacks to more than the limit of 4 GiB"));
    }
    let Version { format_version } = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
    if format_version > FORMAT_VERSION.into() {
        let message = format!("format version {format_version} is newer than this suitelab's {FORMAT_VERSION}");
        return Err(Error::input(message).in_file(path).help("upgrade suitelab"));
    }
    let contents: Contents = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
    contents.dataset().map_err(|problem| damaged(&problem))
}
