//! Tables of tests: one reader for `import table` and for the files of a dataset's folder.

pub(crate) mod costs;
pub(crate) mod header;
mod long;
mod marks;
pub(crate) mod sums;
mod wide;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use suitelab_model::details::Requirement;
use suitelab_model::{Matrix, Result, canonical_name, look_alike_warning};

use crate::{Row, Sheet};

/// The most cells of a worksheet, and the most that a long table may leave unknown.
pub(crate) const MAX_CELLS: usize = 50_000_000;

/// The caveat for kills that are stored as lists of killed mutants.
pub(crate) const NO_SURVIVORS: &str = "The kills list only mutants that some test kills, so mutation scores leave out \
                                       any that survive. To count those, give a table with a column for each mutant.";

/// The shape of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One row a test, one column an item.
    Wide,
    /// One row a cell: test, item, and perhaps a value.
    Long,
}

/// Where a table comes from, which decides how far its names are doubted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is imported, so options can settle a doubt.
    Import,
    /// It lies in a folder that a user made.
    Folder,
    /// It lies in a folder that suitelab wrote, where a test may really be named `Total`.
    Written,
}

impl Origin {
    /// How to use an option of `import table`, as a part of a sentence.
    pub(crate) fn pass(self, option: &str) -> String {
        match self {
            Self::Import => format!("pass {option}"),
            _ => format!("use `suitelab import table FILE {option} --out DATASET`"),
        }
    }

    /// What two names have in common if they are the same name.
    fn key(self, name: &str) -> Cow<'_, str> {
        if self == Self::Written { name.into() } else { canonical_name(name) }
    }
}

pub(crate) struct Table {
    /// Its first column names the rows.
    pub sheet: Sheet,
    /// The other columns that count.
    pub columns: Vec<usize>,
    pub origin: Origin,
    /// Whether the header names the tests.
    is_turned: bool,
}

/// A matrix with its tests, as a table has them.
pub(crate) struct Contents {
    pub tests: Vec<String>,
    pub matrix: Matrix,
    /// The file and line of each item, if the table has them. Their criterion is left empty.
    pub places: Vec<Requirement>,
    /// Whether an item is known only by the tests that have it, so that the others are missing.
    pub lists_only_ones: bool,
    pub warnings: Vec<String>,
}

impl Table {
    /// A table with a column of tests.
    pub(crate) fn parse(path: &Path, text: String, origin: Origin) -> Result<Self> {
        let turn = origin.pass("--tests-in-columns");
        let expected = format!("a header with a column named \"test\"; if the header names the tests, {turn}");
        // A folder's tests.csv may hold names alone.
        let is_header =
            |row: &[String]| header::test_column(row).is_some() && (row.len() > 1 || origin != Origin::Import);
        let mut sheet = Sheet::parse(path, text, &expected, is_header)?;
        let front = header::test_column(sheet.header()).unwrap_or(0);
        sheet.bring_to_front(front);
        let width = sheet.header().len();
        let has_index = front > 0 && width > 2 && header::is_index(&sheet, 1);
        Ok(Self { columns: (1 + usize::from(has_index)..width).collect(), sheet, origin, is_turned: false })
    }

    /// An imported table whose header names the tests.
    pub(crate) fn parse_turned(path: &Path, text: String) -> Result<Self> {
        let expected = "a header that names the tests after its first cell";
        let sheet = Sheet::parse(path, text, expected, header::names_columns)?;
        Ok(Self { columns: (1..sheet.header().len()).collect(), sheet, origin: Origin::Import, is_turned: true })
    }

    /// Reads the matrix, in the layout that the table shows unless one is `given`.
    pub(crate) fn matrix(&self, given: Option<Layout>) -> Result<Contents> {
        let mut columns = self.columns.clone();
        columns.retain(|&column| !header::is_remark(self, column));
        if columns.is_empty() {
            columns.clone_from(&self.columns);
        }
        let layout = match given {
            Some(layout) => layout,
            // Remarks make a long table look wide, so it is first tried without them.
            None => match header::layout(self, &columns) {
                Err(_) if columns.len() < self.columns.len() => header::layout(self, &self.columns)?,
                layout => layout?,
            },
        };
        let mut contents = match layout {
            Layout::Wide => wide::read(self, given.is_some())?,
            Layout::Long => long::read(self, &columns)?,
        };
        if self.origin != Origin::Written {
            let Contents { tests, matrix, warnings, .. } = &mut contents;
            sums::check_tests(tests, matrix)
                .and_then(|()| sums::check_items(matrix))
                .map_err(|error| error.in_file(self.sheet.path()))?;
            warnings.extend(look_alike_warning("items", matrix.columns()));
        }
        Ok(contents)
    }

    /// The names of rows that each have one of their own, and what `read` makes of each row.
    pub(crate) fn named_rows<T>(&self, mut read: impl FnMut(&Row) -> Result<T>) -> Result<(Vec<String>, Vec<T>)> {
        let (mut seen, mut names, mut values) = (HashSet::new(), Vec::new(), Vec::new());
        for row in self.sheet.rows() {
            let row = row?;
            let name = self.name(&row)?;
            if !seen.insert(self.origin.key(name).into_owned()) {
                let what = self.row_noun();
                let error = row.error(format!("{what} \"{name}\" has a second row"));
                return Err(error.help(format!("keep one row for each {what}")));
            }
            names.push(name.to_owned());
            values.push(read(&row)?);
        }
        Ok((names, values))
    }

    fn name<'a>(&self, row: &'a Row) -> Result<&'a str> {
        let what = self.row_noun();
        match row.cell(0) {
            "" => {
                let error = row.error(format!("the row has no {what} name"));
                Err(error.help(format!("name the {what}, or remove the row")))
            }
            name if self.origin != Origin::Written && sums::is_total(name) => {
                Err(row.error(format!("the row \"{name}\" seems to be a sum")).help(sums::HELP))
            }
            name => Ok(name),
        }
    }

    /// A warning that names the columns other than those `used`, if there are any.
    fn passed_over(&self, used: &[usize]) -> Option<String> {
        let others = self.columns.iter().filter(|column| used.binary_search(column).is_err());
        let names: Vec<&str> = others.map(|&column| self.sheet.header()[column].as_str()).collect();
        (!names.is_empty())
            .then(|| format!("columns of notes or costs are no part of the matrix: {}", names.join(", ")))
    }

    fn row_noun(&self) -> &'static str {
        if self.is_turned { "requirement" } else { "test" }
    }
}
