//! The folders that a study runs on.

use std::path::{Path, PathBuf};

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};
use toml::Spanned;

use crate::TraceSource;

/// A folder or a file that a study names. Nothing of it is read yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceEntry {
    /// The subject's name, which is its folder's.
    pub name: String,
    /// The folder, or a trace's file.
    pub path: PathBuf,
    /// The key that lists it.
    pub key: SourceKey,
    /// The line of the study that names it.
    pub line: usize,
}

/// The keys of a study that list its sources.
#[derive(Clone, Debug, PartialEq)]
pub enum SourceKey {
    /// `subjects`: something to measure.
    Subjects,
    /// `datasets`.
    Datasets,
    /// `traces`, with how to read this one.
    Traces(TraceSource),
}

/// Which folders a study gets.
#[derive(Clone, Copy)]
pub(crate) enum Folders<'a> {
    /// Those that its file lists.
    Listed,
    /// The datasets in this folder.
    Within(&'a Path),
    /// None, as its datasets are stored with its results.
    Stored,
}

pub(super) fn listed(
    file: &TomlFile,
    subjects: &[Spanned<String>],
    datasets: &[Spanned<String>],
    traces: &[Spanned<TraceSource>],
) -> Result<Vec<SourceEntry>> {
    let base = file.path().parent().unwrap_or(Path::new(""));
    let mut sources: Vec<SourceEntry> = Vec::new();
    let subjects = subjects.iter().map(|entry| (entry, SourceKey::Subjects));
    for (entry, key) in subjects.chain(datasets.iter().map(|entry| (entry, SourceKey::Datasets))) {
        let line = file.line(entry.span().start);
        // "." has no name of its own, and the name of the folder around it would make results depend on where they are.
        let name = Path::new(entry.get_ref()).file_name().map_or("subject".into(), |name| name.to_string_lossy());
        let path = base.join(entry.get_ref());
        let folders = match &*name {
            "*" => subfolders(&path.with_file_name("")).map_err(|error| error.at(file.path(), line))?,
            _ => vec![(name.into_owned(), path)],
        };
        for (name, path) in folders {
            if sources.iter().any(|source| source.name == name) {
                let error = Error::input(format!("two subjects are named \"{name}\"")).at(file.path(), line);
                return Err(error.help("a subject takes its folder's name; rename one folder"));
            }
            sources.push(SourceEntry { name, path, key: key.clone(), line });
        }
    }
    for entry in traces {
        let (trace, line) = (entry.get_ref(), file.line(entry.span().start));
        let path = base.join(&trace.file);
        let name = trace.name.clone().unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
        // The name becomes that of a folder and a page.
        let is_plain = !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', '#']);
        if !is_plain || name.contains(char::is_control) || sources.iter().any(|source| source.name == name) {
            let error = Error::input(format!("a trace cannot be named \"{name}\"")).at(file.path(), line);
            return Err(error.help("give it a name of its own, without / or #, as in name = \"nightly\""));
        }
        sources.push(SourceEntry { name, path, key: SourceKey::Traces(trace.clone()), line });
    }
    if sources.is_empty() {
        return Err(Error::input("the study has nothing to run on").at(file.path(), 1).help(
            "add subjects = [\"FOLDER\"] or datasets = [\"FOLDER\"] above the first [table], or give --datasets DIR",
        ));
    }
    Ok(sources)
}

pub(super) fn within(folder: &Path) -> Result<Vec<SourceEntry>> {
    Ok(subfolders(folder)?
        .into_iter()
        .map(|(name, path)| SourceEntry { name, path, key: SourceKey::Datasets, line: 1 })
        .collect())
}

/// The folders within, other than hidden ones, in the order of their names.
fn subfolders(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let refuse = |problem: String| {
        Error::input(format!("{} {problem}", folder.display())).help("name a folder with one subfolder a subject")
    };
    if ["dataset.toml", "tests.csv", "subject.toml", "model.toml"].iter().any(|name| folder.join(name).is_file()) {
        return Err(refuse("is itself one subject".into()));
    }
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let entries = entries.map_err(|error| refuse(format!("cannot be listed: {error}")))?;
    let named = entries.iter().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut found: Vec<_> = named.filter(|(name, path)| !name.starts_with('.') && path.is_dir()).collect();
    found.sort();
    if found.is_empty() { Err(refuse("has no subfolder".into())) } else { Ok(found) }
}
