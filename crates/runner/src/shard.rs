//! One subject's mutants, run on several machines and joined again.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use suitelab_model::details::{MutantStatus, Outcome};
use suitelab_model::{Dataset, Error, Result};

use crate::Measurement;
use crate::equivalence::ObjectCode;
use crate::measure::detections;

/// What a measurement with [`Options::shard`](crate::Options::shard) knows and the other shards do not.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShardKills {
    /// A digest of the rest, which every shard measures.
    common: String,
    /// For each column, its place among the dataset's mutants, and its object code.
    columns: Vec<(usize, ObjectCode)>,
    outcomes: Vec<Vec<Outcome>>,
    pruned: Vec<(usize, MutantStatus)>,
}

impl ShardKills {
    /// Takes them out of a shard's measurement. The dataset that remains is the same for every shard.
    pub fn take(measurement: &mut Measurement) -> Self {
        let (dataset, codes) = (&mut measurement.dataset, std::mem::take(&mut measurement.object_codes));
        let names = dataset.details.mutants.iter().map(|mutant| &mutant.mutant);
        let places: HashMap<&String, usize> = names.zip(0..).collect();
        let kills = dataset.kills.take();
        let places = kills.iter().flat_map(|kills| kills.columns()).map(|name| places[name]);
        let columns = places.zip(codes.into_iter().chain(std::iter::repeat(None))).collect();
        let mut pruned = Vec::new();
        for (place, mutant) in dataset.details.mutants.iter_mut().enumerate() {
            if matches!(mutant.status, MutantStatus::Equivalent | MutantStatus::Duplicate) {
                pruned.push((place, std::mem::take(&mut mutant.status)));
            }
        }
        let outcomes = std::mem::take(&mut dataset.details.mutant_outcomes);
        let common = match measurement.is_of_a_project {
            // Its coverage and costs need not repeat.
            true => format!("{:?}", (&dataset.tests, &dataset.details.mutants, &dataset.details.faults)),
            false => format!("{dataset:?}"),
        };
        Self { common: blake3::hash(common.as_bytes()).to_string(), columns, outcomes, pruned }
    }

    /// Whether both saw the same tests, coverage, faults and list of mutants.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.common == other.common
    }

    /// Makes what [`take`](Self::take) left of one dataset into the dataset of a whole measurement.
    pub fn join(dataset: &mut Dataset, shards: &[Self]) -> Result<()> {
        let mutants = &mut dataset.details.mutants;
        let valid = (0..mutants.len()).filter(|&place| mutants[place].status == MutantStatus::Valid);
        let run = shards.iter().flat_map(|shard| &shard.columns).map(|(place, _)| *place);
        let pruned = shards.iter().flat_map(|shard| &shard.pruned).map(|(place, _)| *place);
        let mut places: Vec<usize> = run.chain(pruned).collect();
        places.sort_unstable();
        if !valid.eq(places) {
            return Err(Error::input("the shards do not hold each mutant once").help("measure every shard again"));
        }
        shards.iter().flat_map(|shard| &shard.pruned).for_each(|&(place, status)| mutants[place].status = status);

        let mut columns: Vec<(&Self, usize)> =
            shards.iter().flat_map(|shard| (0..shard.columns.len()).map(move |column| (shard, column))).collect();
        columns.sort_by_key(|&(shard, column)| shard.columns[column].0);
        // Each shard has found only the duplicates among its own mutants.
        let mut seen = HashSet::new();
        columns.retain(|&(shard, column)| {
            let (place, Some(code)) = &shard.columns[column] else { return true };
            let is_new =
                seen.insert((code, shard.outcomes.iter().map(|row| row[column].detects()).collect::<Vec<_>>()));
            if !is_new {
                mutants[*place].status = MutantStatus::Duplicate;
            }
            is_new
        });
        let names = columns.iter().map(|&(shard, column)| mutants[shard.columns[column].0].mutant.clone()).collect();
        let row = |test: usize| columns.iter().map(|&(shard, column)| shard.outcomes[test][column]).collect();
        (dataset.kills, dataset.details.mutant_outcomes) =
            detections(names, (0..dataset.tests.len()).map(row).collect());
        Ok(())
    }
}
