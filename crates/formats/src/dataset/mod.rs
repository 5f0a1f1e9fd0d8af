//! The dataset folder.

mod dense;
mod details;
mod files;
mod ids;
mod join;
mod read;
mod sources;
mod sparse;
mod write;

use std::collections::BTreeMap;

pub(crate) use files::part_named;
pub(crate) use read::{holds_dataset, read_with_warnings};
pub use read::{read_dataset, read_stored_dataset};
use serde::{Deserialize, Serialize};
pub use write::dataset_files;

const FORMAT_VERSION: u32 = 1;
const MANIFEST: &str = "dataset.toml";
const TESTS: &str = "tests";
const FAULTS: &str = "faults";
const KILLS: &str = "kills";
const COSTS: &str = "costs";
const COST: &str = "cost";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Manifest {
    format_version: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    caveats: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    provenance: BTreeMap<String, String>,
}
