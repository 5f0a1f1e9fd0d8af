//! Where the dataset's requirements stand, and which tests reach them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use suitelab_model::details::{OUTSIDE_TESTS, Requirement};
use suitelab_model::{Criterion, Dataset, IN_FIXTURE, Matrix, Rows};

/// Java's static initializers, which are credited to the first test that loads the class.
const INITIALIZER: &str = "<clinit>";

pub(super) const AT_IMPORT: &str = "may be run outside any test, as at import";

/// A matrix of [`Coverage`], and a column of it.
pub(super) type Column = (usize, usize);
pub(super) type Lines<'a> = BTreeMap<usize, Vec<(&'a Requirement, Column)>>;

/// The dataset's requirements by file and line.
pub(super) struct Coverage<'a> {
    dataset: &'a Dataset,
    matrices: Vec<(&'a Matrix, Vec<u32>)>,
    files: BTreeMap<&'a str, Lines<'a>>,
    /// The columns that may act on tests which do not cover them, with the reason.
    shared: BTreeMap<Column, &'static str>,
}

impl<'a> Coverage<'a> {
    pub(super) fn new(dataset: &'a Dataset) -> Self {
        let mut files: BTreeMap<_, _> =
            dataset.details.sources.keys().map(|file| (file.as_str(), Lines::new())).collect();
        let (mut columns, mut matrices) = (HashMap::new(), Vec::new());
        let selects = |name: &str| Criterion::named(name).is_none_or(Criterion::selects);
        for (criterion, matrix) in dataset.criteria.iter().filter(|(name, _)| selects(name)) {
            columns
                .extend(matrix.columns().iter().zip(0..).map(|(name, at)| ((criterion, name), (matrices.len(), at))));
            matrices.push((matrix, matrix.column_counts()));
        }
        let mut shared = BTreeMap::new();
        for place in dataset.details.requirements.iter().filter(|place| place.line > 0 && !place.file.is_empty()) {
            let Some(&column) = columns.get(&(&place.criterion, &place.requirement)) else { continue };
            files.entry(&place.file).or_default().entry(place.line as usize).or_default().push((place, column));
            if place.text == OUTSIDE_TESTS || place.function.contains(INITIALIZER) {
                shared.insert(column, AT_IMPORT);
            } else if place.text == IN_FIXTURE {
                shared.insert(column, "is run by a fixture, which later tests may share");
            }
        }
        Self { dataset, matrices, files, shared }
    }

    pub(super) fn lines(&self, file: &str) -> &Lines<'a> {
        &self.files[file]
    }

    pub(super) fn source(&self, file: &str) -> Option<&'a Vec<String>> {
        self.dataset.details.sources.get(file)
    }

    /// Why one of the columns may act on tests that do not cover it.
    pub(super) fn sharing(&self, columns: &[Column]) -> Option<&'static str> {
        columns.iter().find_map(|column| self.shared.get(column).copied())
    }

    pub(super) fn is_run(&self, (matrix, at): Column) -> bool {
        self.matrices[matrix].1[at] > 0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.values().all(Lines::is_empty)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &'a str> {
        self.files.keys().copied()
    }

    pub(super) fn is_blank(&self, test: usize) -> bool {
        self.matrices.iter().all(|(matrix, _)| matrix.row(test).is_empty())
    }

    /// For each test, whether it covers one of the columns.
    pub(super) fn reaching(&self, columns: &BTreeSet<Column>) -> Vec<bool> {
        self.any_of(columns, |matrix| Some(matrix))
    }

    /// For each test, whether its cell in one of the columns is unknown.
    pub(super) fn never_run(&self, columns: &BTreeSet<Column>) -> Vec<bool> {
        self.any_of(columns, Matrix::unknown)
    }

    fn any_of(&self, columns: &BTreeSet<Column>, cells: fn(&Matrix) -> Option<&Rows>) -> Vec<bool> {
        let has = |test, &(matrix, at): &Column| cells(self.matrices[matrix].0).is_some_and(|rows| rows.get(test, at));
        (0..self.dataset.tests.len()).map(|test| columns.iter().any(|column| has(test, column))).collect()
    }
}
