//! Each variable's du-paths, and the tests that cover them.

use std::collections::HashMap;

use indexmap::IndexSet;
use suitelab_experiment::Subject;
use suitelab_model::details::Requirement;
use suitelab_model::{Criterion, Dataset, Error, Matrix, Result, distinct};
use suitelab_render::Table;

use super::matrix::check_size;
use super::row;
use crate::grouped::grouped;
use crate::piece::Piece;
use crate::scope::{Case, Scope};

kinds! {
    /// Each variable's du-paths, definition-clear or not, with the tests that cover them.
    Kind::table("du-paths", EachSuite(|_, case| Ok(vec![of_case(case)?])));
    /// The lines on which each variable is defined and used.
    Kind::table("variables", EachSubject(variables));
}

/// The measured requirements by criterion and name.
type Recorded<'a> = HashMap<(&'a str, &'a str), &'a Requirement>;

/// What a column of `defuse` or `nondc` stands for.
struct Path<'a> {
    /// The name, and the function that defines it where that is known.
    variable: (&'a str, &'a str),
    /// The line and, where known, the file of the definition and of the use.
    ends: [(String, &'a str); 2],
}

impl<'a> Path<'a> {
    /// A column such as `DEF3-U7`. The text of a definition is its target, then perhaps " in " and the assignment.
    fn measured(recorded: &Recorded<'a>, criterion: &'a str, column: &'a str) -> Option<Self> {
        let (used, defined) =
            (recorded.get(&(criterion, column))?, recorded.get(&(Criterion::Def.name(), column.split_once('-')?.0))?);
        let ends = [*defined, *used].map(|end| (end.line.to_string(), end.file.as_str()));
        Some(Self { variable: (defined.text.split(" in ").next()?, &defined.function), ends })
    }

    /// A column such as `total:2'-46`.
    fn named(column: &'a str) -> Option<Self> {
        let (variable, lines) = column.rsplit_once(':')?;
        let lines = lines.split_once(['-', '–'])?;
        Some(Self { variable: (variable.trim(), ""), ends: [lines.0, lines.1].map(|line| (line.trim().into(), "")) })
    }

    /// The ends in source order. A printed line may bear a mark, as 2' does.
    fn order(&self) -> [(&'a str, Option<u64>); 2] {
        let number = |line: &str| line.trim_end_matches(|it: char| !it.is_ascii_digit()).parse().ok();
        self.ends.each_ref().map(|(line, file)| (*file, number(line)))
    }
}

/// A column of `defuse` or `nondc`.
struct Column<'a> {
    path: Path<'a>,
    matrix: &'a Matrix,
    at: usize,
    is_clear: bool,
}

/// The definition-clear paths, and then the others.
fn paths(dataset: &Dataset) -> Result<Vec<Column<'_>>> {
    let requirements = dataset.details.requirements.iter();
    let recorded: Recorded = requirements.map(|it| ((it.criterion.as_str(), it.requirement.as_str()), it)).collect();
    let clear = (Criterion::DefUse.name(), true, dataset.criterion(Criterion::DefUse.name())?);
    let overwritten =
        dataset.criteria.get(Criterion::NonDc.name()).map(|matrix| (Criterion::NonDc.name(), false, matrix));
    let mut columns = Vec::new();
    for (criterion, is_clear, matrix) in [clear].into_iter().chain(overwritten) {
        for (at, name) in matrix.columns().iter().enumerate() {
            let path = Path::measured(&recorded, criterion, name).or_else(|| Path::named(name));
            let path = path.ok_or_else(|| {
                Error::input(format!("column \"{name}\" of {criterion} does not say which du-path it is"))
                    .help("name the columns variable:definition-use, as in total:2-46, or use `suitelab measure`")
            })?;
            columns.push(Column { path, matrix, at, is_clear });
        }
    }
    Ok(columns)
}

fn is_one_file(columns: &[Column]) -> bool {
    columns.iter().flat_map(|column| &column.path.ends).all(|(_, file)| *file == columns[0].path.ends[0].1)
}

fn place((line, file): &(String, &str), is_one_file: bool) -> String {
    if is_one_file { line.clone() } else { format!("{file}:{line}") }
}

/// Where each variable is defined and used.
fn variables(_: &Scope, subject: &Subject) -> Result<Vec<Piece>> {
    let paths = paths(&subject.dataset)?;
    let is_one_file = is_one_file(&paths);
    let variables = grouped(paths.iter().map(|column| (column.path.variable, &column.path)));
    let mut table = Table::new(["Variable", "Defined at", "Used at"]);
    for (&(name, function), paths) in &variables {
        let lines = [0, 1].map(|end| {
            let mut paths = paths.clone();
            paths.sort_by_key(|path| path.order()[end]);
            distinct(paths.iter().map(|path| place(&path.ends[end], is_one_file))).join(", ")
        });
        let is_shared = variables.keys().filter(|other| other.0 == name).count() > 1;
        table.row([if is_shared { format!("{name} in {function}") } else { name.to_owned() }].into_iter().chain(lines));
    }
    let reading = "The lines at the two ends of each variable's du-paths. A definition or a use is listed if some \
                   test of the pool takes a du-path with it.";
    Ok(vec![Piece::table("Definitions and uses of each variable", reading, table)])
}

fn of_case(case: &Case) -> Result<Piece> {
    let mut columns = paths(case.dataset)?;
    columns.iter().try_for_each(|column| check_size(case, column.matrix))?;
    let variables: IndexSet<_> = columns.iter().map(|column| column.path.variable).collect();
    columns.sort_by_cached_key(|column| (variables.get_index_of(&column.path.variable), column.path.order()));

    let is_one_file = is_one_file(&columns);
    let mut table =
        Table::new(["Variable", "Defined at", "Used at", "Definition-clear", "Column", "Tests that cover it"]);
    for Column { path: Path { variable: (name, function), ends }, matrix, at, is_clear } in columns {
        let variable = if function.is_empty() { name.to_owned() } else { format!("{name} in {function}") };
        let [defined, used] = ends.map(|end| place(&end, is_one_file));
        let cells = [is_clear.into(), (&matrix.columns()[at]).into(), case.covering(matrix, at).into()];
        table.row(row(&[&variable, &defined, &used], cells));
    }
    let mut reading = "A path runs from the line of a definition to the line of a use. It is definition-clear if the \
                       variable is not defined again on the way."
        .to_owned();
    if case.dataset.details.requirements.iter().any(|requirement| requirement.criterion == Criterion::Def) {
        reading += " These are the paths that some test of the pool took. A variable is named as its definition writes \
                    it. A definition and a use that are joined in both ways have two rows.";
    }
    Ok(Piece::table("Du-paths of each variable", reading, table))
}
