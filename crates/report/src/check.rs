//! What can be known to be wrong with an exhibit before any trial has run.

use std::collections::BTreeSet;

use suitelab_experiment::exhibit::{Exhibit, FigureKind, TableKind};
use suitelab_experiment::{Study, Suites};
use suitelab_model::{Error, Metric, Needs, Result};

use crate::printed::{self, Layout};
use crate::scope::labelled;

const SCORES: &[&str] = &["subjects", "suites", "techniques", "metrics", "fault_set"];

/// Checks the keys and names of a study's tables and figures, so that a slip need not cost a run.
pub fn check(study: &Study) -> Result<()> {
    let at = |offset| move |error: Error| error.at(study.file.path(), study.file.line(offset));
    let tested = study.hypotheses.iter().map(|hypothesis| &hypothesis.metric);
    scored(study, study.metrics.iter().chain(tested)).map_err(|error| error.in_file(study.file.path()))?;
    for table in &study.tables {
        let kind = table.get_ref().kind;
        exhibit(study, table.get_ref(), table_keys(kind), Layout::of(kind)).map_err(at(table.span().start))?;
    }
    for figure in &study.figures {
        let kind = figure.get_ref().kind;
        exhibit(study, figure.get_ref(), figure_keys(kind), figure_layout(kind)).map_err(at(figure.span().start))?;
    }
    Ok(())
}

fn scored<'a>(study: &Study, mut metrics: impl Iterator<Item = &'a Metric>) -> Result<()> {
    let lacks_optimum = |metric: &&Metric| metric.definition().needs == Some(Needs::Optimum) && study.gap.is_none();
    if let Some(metric) = metrics.find(lacks_optimum) {
        let error = Error::input(format!("the metric {metric} is asked for, and the study seeks no optimum"));
        return Err(error.help("add gap = \"size\" or gap = \"cost\" at the top of the study"));
    }
    Ok(())
}

/// How a kind of figure takes printed values, if it does.
pub(crate) fn figure_layout(kind: FigureKind) -> Option<Layout> {
    (kind == FigureKind::Bars).then_some(Layout::Scores)
}

pub(crate) fn table_keys(kind: TableKind) -> &'static [&'static str] {
    use TableKind::*;
    match kind {
        Summary | BySubject | Range | Trials | Ranking | SweepMeans | SweepEffects | SweepBest => SCORES,
        Ranks => &["subjects", "suites", "techniques", "fault_set"],
        TTest => &["hypotheses", "fault_set", "design"],
        Effects => &["hypotheses", "fault_set"],
        IndependentPaths => &["subjects", "suites", "functions"],
        Subjects | Source | Variables | Traces | Planted => &["subjects"],
        Tests | DuPaths => &["subjects", "suites"],
        Survivors | AnnotatedSource | Subsumption => &["subjects", "suites"],
        Adequacy => &["subjects", "suites", "by"],
        Criteria => &["criteria"],
        Requirements | Coverage | CoverageLists | CoverageCounts => &["subjects", "suites", "criteria"],
        Faults => &["subjects", "suites", "fault_set"],
        Similarity | Diversity | Clusters | Weights => &["subjects", "suites", "techniques", "criteria"],
        SbgaEdges => &["subjects", "suites", "techniques", "cluster"],
        _ => &["subjects", "suites", "techniques"],
    }
}

pub(crate) fn figure_keys(kind: FigureKind) -> &'static [&'static str] {
    match kind {
        FigureKind::Bars | FigureKind::Boxes => &["subjects", "suites", "techniques", "metrics", "fault_set", "by"],
        FigureKind::Effects => &["hypotheses", "fault_set"],
        FigureKind::RepeatLengths | FigureKind::RepeatDurations => &["subjects", "mode"],
        FigureKind::CriticalDifference => SCORES,
        FigureKind::SweepMap => &["subjects", "suites", "techniques", "metrics", "fault_set", "keys"],
        FigureKind::SubsumptionGraph => &["subjects", "suites"],
        FigureKind::Pareto => &["subjects", "suites", "techniques"],
        FigureKind::FaultMap => &["subjects", "suites", "fault_set"],
        FigureKind::Curves | FigureKind::TradeOff => &["subjects", "suites", "techniques", "fault_set"],
        FigureKind::Dendrogram | FigureKind::SimilarityMap => &["subjects", "suites", "techniques", "criteria"],
        _ => &["subjects", "functions"],
    }
}

