//! Finding the source files that imported coverage names, so that `select` can tell whether a patch fits them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use suitelab_model::details::Requirement;

use super::Imported;
use super::coverage::common_folder;
use crate::text::read_lossy;

/// Where builds keep Java packages, whose files GZoltar names from the package on.
const JAVA_FOLDERS: [&str; 5] = ["src/main/java", "src/test/java", "src/java", "src", "source"];
const MAX_BYTES: u64 = 16 << 20;
/// Copying or unpacking a project writes its files in any order.
const COPYING: Duration = Duration::from_secs(2);

/// The sources that were found, under the dataset's names for them.
#[derive(Default)]
pub(super) struct SourceFiles {
    /// Those that could have given the coverage.
    pub(super) texts: BTreeMap<String, Vec<String>>,
    /// Those of them that were written after the coverage.
    newer: Vec<String>,
    /// Those that cannot have given it.
    unfit: Vec<String>,
}

impl SourceFiles {
    /// Looks for the file of each requirement. `reports` are the files that the coverage was read from.
    pub(super) fn find(requirements: &[Requirement], reports: &[PathBuf]) -> Self {
        let mut by_file = BTreeMap::<&str, Vec<&Requirement>>::new();
        for requirement in requirements {
            by_file.entry(&requirement.file).or_default().push(requirement);
        }
        let folders = folders(reports);
        let places: Vec<_> = by_file.keys().filter_map(|&name| Some((name, locate(name, &folders)?))).collect();
        let mut claims = HashMap::new();
        places.iter().for_each(|(_, path)| *claims.entry(path).or_insert(0) += 1);
        let measured = reports.iter().filter_map(|report| modified(report)).min();

        let mut found = Self::default();
        // Of two names that lead to one file, it is not known which one means it.
        for (name, path) in places.iter().filter(|(_, path)| claims[path] == 1) {
            let Ok(text) = read_lossy(path) else { continue };
            let lines: Vec<String> = text.lines().map(String::from).collect();
            if lines.is_empty() {
                continue;
            }
            if !by_file[name].iter().all(|requirement| fits(requirement, &lines)) {
                found.unfit.push((*name).to_owned());
                continue;
            }
            if modified(path).zip(measured).is_some_and(|(source, measured)| source > measured + COPYING) {
                found.newer.push((*name).to_owned());
            }
            found.texts.insert((*name).to_owned(), lines);
        }
        found
    }

    /// Keeps the files that show no sign of a change since the tests ran.
    pub(super) fn record(mut self, imported: &mut Imported) {
        for (names, sign) in [(&self.unfit, "do not fit the coverage"), (&self.newer, "are newer than the coverage")] {
            if let Some(first) = names.first() {
                imported.warnings.push(format!(
                    "source files that {sign}: {}, such as {first}; their text is not recorded, so `select` cannot \
                     check a patch against them. Run the tests again before you select",
                    names.len()
                ));
            }
        }
        for name in &self.newer {
            self.texts.remove(name);
        }
        imported.dataset.details.sources = self.texts;
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// The reports' folder, those above it within the project, and the working folder.
fn folders(reports: &[PathBuf]) -> Vec<PathBuf> {
    let (own, working) = (common_folder(reports), Path::new(".").canonicalize().ok());
    let is_project = |folder: &Path| Some(folder) == working.as_deref() || folder.join(".git").exists();
    let levels = own.ancestors().position(is_project).unwrap_or(0);
    own.ancestors().take(levels + 1).map(Path::to_owned).chain(working.clone()).collect()
}

fn locate(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    // A report could name any file, and the dataset may be published. Source files have an extension.
    let is_java = Path::new(name).extension()? == "java";
    let mut paths = vec![name.to_owned()];
    if name.starts_with('/') || name.get(1..3) == Some(":/") {
        // The tests may have run in another checkout, as in CI.
        paths.extend(name.match_indices('/').map(|(slash, _)| name[slash + 1..].to_owned()));
    } else if is_java {
        paths.extend(JAVA_FOLDERS.map(|folder| format!("{folder}/{name}")));
    }
    let is_source = |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_BYTES);
    let mut candidates = paths.iter().flat_map(|path| folders.iter().map(move |folder| folder.join(path)));
    candidates.find(is_source)?.canonicalize().ok()
}

/// Whether a requirement can stand where the report places it.
fn fits(requirement: &Requirement, lines: &[String]) -> bool {
    let Some(index) = (requirement.line as usize).checked_sub(1) else { return true };
    let Some(line) = lines.get(index).map(|line| line.trim()) else { return false };
    if requirement.file.ends_with(".py") {
        // A module without statements runs its first line.
        return index == 0 || !(line.is_empty() || line.starts_with('#'));
    }
    let name = &requirement.function;
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    if requirement.criterion != "function" || name.is_empty() || !name.chars().all(is_word) {
        return true;
    }
    // Tools place a function at its type, its name or its brace. A mangled name is nowhere in the file.
    let has_name = |line: &String| line.split(|letter| !is_word(letter)).any(|word| word == name);
    let head = lines[..index].iter().rev().take_while(|line| !matches!(line.trim(), "" | "}"));
    lines[index..].iter().take(2).chain(head).any(has_name) || !lines.iter().any(has_name)
}
