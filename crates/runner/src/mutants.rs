//! Building a subject's mutants and running its tests on them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use suitelab_analysis::Unit;
use suitelab_model::details::{Mutant, MutantStatus, Outcome};
use suitelab_model::words::counted;
use suitelab_model::{Dataset, Progress, Result, Seed};
use suitelab_mutation::Schemata;
use tracing::info;

use crate::Subject;
use crate::builder::Builder;
use crate::compiler::{Rejection, Verdict, line_of_key};
use crate::fallback::STEPS;
use crate::narrowing::{Additions, Check, Rebuilder, narrow};
use crate::oracle::Oracle;
use crate::variants::{Baseline, Blame, Selection, Variant, run_variants};

/// The mutants of a subject, or a sample of them, built.
pub(crate) struct Mutants {
    /// All of them, with those that do not compile marked.
    pub(crate) list: Vec<Mutant>,
    pub(crate) schemata: Schemata,
    /// The program of the schemata.
    pub(crate) program: PathBuf,
    /// The valid mutants that are not in the schemata.
    apart: BTreeMap<usize, Variant>,
    /// Those that were built in case others proved invalid, and are no part of the sample.
    spare: BTreeSet<usize>,
    /// The valid ones that other machines run.
    elsewhere: BTreeSet<usize>,
    /// The names of all that there were to draw from.
    pub(crate) generated: Vec<String>,
}

impl Mutants {
    pub(crate) fn build(
        builder: &Builder<'_>,
        baseline: &Baseline<'_>,
        units: &[Unit],
        check: &Check<'_>,
    ) -> Result<Self> {
        let subject = builder.subject;
        let mut all = Schemata::plan(units, &subject.operators)
            .map_err(|error| error.at(&subject.manifest, line_of_key(&subject.manifest, "operators")))?;
        all.locate(units, |file| fs::read(subject.dir.join(file)).ok());
        if subject.project.is_some() {
            all.report_reach();
        }
        if let Some(changed) = &subject.changed {
            let is_changed = |index: &usize| changed.hold(&all.mutants()[*index].file, all.mutants()[*index].line);
            all = all.subset(&(0..all.mutants().len()).filter(is_changed).collect());
        }
        let generated = all.mutants().len();
        let wanted = subject.mutants.sample.map_or(generated, |size| size.of(generated));
        if wanted == generated {
            return Self::build_all(builder, baseline, units, all, check);
        }

        // The sample is the first valid mutants of one random order, so a larger sample holds a smaller one.
        let seed = Seed::new(subject.mutants.seed).derive("sample");
        let mut order: Vec<usize> = (0..generated).collect();
        order.sort_by_cached_key(|&index| seed.derive(&all.mutants()[index].mutant).rng().bits());
        let mut tried = if wanted == 0 { 0 } else { generated.min(wanted + wanted / 8 + 4) };
        loop {
            let kept: BTreeSet<usize> = order[..tried].iter().copied().collect();
            let mut built = Self::build_all(builder, baseline, units, all.subset(&kept), check)?;
            let new_index: BTreeMap<usize, usize> = kept.into_iter().zip(0..).collect();
            let mut valid = 0;
            for index in order[..tried].iter().map(|index| new_index[index]) {
                if valid == wanted {
                    built.spare.insert(index);
                    built.apart.remove(&index);
                } else if built.list[index].status == MutantStatus::Valid {
                    valid += 1;
                }
            }
            if valid == wanted || tried == generated {
                return Ok(Self { generated: names(all.mutants()), ..built });
            }
            tried = generated.min(2 * tried);
        }
    }

    fn build_all(
        builder: &Builder<'_>,
        baseline: &Baseline<'_>,
        units: &[Unit],
        schemata: Schemata,
        check: &Check<'_>,
    ) -> Result<Self> {
        let mut list = schemata.mutants().to_vec();
        let rebuilder = Rebuilder::new(builder, units.len());
        let (program, dropped) = narrow(&Arms { schemata: &schemata, rebuilder }, check)?;
        let program = program.map_err(|rejection| builder.cannot_instrument(STEPS, &rejection))?;

        // An arm that fails in the schemata may still be a sound program when it is written out.
        let is_apart = |index: &usize| schemata.is_single(*index) || dropped.all.contains(index);
        let singles: Vec<usize> = (0..list.len()).filter(is_apart).collect();
        let verdicts = baseline.build(singles.len(), Blame::Control, |single| Ok(schemata.singles(singles[single])))?;
        let mut apart = BTreeMap::new();
        for (index, verdict) in singles.into_iter().zip(verdicts) {
            match verdict {
                Ok(variant) => drop(apart.insert(index, variant)),
                Err(_) => list[index].status = MutantStatus::Invalid,
            }
        }
        let invalid = list.iter().filter(|mutant| mutant.status == MutantStatus::Invalid).count();
        let (subject, outside_schemata) = (&*builder.subject.name, apart.len());
        info!(subject, mutants = list.len(), outside_schemata, invalid, "built the mutants");
        let (spare, elsewhere) = Default::default();
        Ok(Self { generated: names(&list), list, schemata, program, apart, spare, elsewhere })
    }

    /// The versions of those that are not in the schemata.
    pub(crate) fn variants(&mut self) -> impl Iterator<Item = &mut Variant> {
        self.apart.values_mut()
    }

    /// Leaves to other machines the mutants outside [the shard](crate::Options::shard).
    pub(crate) fn of_shard(mut self, shard: Option<(usize, NonZeroUsize)>) -> Self {
        if let Some((own, count)) = shard {
            self.elsewhere =
                self.valid().enumerate().filter(|(at, _)| *at % count != own).map(|(_, index)| index).collect();
            self.apart.retain(|index, _| !self.elsewhere.contains(index));
        }
        self
    }

