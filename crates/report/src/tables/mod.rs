//! The kinds of table.

pub(crate) mod adequacy;
mod annotated;
mod best;
mod criteria;
mod du_paths;
mod effect;
mod independent_paths;
pub(crate) mod matrix;
mod pairs;
mod program;
mod ps;
mod ranking;
mod sbga;
mod scores;
pub(crate) mod similarity;
mod sweep;
mod t_test;
pub(crate) mod traces;

use suitelab_experiment::exhibit::TableKind;
use suitelab_model::{Error, Result};
use suitelab_render::{Cell, Table};

use crate::piece::Piece;
use crate::scope::Scope;

pub(crate) fn draw(kind: TableKind, scope: &Scope) -> Result<Vec<Piece>> {
    match kind {
        TableKind::Summary => scores::summary(scope),
        TableKind::BySubject => scores::by_subject(scope),
        TableKind::Range => scores::range(scope),
        TableKind::Trials => scores::trials(scope),
        TableKind::Ranks => scores::ranks(scope),
        TableKind::Ranking => ranking::draw(scope),
        TableKind::SweepMeans => sweep::means(scope),
        TableKind::SweepEffects => sweep::effects(scope),
        TableKind::SweepBest => best::draw(scope),
        TableKind::TTest => t_test::draw(scope),
        TableKind::Effects => crate::by_design::table(scope),
        TableKind::Subjects => Ok(vec![program::subjects(scope)]),
        TableKind::Traces => traces::summary(scope),
        TableKind::Planted => traces::planted(scope),
        TableKind::Source => program::source(scope),
        TableKind::Tests => program::tests(scope),
        TableKind::Criteria => criteria::descriptions(scope),
        TableKind::Requirements => criteria::requirements(scope),
        TableKind::DuPaths => du_paths::draw(scope),
        TableKind::Variables => du_paths::variables(scope),
        TableKind::IndependentPaths => independent_paths::draw(scope),
        TableKind::CoverageCounts => matrix::coverage_counts(scope),
        TableKind::Coverage => matrix::coverage(scope),
        TableKind::CoverageLists => matrix::coverage_lists(scope),
        TableKind::Faults => matrix::faults(scope),
        TableKind::Adequacy => adequacy::adequacy(scope),
        TableKind::Survivors => adequacy::survivors(scope),
        TableKind::AnnotatedSource => annotated::draw(scope),
        TableKind::Subsumption => crate::subsumption::tables(scope),
        TableKind::Similarity => similarity::by_criterion(scope),
        TableKind::CombinedSimilarity => similarity::combined(scope),
        TableKind::Diversity => similarity::diversity(scope),
        TableKind::Clusters => similarity::clusters(scope),
        TableKind::Weights => similarity::weights(scope),
        TableKind::SbgaMetrics => sbga::metrics(scope),
        TableKind::SbgaSignatures => sbga::signatures(scope),
        TableKind::SbgaGroups => sbga::groups(scope),
        TableKind::SbgaEdges => sbga::edges(scope),
        TableKind::PairGroups => ps::groups(scope),
        TableKind::ListedPairs => ps::listed(scope),
    }
}

/// A table whose header is some fixed columns and then further ones.
fn headed(first: &[&str], further: impl IntoIterator<Item = impl Into<String>>) -> Table {
    Table::new(first.iter().map(ToString::to_string).chain(further.into_iter().map(Into::into)))
}

/// A row of some texts and then further cells.
fn row(first: &[&str], further: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    first.iter().map(|&text| Cell::text(text)).chain(further).collect()
}

/// The error of a table that needs what only a measurement records.
pub(crate) fn unmeasured(what: &str) -> Error {
    Error::input(format!("the dataset does not hold {what}"))
        .help("name a subject that suitelab measured, or choose another kind")
}
