//! A paper's values beside those of a table or a figure.

mod cells;
mod scores;

pub(crate) use scores::{PrintedScores, Statistic};
use suitelab_experiment::exhibit::Exhibit;
use suitelab_experiment::{PrintedRow, PrintedValues, Study};
use suitelab_model::{Error, Result};
use suitelab_render::Cell;

use crate::piece::{Content, Piece};
use crate::scope::Scope;
use crate::words::short_list;

/// How a file of printed values says where each of them belongs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// By technique and metric, and perhaps by subject and suite.
    Scores,
    /// By two tests, and perhaps by what is compared.
    Pairs,
    /// A list for each of the table's columns.
    Lists,
    /// As the table itself is laid out.
    Rows,
}

/// The file that an exhibit names.
pub(crate) fn of<'a>(study: &'a Study, exhibit: &Exhibit) -> Option<&'a PrintedValues> {
    study.printed_values.iter().find(|values| Some(&values.name) == exhibit.printed.as_ref())
}

/// Checks what can be known of a file before any trial has run.
pub(crate) fn check(study: &Study, values: &PrintedValues, layout: Layout) -> Result<()> {
    match layout {
        Layout::Scores => scores::check(study, values),
        Layout::Pairs => cells::PairColumns::of(values, &study.paper).map(drop),
        Layout::Lists | Layout::Rows => Ok(()),
    }
}

/// Sets the exhibit's printed values into its pieces, where the kind has not done so itself, and lays the tables out.
pub(crate) fn set_into(pieces: &mut [Piece], scope: &Scope) -> Result<()> {
    let (paper, layout, mut placed) = (&scope.results.study.paper, scope.kind.printed, cells::Placed::default());
    match (scope.printed, layout, &mut *pieces) {
        (None, ..) | (_, None, _) => {}
        (Some(_), Some(Layout::Scores), _) => placed.unplaced = PrintedScores::new(scope)?.unknown,
        (Some(values), Some(layout), [Piece { content: Content::Table(table), .. }]) => {
            let is_test = |name: &String| scope.subjects.iter().any(|subject| subject.dataset.tests.contains(name));
            placed = match layout {
                Layout::Pairs => cells::by_pair(table, !is_test(&table.header()[1]), values, paper)?,
                Layout::Lists => cells::by_list(table, values, &scope.results.study)?,
                Layout::Rows | Layout::Scores => cells::by_row(table, values, paper)?,
            };
        }
        (Some(values), ..) => {
            let error = Error::input(format!("{} holds one table, and this entry gives {}", values.name, pieces.len()));
            return Err(error.help("select one subject, suite, criterion, technique and fault set"));
        }
    }
    let unplaced: Vec<String> = placed.unplaced.into_iter().filter(|name| !name.trim().is_empty()).collect();
    for piece in pieces.iter_mut() {
        if let Content::Table(table) = &mut piece.content
            && table.has_printed()
        {
            if layout == Some(Layout::Scores) {
                placed.names =
                    cells::text_columns(table).into_iter().zip(0..).take_while(|(column, at)| column == at).count();
            }
            (*table, piece.has_printed) = (table.with_printed(placed.names), true);
        }
        if piece.has_printed {
            piece.reading += &format!(" Printed values are {}'s; they are inputs, not results.", paper.called);
        }
        if piece.has_printed && !unplaced.is_empty() {
            piece.reading += &format!(" What it prints for {} has no place here.", short_list(&unplaced));
        }
    }
    match scope.printed.filter(|_| pieces.iter().all(|piece| !piece.has_printed)) {
        Some(values) => Err(Error::input(format!("no value of {} has a place here", values.name))
            .help("use this table's names in the file, or translate them under [paper] names")),
        None => Ok(()),
    }
}

/// A printed number with the decimals that it was printed to, or else the text.
fn cell(row: &PrintedRow, column: usize) -> Cell {
    let text = &row.texts[column];
    let Ok(number) = &row.numbers[column] else { return Cell::text(text) };
    let plain =
        number.filter(|_| text.contains(['e', 'E'])).map_or_else(|| text.to_owned(), |number| number.to_string());
    Cell::number(*number, plain.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len()))
}
