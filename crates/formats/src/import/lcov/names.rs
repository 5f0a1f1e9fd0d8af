//! What the tests of a set of tracefiles are called.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use suitelab_model::Result;

use super::records;
use crate::import::coverage::real_folder;

/// The `TN:` names of all files, which decide together how one file's tests are named.
pub(super) struct Naming {
    root: PathBuf,
    /// All files have one name, so their folders tell them apart.
    by_folder: bool,
    /// The files with a `TN:` name.
    named: BTreeSet<PathBuf>,
    /// The name that several files give to all their data: it names a build or a tool, not a test.
    pub(super) shared: Option<String>,
    /// For each `TN:` name, the files whose path spells it, with that spelling.
    spellings: HashMap<String, HashMap<PathBuf, String>>,
}

impl Naming {
    pub(super) fn new<'a>(
        files: &[PathBuf],
        root: &Path,
        text_of: impl Fn(&Path) -> Result<Cow<'a, str>>,
    ) -> Result<Self> {
        let by_folder = files.len() > 1 && files.iter().all(|file| file.file_name() == files[0].file_name());
        let mut naming =
            Self { root: root.to_owned(), by_folder, named: BTreeSet::new(), shared: None, spellings: HashMap::new() };
        let mut all = BTreeSet::new();
        for file in files {
            let text = text_of(file)?;
            let names = records(&text).filter_map(|(record, _)| record.strip_prefix("TN:")).map(str::trim);
            for name in names.filter(|name| !name.is_empty()).collect::<BTreeSet<_>>() {
                naming.named.insert(file.clone());
                all.insert(name.to_owned());
                if let Some(spelling) = naming.spelling(name, file) {
                    naming.spellings.entry(name.to_owned()).or_default().insert(file.clone(), spelling);
                }
            }
        }
        if naming.named.len() > 1 && all.len() == 1 {
            naming.shared = all.pop_first();
            naming.named.clear();
        }
        Ok(naming)
    }

    /// The name of the file's one test, unless `TN:` names its tests.
    pub(super) fn only_test(&self, file: &Path) -> Option<String> {
        (!self.named.contains(file)).then(|| self.by_path(file))
    }

    /// The test that a `TN:` name in a file stands for.
    pub(super) fn test<'a>(&'a self, name: &'a str, file: &Path) -> &'a str {
        let Some(spellings) = self.spellings.get(name) else { return name };
        // A further file of the same test may be called anything.
        let only = || spellings.values().next().filter(|&first| spellings.values().all(|other| other == first));
        spellings.get(file).or_else(only).map_or(name, String::as_str)
    }

    fn by_path(&self, file: &Path) -> String {
        let folder = real_folder(file);
        let folder = folder.strip_prefix(&self.root).unwrap_or(&folder);
        let stem = file.file_stem().filter(|_| !self.by_folder || folder.as_os_str().is_empty());
        let parts: Vec<_> = folder.iter().chain(stem).map(|part| part.to_string_lossy()).collect();
        parts.join("/")
    }

    /// The end of the file's path that lcov turns into `name`: it writes `_` for each byte but letters and digits.
    fn spelling(&self, name: &str, file: &Path) -> Option<String> {
        let is_written_as =
            |byte: u8, written: u8| byte == written || (written == b'_' && !byte.is_ascii_alphanumeric());
        let folder = real_folder(file);
        [folder.join(file.file_stem()?), folder].iter().find_map(|path| {
            let path = path.to_str()?;
            let (above, end) = path.split_at_checked(path.len().checked_sub(name.len())?)?;
            let is_alike = end.bytes().zip(name.bytes()).all(|(byte, written)| is_written_as(byte, written));
            (is_alike && above.ends_with('/')).then(|| end.to_owned())
        })
    }
}