    /// Says in the dataset that these are a sample, unless they are all.
    pub(crate) fn declare_sample(&self, subject: &Subject, dataset: &mut Dataset) {
        let (generated, drawn, seed) = (self.generated.len(), self.list.len() - self.spare.len(), subject.mutants.seed);
        if let Some(changed) = &subject.changed {
            let count = counted(generated, "mutant");
            dataset.caveats.push(format!("Only the changed lines are mutated, and they have {count}."));
            dataset.caveats.extend(changed.caveat());
        }
        if drawn == generated {
            return;
        }
        dataset.provenance.insert("mutants_generated".into(), generated.to_string());
        dataset.provenance.insert("mutants_seed".into(), seed.to_string());
        if drawn > 0 {
            dataset.caveats.push(format!(
                "The mutants are a random sample: {drawn} of the {generated} generated were drawn with seed {seed}, \
                 and {} of those compile. Counts and scores of mutants are the sample's.",
                self.valid().count() + self.elsewhere.len()
            ));
        }
    }

    /// The mutants that the dataset lists.
    pub(crate) fn drawn(self) -> Vec<Mutant> {
        (0..).zip(self.list).filter(|(index, _)| !self.spare.contains(index)).map(|(_, mutant)| mutant).collect()
    }

    /// The indices of the mutants that are columns of the kill matrix.
    pub(crate) fn valid(&self) -> impl Iterator<Item = usize> {
        (0..self.list.len())
            .filter(|index| self.list[*index].status == MutantStatus::Valid && !self.spare.contains(index))
            .filter(|index| !self.elsewhere.contains(index))
    }

    /// The indices of those that the dataset lists as invalid.
    pub(crate) fn invalid(&self) -> impl Iterator<Item = usize> {
        (0..self.list.len())
            .filter(|index| self.list[*index].status == MutantStatus::Invalid && !self.spare.contains(index))
    }

    /// Where a valid mutant is.
    pub(crate) fn selection(&self, index: usize) -> Selection<'_> {
        let in_schemata =
            Selection { program: &self.program, shared_bytes: self.list.len(), selector: index as u32 + 1 };
        self.apart.get(&index).map_or(in_schemata, Variant::selection)
    }

    /// The selectors of those of some mutants that are in the schemata and that a test reaches.
    pub(crate) fn selectors(&self, oracle: &Oracle<'_>, chosen: &[usize], test: usize) -> Vec<u32> {
        let marks = oracle.runs[test].shared.bytes(self.list.len());
        let reached = chosen.iter().filter(|&&index| marks[index] != 0 && !self.apart.contains_key(&index));
        reached.map(|&index| index as u32 + 1).collect()
    }

    /// Runs some valid mutants. The result has a row for each test, with a cell for each of them. Progress advances by
    /// one step for each test, or in a project for each of their [selectors](Self::selectors).
    pub(crate) fn run(
        &self,
        oracle: &Oracle<'_>,
        chosen: &[usize],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Outcome>>> {
        let marks: Vec<Vec<u8>> = oracle.runs.iter().map(|run| run.shared.bytes(self.list.len())).collect();
        let is_reached = |test: usize, index: usize| marks[test][index] != 0;
        let outside: Vec<usize> = chosen.iter().copied().filter(|index| self.apart.contains_key(index)).collect();
        let selectors = |test| self.selectors(oracle, chosen, test);
        let variants: Vec<&Variant> = outside.iter().map(|index| &self.apart[index]).collect();
        let (together, apart) = rayon::join(
            || oracle.judge(&self.program, self.list.len(), selectors, |tests| progress.advance(tests as u64)),
            || run_variants(oracle, &variants, |test, column| is_reached(test, outside[column])),
        );
        let row = |(test, (together, apart)): (usize, (Vec<Outcome>, Vec<Outcome>))| {
            let (mut together, mut apart) = (together.into_iter(), apart.into_iter());
            let cell = |&index| match self.apart.contains_key(&index) {
                true => apart.next(),
                false if is_reached(test, index) => together.next(),
                false => Some(Outcome::NotReached),
            };
            chosen.iter().filter_map(cell).collect()
        };
        Ok(together?.into_iter().zip(apart?).enumerate().map(row).collect())
    }
}

fn names(mutants: &[Mutant]) -> Vec<String> {
    mutants.iter().map(|mutant| mutant.mutant.clone()).collect()
}

/// The schemata, from which arms can be dropped.
struct Arms<'a> {
    schemata: &'a Schemata,
    rebuilder: Rebuilder<'a>,
}

impl Additions for Arms<'_> {
    type Built = PathBuf;

    fn count(&self) -> usize {
        self.schemata.mutants().len()
    }

    fn build(&self, dropped: &BTreeSet<usize>) -> Result<Verdict<PathBuf>> {
        match self.rebuilder.program(|unit| self.schemata.source(unit, dropped), None)? {
            Ok(_) if self.schemata.shows_tags() => {
                self.rebuilder.program(|unit| self.schemata.untagged_source(unit, dropped), None)
            }
            verdict => Ok(verdict),
        }
    }

    fn program<'b>(&self, program: &'b PathBuf) -> (&'b Path, usize) {
        (program, self.count())
    }

    fn place(&self, index: usize) -> (String, u32) {
        let mutant = &self.schemata.mutants()[index];
        (mutant.file.clone(), mutant.line)
    }

    fn blamed(&self, _: &BTreeSet<usize>, rejection: &Rejection) -> Result<BTreeSet<usize>> {
        Ok(self.schemata.blamed(&rejection.0))
    }

    fn group(&self, index: usize) -> Range<usize> {
        self.schemata.neighbours(index)
    }
}
