use suitelab_model::{Dataset, Error, Result};

use super::{Case, unseeded};
use crate::pairs::Pairs;
use crate::prioritize::ps::{self as technique, Pair, by_first_mention, widen};
use crate::{Info, Options, Steps, techniques};

/// The steps of one of `ps1` to `ps6`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ps {
    /// The groups, in the order in which the technique visits them.
    pub groups: Vec<PsGroup>,
    /// Every pair, in the order in which the technique lists them.
    pub listed: Vec<(usize, usize)>,
    /// The result: the tests in the order of first mention.
    pub order: Vec<usize>,
}

/// Pairs whose similarity is equal when cut to the digits.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PsGroup {
    /// That similarity.
    pub similarity: f64,
    /// The pairs.
    pub pairs: Vec<(usize, usize)>,
}

/// The groups and listed pairs of the technique `name`, one of `ps1` to `ps6`.
///
/// Its uncut similarities are those of [`similarities`](super::similarities) with `mean = "geometric"`.
pub fn ps(name: &str, dataset: &Dataset, suite: &[usize], criteria: &[String], options: &Options) -> Result<Ps> {
    let case = Case::new(find(name)?, dataset, suite, criteria, options)?;
    let technique = technique::Ps::new(&case.settings)?;
    let similarity = technique.formula.on(&case.problem, case.problem.coverage())?;
    steps(&technique, suite, |a, b| similarity.combined(a, b))
}

/// As [`ps`], from given similarities, such as a printed table.
///
/// `similarity` is asked for each two tests of the suite, the earlier first, and must lie between 0 and 1.
pub fn ps_from_similarities(
    name: &str,
    suite: &[usize],
    similarity: impl Fn(usize, usize) -> f64,
    options: &Options,
) -> Result<Ps> {
    let technique = technique::Ps::new(&unseeded(find(name)?, &[], options)?)?;
    let values = Pairs::new(suite.len(), |a, b| similarity(suite[a], suite[b]))?;
    let mut given = crate::pairs::pairs(suite.len()).map(|pair| values[pair]);
    if let Some(value) = given.find(|value| !(0.0..=1.0).contains(value)) {
        return Err(Error::input(format!("{value} is no similarity")).help("give values from 0 to 1"));
    }
    steps(&technique, suite, |a, b| values[(a, b)])
}

fn find(name: &str) -> Result<&'static Info> {
    let variants = || techniques().filter(|info| matches!(info.steps, Some(Steps::PairLists(_))));
    let unknown = || Error::unknown("pair-listing technique", name, variants().map(|info| info.name));
    variants().find(|info| info.name == name).ok_or_else(unknown)
}

fn steps(technique: &technique::Ps, suite: &[usize], similarity: impl Fn(usize, usize) -> f64) -> Result<Ps> {
    let ranked = technique.rank(suite.len(), similarity)?;
    let groups = technique.groups(&ranked);
    let listed: Vec<Pair> = technique.list(suite.len(), groups.clone())?.collect();
    let tests = |(a, b): Pair| (suite[a], suite[b]);
    let groups = groups.into_iter().map(|group| PsGroup {
        similarity: f64::from(group[0].0) / f64::from(10u32.pow(technique.digits)),
        pairs: group.iter().map(|&(_, pair)| tests(widen(pair))).collect(),
    });
    Ok(Ps {
        groups: groups.collect(),
        order: by_first_mention(suite.len(), listed.iter().copied()).into_iter().map(|at| suite[at]).collect(),
        listed: listed.into_iter().map(tests).collect(),
    })
}
