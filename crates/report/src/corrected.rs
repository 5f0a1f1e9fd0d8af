//! Each hypothesis tested within its family, under each design, fault set and reading.

use std::collections::HashSet;
use std::sync::Arc;

use suitelab_experiment::{Design, Hypothesis, Paper, Results};
use suitelab_model::{FaultSet, distinct};
use suitelab_stats::holm;

use crate::comparison::Comparison;
use crate::grouped::grouped;

/// What the tests that are corrected together have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Condition {
    pub design: Option<Arc<str>>,
    pub set: Option<FaultSet>,
    /// The name of one of a study's `[[readings]]`; none for the hypotheses as written.
    pub reading: Option<String>,
}

impl Condition {
    /// Those of the studies that have hypotheses: by reading, then design, then fault set.
    pub(crate) fn all(studies: &[&Results]) -> Vec<Self> {
        let tested = || studies.iter().filter(|results| !results.study.hypotheses.is_empty());
        let readings = tested().flat_map(|results| &results.study.readings).map(|reading| Some(reading.name.clone()));
        let mut all = Vec::new();
        for reading in [None].into_iter().chain(readings) {
            for (results, design) in
                tested().flat_map(|results| results.study.designs.iter().map(move |d| (results, d)))
            {
                let condition = |set| Self { design: design.name.clone(), set, reading: reading.clone() };
                all.extend(results.fault_sets().into_iter().map(condition));
            }
        }
        distinct(all)
    }
}

/// A comparison, corrected for the others of its family under the same condition.
pub(crate) struct Corrected<'a> {
    /// Which of the studies it is of.
    pub study: usize,
    pub hypothesis: &'a Hypothesis,
    pub paper: &'a Paper,
    pub design: &'a Design,
    pub condition: Condition,
    /// Whether the condition's reading replaces one of its techniques.
    pub is_reread: bool,
    pub comparison: Comparison,
    pub holm: Option<f64>,
    /// The printed summary's p, corrected alike. That takes a printed summary for each member of the family.
    pub printed_holm: Option<f64>,
    /// The number of hypotheses that it is corrected over.
    pub family_size: usize,
}

impl<'a> Corrected<'a> {
    /// Every hypothesis of the studies, under each of its conditions.
    pub(crate) fn all(studies: &[&'a Results]) -> Vec<Self> {
        Condition::all(studies).iter().flat_map(|condition| Self::under(studies, condition)).collect()
    }

    /// Every hypothesis of the studies that have the design and the fault set, even one whose metric does not depend
    /// on the faults.
    pub(crate) fn under(studies: &[&'a Results], condition: &Condition) -> Vec<Self> {
        let of_study = |(study, results): (usize, &&'a Results)| Self::uncorrected(study, results, condition);
        let mut all: Vec<Self> = studies.iter().enumerate().flat_map(of_study).collect();
        let relatives = if let [alone] = studies { &alone.relatives[..] } else { &[] };
        let relatives =
            relatives.iter().filter(|other| other.design == condition.design && other.fault_set == condition.set);
        for (name, mut family) in grouped(all.iter_mut().map(|member| (&member.hypothesis.family, member))) {
            let own = family.iter().map(|member| (member.comparison.p(), member.printed_p()));
            let elsewhere = relatives.clone().filter(|other| other.family == *name);
            let (ours, printed): (Vec<_>, Vec<_>) =
                own.chain(elsewhere.map(|other| (other.p, other.printed_p))).unzip();
            // The family was named in advance, so a hypothesis that cannot be tested still counts.
            let ours: Vec<f64> = ours.into_iter().map(|p| p.unwrap_or(1.0)).collect();
            let printed: Option<Vec<f64>> = printed.into_iter().collect();
            let [corrected, printed] = [Some(&ours), printed.as_ref()].map(|p_values| holm(p_values?).ok());
            for (at, member) in family.iter_mut().enumerate() {
                member.holm = member.comparison.p().and(corrected.as_ref()).map(|p_values| p_values[at]);
                member.printed_holm = printed.as_ref().map(|p_values| p_values[at]);
                member.family_size = ours.len();
            }
        }
        all
    }

    fn uncorrected(index: usize, results: &'a Results, condition: &Condition) -> Vec<Self> {
        let study = &results.study;
        let design = study.designs.iter().find(|design| design.name == condition.design);
        let Some(design) = design.filter(|_| results.fault_sets().contains(&condition.set)) else { return Vec::new() };
        let reading = study.readings.iter().find(|reading| Some(&reading.name) == condition.reading.as_ref());
        let test = |hypothesis: &'a Hypothesis| {
            let read = reading.map_or_else(|| hypothesis.clone(), |reading| reading.apply(hypothesis));
            Comparison::on_sets(results, &read, design, &[condition.set]).into_iter().map(move |comparison| Self {
                study: index,
                hypothesis,
                paper: &study.paper,
                design,
                condition: condition.clone(),
                is_reread: reading.is_some_and(|reading| reading.changes(hypothesis)),
                comparison,
                holm: None,
                printed_holm: None,
                family_size: 0,
            })
        };
        study.hypotheses.iter().flat_map(test).collect()
    }

    /// The two-tailed p that follows from the printed summary.
    pub(crate) fn printed_p(&self) -> Option<f64> {
        self.hypothesis.printed.as_ref()?.p()
    }

    /// Whether both test one hypothesis of one study.
    pub(crate) fn shares_hypothesis(&self, other: &Self) -> bool {
        self.study == other.study && self.hypothesis.name == other.hypothesis.name
    }
}

/// The first test of each hypothesis.
pub(crate) fn one_for_each_hypothesis<'t, 'a>(tests: &[&'t Corrected<'a>]) -> Vec<&'t Corrected<'a>> {
    let mut seen = HashSet::new();
    tests.iter().copied().filter(|test| seen.insert((test.study, &test.hypothesis.name))).collect()
}
