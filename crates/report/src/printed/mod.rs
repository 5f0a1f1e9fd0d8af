//! A paper's values beside those of a table or a figure.

mod cells;
mod scores;

pub(crate) use scores::{PrintedScores, Statistic};
use suitelab_experiment::exhibit::{Exhibit, TableKind};
use suitelab_experiment::{PrintedValues, Study};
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

impl Layout {
    /// There is none for a kind that takes no printed values.
    pub(crate) fn of(kind: TableKind) -> Option<Self> {
        use TableKind::*;
        match kind {
            Summary | BySubject | Range | Trials => Some(Self::Scores),
            Similarity | CombinedSimilarity | Diversity | SbgaMetrics | SbgaSignatures | SbgaGroups => {
                Some(Self::Pairs)
            }
            ListedPairs => Some(Self::Lists),
            TTest | Effects | Ranking | SweepMeans | SweepEffects | SweepBest | Adequacy | Subsumption => None,
            _ => Some(Self::Rows),
        }
    }
}

/// The file that an exhibit names.
pub(crate) fn of<'a, Kind>(study: &'a Study, exhibit: &Exhibit<Kind>) -> Option<&'a PrintedValues> {
    study.printed_values.iter().find(|values| Some(&values.name) == exhibit.printed.as_ref())
}

/// Checks what can be known of a file before any trial has run.
pub(crate) fn check(study: &Study, values: &PrintedValues, layout: Layout) -> Result<()> {
    match layout {
        Layout::Scores => scores::read(study, values).map(drop),
        Layout::Pairs => cells::check_pairs(values),
        Layout::Lists | Layout::Rows => Ok(()),
    }
}

/// Sets the exhibit's printed values into its pieces, where the kind has not done so itself, and lays the tables out.
pub(crate) fn set_into(pieces: &mut [Piece], scope: &Scope, layout: Option<Layout>) -> Result<()> {
    let (paper, mut unplaced) = (&scope.results.study.paper, Vec::new());
    match (scope.printed, layout, &mut *pieces) {
        (None, ..) | (_, None, _) => {}
        (Some(_), Some(Layout::Scores), _) => unplaced = PrintedScores::new(scope)?.unknown_names(),
        (Some(values), Some(layout), [Piece { content: Content::Table(table), .. }]) => {
            unplaced = match layout {
                Layout::Pairs => cells::by_pair(table, values, paper),
                Layout::Lists => cells::by_list(table, values, paper),
                _ => cells::by_row(table, values, paper)?,
            };
        }
        (Some(values), ..) => {
            let error = Error::input(format!("{} holds one table, and this entry gives {}", values.name, pieces.len()));
            return Err(error.help("select one subject, suite, criterion, technique and fault set"));
        }
    }
    for piece in pieces.iter_mut() {
        if let Content::Table(table) = &mut piece.content
            && table.has_printed()
        {
            (*table, piece.has_printed) = (table.with_printed(), true);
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
fn cell(text: &str, number: &Result<Option<f64>>) -> Cell {
    let decimals = text.rsplit_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    match number {
        Ok(Some(_)) if text.contains(['e', 'E']) => Cell::text(text),
        Ok(number) => Cell::number(*number, decimals),
        Err(_) => Cell::text(text),
    }
}
