//! The details that techniques and scores read, with a program's own words taken out.

use std::collections::{BTreeMap, HashMap};

use suitelab_model::details::{Details, FlowEdge, Mutant, Requirement};
use suitelab_model::{Dataset, PARTIAL_COST};

/// Any other column of `tests.csv` may quote a test's input or output.
pub(super) fn attributes(dataset: &Dataset) -> BTreeMap<String, Vec<String>> {
    let kept = dataset.attributes.iter().filter(|(name, _)| ["lines", PARTIAL_COST].contains(&name.as_str()));
    kept.map(|(name, cells)| (name.clone(), cells.clone())).collect()
}

/// The outcomes of conditions, which `mrsr` pairs by their text. A number stands for each distinct condition.
pub(super) fn requirements(details: &Details) -> Vec<Requirement> {
    let mut numbers = HashMap::new();
    let outcomes = details.requirements.iter().filter_map(|requirement| {
        let (condition, value) = requirement.text.rsplit_once(" is ").filter(|it| ["true", "false"].contains(&it.1))?;
        let next = numbers.len() + 1;
        Some(Requirement {
            criterion: requirement.criterion.clone(),
            requirement: requirement.requirement.clone(),
            text: format!("condition {} is {value}", numbers.entry(condition).or_insert(next)),
            ..Requirement::default()
        })
    });
    outcomes.collect()
}

/// Only where there are no counts: the edges then tell `sbga` whether there was anything to count.
pub(super) fn edges(details: &Details) -> Vec<FlowEdge> {
    let needed = details.edges.iter().filter(|_| details.decisions.is_empty() && details.loops.is_empty());
    let edge = |edge: &FlowEdge| {
        let label = if ["true", "false"].contains(&edge.label.as_str()) { edge.label.clone() } else { String::new() };
        FlowEdge { function: String::new(), label, ..edge.clone() }
    };
    needed.map(edge).collect()
}

/// A study splits the mutants by their places.
pub(super) fn mutants(details: &Details) -> Vec<Mutant> {
    let mutant = |mutant: &Mutant| Mutant {
        mutant: mutant.mutant.clone(),
        operator: mutant.operator.clone(),
        file: mutant.file.clone(),
        line: mutant.line,
        column: mutant.column,
        status: mutant.status,
        ..Mutant::default()
    };
    details.mutants.iter().map(mutant).collect()
}
