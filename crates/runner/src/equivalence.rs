//! Equivalent and duplicate mutants, after Papadakis et al., "Trivial Compiler Equivalence".

use std::collections::HashMap;
use std::fs;

use rayon::prelude::*;
use suitelab_analysis::Unit;
use suitelab_model::Result;
use suitelab_model::details::{MutantStatus, Outcome};
use suitelab_mutation::{Schemata, with_steps};

use crate::builder::{Builder, in_order};
use crate::mutants::Mutants;
use crate::scratch::no_scratch;

/// These follow the engine's own flags, and keep the optimizer from assuming what a build at `-O0` does not.
const FLAGS: [&str; 7] = [
    "-O2",
    "-g0",
    "-fno-lto",
    "-fno-strict-aliasing",
    "-fno-delete-null-pointer-checks",
    "-fnon-call-exceptions",
    "-frandom-seed=0",
];

/// What a mutant's object code shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Distinct,
    Equivalent,
    /// With the index of the first mutant that has this code.
    DuplicateOf(usize),
}

/// A digest of a mutant's object code, if that was compared.
pub(crate) type ObjectCode = Option<String>;

/// Marks the mutants whose object code is the original's or an earlier mutant's, and removes their columns.
///
/// Returns each remaining column's code. A shard needs them all, as other shards may repeat any.
pub(crate) fn prune(
    builder: &Builder<'_>,
    units: &[Unit],
    mutants: &mut Mutants,
    outcomes: &mut [Vec<Outcome>],
    is_shard: bool,
) -> Result<Vec<ObjectCode>> {
    let valid: Vec<usize> = mutants.valid().collect();
    let kills = |column: usize| outcomes.iter().map(|row| row[column].detects()).collect();
    let columns: Vec<Vec<bool>> = (0..valid.len()).map(kills).collect();
    let classes = classify(builder, units, &mutants.schemata, &valid, &columns, is_shard)?;
    for (&index, (class, _)) in valid.iter().zip(&classes) {
        mutants.list[index].status = match class {
            Class::Distinct => MutantStatus::Valid,
            Class::Equivalent => MutantStatus::Equivalent,
            Class::DuplicateOf(_) => MutantStatus::Duplicate,
        };
    }
    for row in outcomes {
        let stay = row.iter().zip(&classes).filter(|(_, (class, _))| *class == Class::Distinct);
        *row = stay.map(|(outcome, _)| *outcome).collect();
    }
    Ok(classes.into_iter().filter(|(class, _)| *class == Class::Distinct).map(|(_, code)| code).collect())
}

/// Compares some mutants, each with its column of the kill matrix, with the original and with each other.
///
/// An optimizer may drop a crash as undefined, so mutants that a test tells apart are never compared. A killed one
/// whose column no other has is not even compiled, unless the caller `needs_every_code`.
pub(crate) fn classify(
    builder: &Builder<'_>,
    units: &[Unit],
    schemata: &Schemata,
    mutants: &[usize],
    columns: &[Vec<bool>],
    needs_every_code: bool,
) -> Result<Vec<(Class, ObjectCode)>> {
    let digest = |unit: usize, text: &str| {
        // The object file names its source, which would otherwise be a temporary file.
        let object = builder.compile_with(&format!("# 1 \"unit\"\n{text}"), unit, &FLAGS)?;
        let Ok(object) = object else { return Ok(None) };
        let code = fs::read(&object).map_err(no_scratch)?;
        fs::remove_file(object).map_err(no_scratch)?;
        Ok(Some(blake3::hash(&code)))
    };
    let originals = in_order(units.par_iter().enumerate().map(|(index, unit)| digest(index, &with_steps(unit))))?;

    let mut alike: HashMap<&[bool], usize> = HashMap::new();
    columns.iter().for_each(|column| *alike.entry(column).or_default() += 1);
    let codes = in_order(columns.par_iter().zip(mutants).map(|(column, &index)| {
        if !needs_every_code && column.contains(&true) && alike[column.as_slice()] == 1 {
            return Ok(None);
        }
        let mut code = originals.clone();
        for (unit, text) in schemata.singles(index) {
            code[unit] = digest(unit, &text)?;
        }
        Ok((!code.contains(&None)).then_some(code))
    }))?;

    let mut firsts = HashMap::new();
    let class = |((column, code), &index): ((&Vec<bool>, &Option<Vec<_>>), &usize)| {
        let Some(code) = code else { return (Class::Distinct, None) };
        let digest = blake3::hash(format!("{code:?}").as_bytes());
        let class = match *firsts.entry((column.clone(), digest)).or_insert(index) {
            _ if *code == originals && !column.contains(&true) => Class::Equivalent,
            first if first == index => Class::Distinct,
            first => Class::DuplicateOf(first),
        };
        (class, Some(digest.to_string()))
    };
    Ok(columns.iter().zip(&codes).zip(mutants).map(class).collect())
}
