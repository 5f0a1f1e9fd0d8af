//! Which files of a folder are tables, and which part of the dataset each holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use suitelab_model::{Error, Result};

use super::{COSTS, FAULTS, KILLS, TESTS};
use crate::table::costs::{names_cost, names_time};
use crate::text::unreadable;

/// The part that a table of this lower-case name holds: `faults`, `kills`, `costs`, `tests` or a criterion.
/// Notes hold none.
pub(crate) fn part_named(name: &str) -> Option<&str> {
    match name {
        "" | "readme" | "license" | "licence" | "notes" => None,
        "fault" | "fault_matrix" | "fault-matrix" | "faultmatrix" => Some(FAULTS),
        "kill" | "mutant" | "mutants" | "kill_matrix" | "kill-matrix" | "killmatrix" => Some(KILLS),
        _ if names_cost(name) || names_time(name) => Some(COSTS),
        _ => Some(name),
    }
}

/// The folder's tables by part. A name that `is_literal` is that of its part, whatever it might stand for.
pub(super) fn table_paths(folder: &Path, is_literal: impl Fn(&str) -> bool) -> Result<BTreeMap<String, PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut files: Vec<PathBuf> =
        entries.map_err(|error| unreadable(folder, &error))?.iter().map(fs::DirEntry::path).collect();
    files.sort();
    let mut paths = BTreeMap::new();
    let mut workbooks = Vec::new();
    for path in files {
        let file = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Hidden files and spreadsheets' lock files are no tables.
        let Some((name, extension)) = file.rsplit_once('.').filter(|_| !file.starts_with(['.', '~'])) else { continue };
        let Some(part) = part_named(name).map(|part| if is_literal(name) { name } else { part }) else { continue };
        match (part, extension) {
            (TESTS | FAULTS | KILLS | COSTS, "xlsx" | "xlsm" | "xlsb" | "xls" | "ods") => {
                workbooks.push((part.to_owned(), path));
            }
            (_, "csv" | "tsv" | "txt") => {
                if let Some(other) = paths.insert(part.to_owned(), path.clone()) {
                    let error = Error::input(format!("{} holds \"{part}\" too", other.display()));
                    return Err(error.in_file(path).help("keep one of the two, or rename the one that is a criterion"));
                }
            }
            _ => {}
        }
    }
    // A missing criterion is noticed when it is asked for; missing costs or faults would change results unseen.
    if let Some((name, path)) = workbooks.into_iter().find(|(name, _)| !paths.contains_key(name)) {
        let error = Error::input("a dataset's tables are text, and this is a workbook").in_file(path);
        return Err(
            error.help(format!("save it as {name}.csv beside it, or move it away and use `suitelab import table`"))
        );
    }
    Ok(paths)
}