/// Whether a kind that selects by these keys shows the results of one design.
pub(crate) fn has_design(keys: &[&str]) -> bool {
    keys.contains(&"suites") || keys.contains(&"design")
}

fn exhibit<Kind>(study: &Study, exhibit: &Exhibit<Kind>, keys: &[&str], layout: Option<Layout>) -> Result<()> {
    let lists = [
        ("subjects", &exhibit.subjects),
        ("suites", &exhibit.suites),
        ("techniques", &exhibit.techniques),
        ("criteria", &exhibit.criteria),
        ("hypotheses", &exhibit.hypotheses),
        ("functions", &exhibit.functions),
        ("keys", &exhibit.keys),
    ];
    let others = [
        ("metrics", !exhibit.metrics.is_empty()),
        ("fault_set", exhibit.fault_set.is_some()),
        ("cluster", exhibit.cluster.is_some()),
        ("by", exhibit.by.is_some()),
        ("mode", exhibit.mode.is_some()),
        ("design", exhibit.design.is_some() && !has_design(keys)),
        ("printed", exhibit.printed.is_some() && layout.is_none()),
    ];
    let mut given = lists.iter().map(|(key, names)| (*key, !names.is_empty())).chain(others);
    if let Some((key, _)) = given.find(|(key, given)| *given && !keys.contains(key)) {
        let help = format!("remove it; this kind selects by {}", keys.join(", "));
        return Err(Error::input(format!("this kind has no use for \"{key}\"")).help(help));
    }
    for (key, names) in lists {
        if let Some((_, name)) = names.iter().enumerate().find(|&(at, name)| names[..at].contains(name)) {
            return Err(Error::input(format!("\"{name}\" stands twice in {key}")).help("list it once"));
        }
    }

    scored(study, exhibit.metrics.iter())?;
    // A stored study lists no sources; its subjects are looked up as they are drawn.
    if !study.sources.is_empty() {
        known("subject", &exhibit.subjects, study.sources.iter().map(|source| source.name.clone()))?;
    }
    if let Some((values, layout)) = printed::of(study, exhibit).zip(layout) {
        printed::check(study, values, layout)?;
    }
    known("suite", &exhibit.suites, suite_names(&study.design(exhibit.design.as_deref())?.suites))?;
    known("hypothesis", &exhibit.hypotheses, study.hypotheses.iter().map(|hypothesis| hypothesis.name.clone()))?;
    let swept: BTreeSet<&String> = study.techniques.iter().flat_map(|it| &it.grid).map(|(key, _)| key).collect();
    known("swept key", &exhibit.keys, swept.into_iter().cloned())?;
    if ![0, 2].contains(&exhibit.keys.len()) {
        return Err(Error::input("a map shows two keys").help("name the key of the rows, then that of the columns"));
    }
    labelled(study, &exhibit.techniques).map(drop)
}

fn known(what: &str, names: &[String], valid: impl IntoIterator<Item = String>) -> Result<()> {
    let valid: Vec<String> = valid.into_iter().collect();
    names.iter().find(|name| !valid.contains(name)).map_or(Ok(()), |name| Err(Error::unknown(what, name, &valid)))
}

pub(crate) fn suite_names(suites: &Suites) -> Vec<String> {
    match suites {
        Suites::Fixed(lists) => lists.iter().map(|(name, _)| name.clone()).collect(),
        Suites::Files(files) => files.names(),
        Suites::Repeated { count } | Suites::Random { count, .. } | Suites::Adequate { count, .. } => {
            (1..=*count).map(|n| n.to_string()).collect()
        }
        Suites::BySize { count, sizes } => {
            sizes.iter().flat_map(|size| (1..=*count).map(move |n| format!("{size}-{n}"))).collect()
        }
        _ => vec!["pool".into()],
    }
}
