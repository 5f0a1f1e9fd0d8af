//! Families of hypotheses that span several studies.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use suitelab_model::FaultSet;
use suitelab_stats::TTest;

use crate::{Printed, Results};

/// Another study's hypothesis in a family that this study shares, under one design and on one fault set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Relative {
    /// The family's name.
    pub family: String,
    /// The design's name.
    #[serde(default)]
    pub design: Option<Arc<str>>,
    /// What it was scored on.
    pub fault_set: Option<FaultSet>,
    /// Its two-tailed p, not corrected; nothing where it cannot be tested.
    pub p: Option<f64>,
    /// The two-tailed p of its printed summary, if it has one.
    #[serde(default)]
    pub printed_p: Option<f64>,
}

/// Tells each study of its relatives in the others, so that its own report corrects over whole families.
pub fn relate(studies: &mut [Results]) {
    let members: Vec<Vec<Relative>> = studies.iter().map(members).collect();
    for (own, results) in studies.iter_mut().enumerate() {
        let others = members.iter().enumerate().filter(|&(study, _)| study != own).flat_map(|(_, members)| members);
        let shared = others.filter(|other| members[own].iter().any(|member| member.family == other.family));
        results.relatives = shared.cloned().collect();
    }
}

fn members(results: &Results) -> Vec<Relative> {
    let mut members = Vec::new();
    for design in &results.study.designs {
        for fault_set in results.fault_sets() {
            members.extend(results.study.hypotheses.iter().map(|hypothesis| {
                let paired = results.paired(hypothesis, design, fault_set);
                Relative {
                    family: hypothesis.family.clone(),
                    design: design.name.clone(),
                    fault_set,
                    p: TTest::new(&paired.baseline, &paired.technique).ok().map(|test| test.p_two_tail),
                    printed_p: hypothesis.printed.as_ref().and_then(Printed::p),
                }
            }));
        }
    }
    members
}
