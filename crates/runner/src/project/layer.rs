//! One build of a project: the files that take the place of its own.
//!
//! The rest of the engine knows a build by the path of one program. For a project, that is a file which lists a layer.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use suitelab_model::{Error, Result};

use super::site::Site;
use crate::scratch::no_scratch;

#[derive(Clone, Default)]
pub(super) struct Layer {
    /// By their paths from the project's top.
    pub(super) files: BTreeMap<String, PathBuf>,
}

impl Layer {
    /// The list has only names, which follow from the files' sources. So it tells whether two runs have the same build.
    pub(super) fn write(&self, site: &Site) -> Result<PathBuf> {
        let names: BTreeMap<_, _> = self.files.iter().map(|(at, file)| (at, file.file_name().map(Path::new))).collect();
        let list = site.fresh_path("layer");
        fs::write(&list, serde_json::to_string_pretty(&names).map_err(Error::system)?).map_err(no_scratch)?;
        Ok(list)
    }

    pub(super) fn read(list: &Path) -> Result<Self> {
        let names: BTreeMap<String, String> =
            serde_json::from_slice(&fs::read(list).map_err(no_scratch)?).map_err(Error::system)?;
        Ok(Self { files: names.into_iter().map(|(at, name)| (at, list.with_file_name(name))).collect() })
    }
}
