//! What the coverage criteria ask for, in general and of one program.

use std::collections::{BTreeSet, HashMap};

use suitelab_model::{Criterion, Error, Result};
use suitelab_render::Table;

use super::matrix::each_criterion;
use super::unmeasured;
use crate::piece::Piece;
use crate::scope::{Case, Scope};
use crate::words;

kinds! {
    /// What each criterion asks for.
    Kind::table("criteria", Once(descriptions)).takes(&[Key::Criteria]);
    /// A criterion's requirements, with their places in the source.
    Kind::table("requirements", EachSuite(requirements)).takes(&[Key::Criteria]);
}

fn descriptions(scope: &Scope) -> Result<Vec<Piece>> {
    let datasets = || scope.subjects.iter().map(|subject| &*subject.dataset);
    let known: BTreeSet<&String> = datasets().flat_map(|dataset| dataset.criteria.keys()).collect();
    if let Some(name) = scope.exhibit.criteria.iter().find(|name| !known.contains(name)) {
        return Err(Error::unknown("criterion", name, known));
    }
    let names: Vec<&String> =
        if scope.exhibit.criteria.is_empty() { Vec::from_iter(known) } else { Vec::from_iter(&scope.exhibit.criteria) };
    let mut table = Table::new(["Criterion", "A requirement is met when", "Read by"]);
    for name in names {
        let meaning = Criterion::named(name).map_or("as its dataset defines it", Criterion::met_when);
        let readers = scope.techniques_or(|technique| {
            datasets().any(|it| technique.configured.criteria(it).is_ok_and(|read| read.contains(&name.as_str())))
        });
        let readers: Vec<String> = readers.into_iter().map(words::label).collect();
        table.row([name.as_str(), meaning, &readers.join(", ")]);
    }
    Ok(vec![Piece::table("Coverage criteria", "The criteria as suitelab measures them.", table)])
}

fn requirements(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    each_criterion(scope, case, |name, matrix| {
        let described = case.dataset.details.requirements.iter().filter(|it| it.criterion == name);
        let described: HashMap<_, _> = described.map(|it| (&it.requirement, it)).collect();
        let mut table = Table::new(["Requirement", "Place", "What it asks for", "Tests that meet it"]);
        for (column, requirement) in matrix.columns().iter().enumerate() {
            let it = described.get(requirement).ok_or_else(|| unmeasured("the places of its requirements"))?;
            let place = if it.file.is_empty() { String::new() } else { format!("{}:{}", it.file, it.line) };
            table.row([requirement, &place, &it.text, &case.covering(matrix, column)]);
        }
        Ok(Piece::table("Requirements", format!("Every requirement of the criterion {name}."), table))
    })
}
