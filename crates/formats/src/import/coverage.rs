//! Gathering the requirements that coverage tools place by file and line.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use suitelab_model::Dataset;
use suitelab_model::details::{OUTSIDE_TESTS, Requirement};

use super::Imported;
use super::cells::{Cells, Names};
use super::odd::Odd;

/// A requirement as a tool reports it.
#[derive(Clone, Copy, Default)]
pub(super) struct Point<'a> {
    pub(super) criterion: &'static str,
    pub(super) file: &'a str,
    pub(super) line: u32,
    /// Tells it from the criterion's other requirements on the line.
    pub(super) label: &'a str,
    pub(super) function: &'a str,
    pub(super) text: &'a str,
    /// Where a function ends, if the tool says so.
    pub(super) last_line: Option<u32>,
}

impl<'a> Point<'a> {
    pub(super) fn line(file: &'a str, line: u32) -> Self {
        Self { criterion: "line", file, line, ..Self::default() }
    }
}

/// A dataset's criteria in the making.
#[derive(Default)]
pub(super) struct Coverage {
    pub(super) tests: Names,
    criteria: BTreeMap<&'static str, (Cells, Vec<Requirement>)>,
    /// The last line and the name of each function, by file and first line.
    functions: BTreeMap<String, BTreeMap<u32, (u32, String)>>,
    name: String,
}

impl Coverage {
    /// Notes that a requirement exists, and that a test covers it if one is given.
    pub(super) fn add(&mut self, point: Point<'_>, covered_by: Option<u32>) {
        // A column is named by its place and not by a count, so that it is the same in every import.
        self.name.clear();
        let _ = write!(self.name, "{}:{}", point.file, point.line);
        if !point.label.is_empty() {
            self.name.push(':');
            // The sparse form cannot hold a name with a space.
            self.name.extend(point.label.chars().map(|letter| if letter.is_whitespace() { '_' } else { letter }));
        }
        if let Some(last) = point.last_line {
            let functions = self.functions.entry(point.file.to_owned()).or_default();
            functions.entry(point.line).or_insert_with(|| (last, point.function.to_owned()));
        }
        let (cells, requirements) = self.criteria.entry(point.criterion).or_default();
        let column = cells.columns.number(&self.name);
        match requirements.get_mut(column as usize) {
            Some(known) if known.text.is_empty() || point.text == OUTSIDE_TESTS => {
                point.text.clone_into(&mut known.text)
            }
            Some(_) => {}
            None => requirements.push(Requirement {
                criterion: point.criterion.to_owned(),
                requirement: self.name.clone(),
                file: point.file.to_owned(),
                line: point.line,
                function: point.function.to_owned(),
                text: point.text.to_owned(),
            }),
        }
        if let Some(test) = covered_by {
            cells.set(test, column);
        }
    }

    /// The dataset, with its columns in the order of the source.
    pub(super) fn into_dataset(self) -> Dataset {
        let mut dataset = Dataset::new(self.tests.into_vec());
        for (criterion, (cells, requirements)) in self.criteria {
            let mut sorted: Vec<_> = requirements.into_iter().enumerate().collect();
            sorted.sort_by(|(_, a), (_, b)| (&a.file, a.line, &a.requirement).cmp(&(&b.file, b.line, &b.requirement)));
            let (order, requirements): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();
            let matrix = cells.into_matrix(dataset.tests.len()).select_columns(&order);
            dataset.criteria.insert(criterion.to_owned(), matrix);
            dataset.details.requirements.extend(requirements);
        }
        for column in dataset.details.requirements.iter_mut().filter(|column| column.function.is_empty()) {
            let Some(functions) = self.functions.get(&column.file) else { continue };
            if let Some((_, (_, name))) = functions.range(..=column.line).rfind(|(_, (last, _))| column.line <= *last) {
                column.function.clone_from(name);
            }
        }
        dataset
    }
}

/// Says how many records could not be read, now and wherever the dataset is used.
pub(super) fn tell_odd(odd: &Odd, imported: &mut Imported) {
    let Some(warning) = odd.warning("records that are passed over") else { return };
    imported.warnings.push(warning);
    let caveat = format!("Records of the coverage report that could not be read, and are left out: {}.", odd.count);
    imported.dataset.caveats.push(caveat);
}

/// The deepest folder that holds all the files.
pub(super) fn common_folder(files: &[PathBuf]) -> PathBuf {
    let mut folders = files.iter().map(|file| real_folder(file));
    let first = folders.next().unwrap_or_default();
    folders
        .fold(first, |common, folder| common.iter().zip(&folder).take_while(|(a, b)| a == b).map(|(a, _)| a).collect())
}

/// The folder of a file, as an absolute path without links.
pub(super) fn real_folder(file: &Path) -> PathBuf {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// A source file as a patch would name it: with forward slashes, and relative to `root` if it lies there.
pub(super) fn source_name(path: &str, root: &Path) -> String {
    let path = Path::new(path).strip_prefix(root).ok().and_then(Path::to_str).unwrap_or(path);
    path.replace('\\', "/").trim_start_matches("./").to_owned()
}

/// The start of a line, to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(80).collect::<String>())
}
