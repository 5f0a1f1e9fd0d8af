//! A suite's rows of the coverage and fault matrices.

use suitelab_model::{Error, Matrix, Result};
use suitelab_render::{Cell, Table};

use super::{headed, row};
use crate::piece::{Piece, one_of};
use crate::scope::{Case, Scope};

kinds! {
    /// How many requirements of each criterion each test meets.
    Kind::table("coverage-counts", EachSuite(coverage_counts)).takes(&[Key::Criteria]);
    /// Tests × requirements.
    Kind::table("coverage", EachSuite(coverage)).takes(&[Key::Criteria]);
    /// Each test's requirements, as a list.
    Kind::table("coverage-lists", EachSuite(coverage_lists)).takes(&[Key::Criteria]);
    /// Tests × faults.
    Kind::table("faults", EachSuite(faults)).takes(&[Key::FaultSet]);
}

const MAX_CELLS: usize = 250_000;

/// The criteria that the exhibit names, else all of the dataset's.
fn criteria<'a>(scope: &Scope<'a>, case: &Case<'a>) -> Vec<&'a String> {
    if scope.exhibit.criteria.is_empty() {
        case.dataset.criteria.keys().collect()
    } else {
        scope.exhibit.criteria.iter().collect()
    }
}

/// Draws each selected criterion on a suite.
pub(super) fn each_criterion(
    scope: &Scope,
    case: &Case,
    draw: impl Fn(&str, &Matrix) -> Result<Piece>,
) -> Result<Vec<Piece>> {
    let names = criteria(scope, case);
    let piece = |&name: &&String| {
        let matrix = case.dataset.criterion(name)?;
        check_size(case, matrix)?;
        Ok(draw(name, matrix)?.about(one_of(&names, name)))
    };
    names.iter().map(piece).collect()
}

pub(crate) fn check_size(case: &Case, matrix: &Matrix) -> Result<()> {
    match case.suite.tests.len() * matrix.width() {
        0..=MAX_CELLS => Ok(()),
        cells => Err(Error::input(format!("the matrix has {cells} cells, and a report shows at most {MAX_CELLS}"))
            .help("name a smaller suite; the whole matrix is in the dataset")),
    }
}

/// 1 or 0, unless the test was never run on the column.
pub(crate) fn entry(matrix: &Matrix, test: usize, column: usize) -> Option<usize> {
    let is_unknown = matrix.unknown().is_some_and(|unknown| unknown.get(test, column));
    if matrix.get(test, column) { Some(1) } else { (!is_unknown).then_some(0) }
}

fn ones_and_zeros(case: &Case, matrix: &Matrix) -> Table {
    let mut table = headed(&["Test"], matrix.columns().iter().map(String::as_str).chain(["Total"]));
    for &test in &case.suite.tests {
        let cell = |column| Cell::from(entry(matrix, test, column)).emphasised(matrix.get(test, column));
        table.row(row(&[case.name(test)], (0..matrix.width()).map(cell).chain([matrix.row(test).len().into()])));
    }
    table
}

fn reading(matrix: &Matrix, meaning: &str) -> String {
    let unknown = if matrix.unknown().is_some() { " A dash marks a cell that was never run." } else { "" };
    format!("1 means that the test {meaning}.{unknown}")
}

fn coverage(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    each_criterion(scope, case, |name, matrix| {
        let reading = reading(matrix, &format!("meets the requirement of the criterion {name}"));
        Ok(Piece::table("Coverage matrix", reading, ones_and_zeros(case, matrix)))
    })
}

fn coverage_lists(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    each_criterion(scope, case, |name, matrix| {
        let mut table = Table::new(["Test", "Covers", "Total"]);
        for &test in &case.suite.tests {
            let covered: Vec<&str> =
                matrix.row(test).iter().map(|&at| matrix.columns()[at as usize].as_str()).collect();
            table.row(row(&[case.name(test), &covered.join(", ")], [covered.len().into()]));
        }
        Ok(Piece::table("Coverage of each test", format!("The requirements of the criterion {name}."), table))
    })
}

fn coverage_counts(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    let names = criteria(scope, case);
    let matrices: Vec<&Matrix> = names.iter().map(|name| case.dataset.criterion(name)).collect::<Result<_>>()?;
    let mut table = headed(&["Test"], names);
    for &test in &case.suite.tests {
        table.row(row(&[case.name(test)], matrices.iter().map(|matrix| matrix.row(test).len().into())));
    }
    let reading = "The number of each criterion's requirements that the test meets.";
    Ok(vec![Piece::table("Requirements that each test meets", reading, table)])
}

fn faults(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    scope.each_fault_set(case, |_, matrix| {
        check_size(case, matrix)?;
        Ok(Piece::table("Fault matrix", reading(matrix, "detects the fault"), ones_and_zeros(case, matrix)))
    })
}
