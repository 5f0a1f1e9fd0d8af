//! Versions of a subject that are written out in full: seeded faults, and mutants outside the schemata.
//!
//! Compiling the system headers costs far more than the subject's own code does. So the versions
//! that differ from the original within one function share a program, in which that function holds
//! a whole copy of its body for each. Any other version is built alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use suitelab_analysis::{Scope, Unit};
use suitelab_model::details::Outcome;
use suitelab_model::{Result, distinct};
use suitelab_mutation::{BodyCopy, blamed_copies, bundle, with_steps};
use tracing::info;

use crate::builder::{Builder, in_order};
use crate::compiler::{Rejection, Verdict};
use crate::fallback::Uncounted;
use crate::oracle::Oracle;

/// The most text that the copies in one program may have, which bounds the compiler's memory.
const BUNDLE_BYTES: usize = 4 << 20;

/// The texts, with steps, of the units in which a version differs from the original.
pub(crate) type Changes = Vec<(usize, String)>;

/// A version that is ready to run.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    program: PathBuf,
    /// The value of `__sl_mutant` that picks it, or 0 if the program holds nothing else.
    selector: u32,
    /// What it is in a program that holds others too.
    copy: Option<Arc<BodyCopy>>,
}

/// One of the versions that a program holds.
#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub(crate) program: &'a Path,
    pub(crate) shared_bytes: usize,
    pub(crate) selector: u32,
}

impl Variant {
    pub(crate) fn selection(&self) -> Selection<'_> {
        Selection { program: &self.program, shared_bytes: 0, selector: self.selector }
    }
}

/// How to treat a version whose copy of a body the compiler rejects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blame {
    /// It does not compile, provided that unchanged copies on either side of it do.
    Control,
    /// Build it alone, for a message that names its own file and line.
    Confirm,
}

/// The original with steps, from which versions are built.
pub(crate) struct Baseline<'a> {
    builder: &'a Builder<'a>,
    units: Vec<Unit>,
    objects: Vec<OnceLock<Result<Verdict<PathBuf>>>>,
    pub(crate) uncounted: Uncounted,
}

/// Copies that may share a program, by version.
type Bundle = BTreeMap<usize, BodyCopy>;

enum State {
    Waiting(BodyCopy),
    Built(Verdict<Variant>),
}

impl<'a> Baseline<'a> {
    /// `uncounted` has marked the `units`.
    pub(crate) fn new(builder: &'a Builder<'a>, units: &[Unit], uncounted: Uncounted) -> Result<Self> {
        // `files` may name system headers, whose functions the default scope would hide.
        let scope = Scope { functions: Vec::new(), ..builder.scope.clone() };
        let parse = |unit: &Unit| {
            Unit::parse(with_steps(unit), unit.language(), &scope).map(|parsed| parsed.in_dialect(unit.dialect()))
        };
        let objects = units.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { builder, units: in_order(units.par_iter().map(parse))?, objects, uncounted })
    }

    /// A faulty version of a unit, with the steps that the original has.
    pub(crate) fn with_steps(&self, index: usize, faulty: &Unit) -> String {
        with_steps(&self.uncounted.mark(faulty).in_dialect(self.units[index].dialect()))
    }

    /// Whether these changes leave the original as it is.
    pub(crate) fn equals(&self, changes: &Changes) -> bool {
        changes.iter().all(|(unit, text)| self.units[*unit].text() == text)
    }

    /// Builds `count` versions.
    pub(crate) fn build(
        &self,
        count: usize,
        blame: Blame,
        changes: impl Fn(usize) -> Result<Changes> + Sync,
    ) -> Result<Vec<Verdict<Variant>>> {
        let states = (0..count).into_par_iter().map(|version| {
            let changes = changes(version)?;
            let copy = match changes.as_slice() {
                [(unit, text)] => BodyCopy::of(&self.units, *unit, text),
                _ => None,
            };
            match copy.filter(|copy| copy.is_faithful || blame == Blame::Control) {
                Some(copy) => Ok(State::Waiting(copy)),
                None => self.alone(&changes).map(State::Built),
            }
        });
        let (mut built, mut groups) = (BTreeMap::new(), BTreeMap::<_, Vec<(usize, Bundle)>>::new());
        for (version, state) in in_order(states)?.into_iter().enumerate() {
            match state {
                State::Built(verdict) => drop(built.insert(version, verdict)),
                State::Waiting(copy) => {
                    // A copy of another function could instantiate a template with types that break its sound copies.
                    let own_group = (copy.is_template && blame == Blame::Control).then(|| copy.function());
                    let bundles = groups.entry(own_group).or_default();
                    if bundles.last().is_none_or(|(bytes, _)| *bytes > BUNDLE_BYTES) {
                        bundles.push(Default::default());
                    }
                    if let Some((bytes, bundle)) = bundles.last_mut() {
                        *bytes += copy.bytes();
                        bundle.insert(version, copy);
                    }
                }
            }
        }
        let bundles: Vec<Bundle> = groups.into_values().flatten().map(|(_, bundle)| bundle).collect();
        let shared = in_order(bundles.into_par_iter().map(|bundle| self.together(bundle, blame, count)))?;
        built.extend(shared.into_iter().flatten());
        Ok(built.into_values().collect())
    }

    /// Builds one program of all the copies that fit into it, and the others alone. Numbers from `count` on are free.
    fn together(&self, mut waiting: Bundle, blame: Blame, count: usize) -> Result<Vec<(usize, Verdict<Variant>)>> {
        let (mut built, mut doubtful) = (Vec::new(), Bundle::new());
        while !waiting.is_empty() {
            let examples: BTreeMap<_, _> = waiting.values().map(|copy| (copy.function(), copy)).collect();
            // Some errors are reported only in the first of all copies, and some only in the later ones.
            let controls = examples.into_values().filter(|_| blame == Blame::Control);
            let first: Bundle = (count..).zip(controls.map(|copy| copy.unchanged(&self.units))).collect();
            let last: Bundle = (count + first.len()..).zip(first.values().cloned()).collect();
            let is_faithful = waiting.values().all(|copy| copy.is_faithful);
            match self.program(&bundle(&self.units, first.iter().chain(&waiting).chain(&last)))? {
                Ok(program) if is_faithful => {
                    let variant = |(version, copy)| {
                        let (program, selector) = (program.clone(), version as u32 + 1);
                        (version, Ok(Variant { program, selector, copy: Some(Arc::new(copy)) }))
                    };
                    built.extend(std::mem::take(&mut waiting).into_iter().map(variant));
                }
                Ok(_) => {}
                Err(rejection) => {
                    let blamed = blamed_copies(&rejection.0);
                    let failed = first.iter().chain(&last).filter(|(control, _)| blamed.contains_key(control));
                    let failed: BTreeSet<_> = failed.map(|(_, control)| control.function()).collect();
                    let rejected: Bundle = waiting.extract_if(.., |version, _| blamed.contains_key(version)).collect();
                    if rejected.is_empty() {
                        doubtful.append(&mut waiting);
                    }
                    for (version, copy) in rejected {
                        if blame == Blame::Control && blamed[&version] && !failed.contains(&copy.function()) {
                            built.push((version, Err(Rejection(rejection.excerpt()))));
                        } else {
                            doubtful.insert(version, copy);
                        }
                    }
                }
            }
            // These were there only for the compiler's verdict.
            doubtful.extend(waiting.extract_if(.., |_, copy| !copy.is_faithful));
        }
        let alone =
            |(&version, copy): (&usize, &BodyCopy)| Ok((version, self.alone(&vec![copy.written_out(&self.units)])?));
        built.extend(in_order(doubtful.par_iter().map(alone))?);
        Ok(built)
    }

    /// Gives a program of its own to each variant whose present one `changes` the original.
    pub(crate) fn separate(
        &self,
        mut variants: Vec<&mut Variant>,
        mut changes: impl FnMut(&Path) -> Result<bool>,
    ) -> Result<()> {
        let shared = variants.iter().filter(|variant| variant.copy.is_some()).map(|variant| variant.program.clone());
        for program in distinct(shared) {
            if changes(&program)? {
                info!(
                    subject = self.builder.subject.name,
                    "sharing a program changes the original, so versions are built alone"
                );
                in_order(variants.par_iter_mut().filter(|variant| variant.program == program).map(|variant| {
                    let changes = variant.copy.iter().map(|copy| copy.written_out(&self.units)).collect();
                    self.alone(&changes).map(|verdict| verdict.into_iter().for_each(|alone| **variant = alone))
                }))?;
            }
        }
        Ok(())
    }

    fn alone(&self, changes: &Changes) -> Result<Verdict<Variant>> {
        Ok(self.program(changes)?.map(|program| Variant { program, selector: 0, copy: None }))
    }

    /// The original with these changes, as a whole program.
    pub(crate) fn program(&self, changes: &Changes) -> Result<Verdict<PathBuf>> {
        let object = |(index, unit): (usize, &Unit)| {
            let compile = |text| self.builder.compile(text, index);
            match changes.iter().find(|(changed, _)| *changed == index) {
                Some((_, text)) => compile(text),
                None => self.objects[index].get_or_init(|| compile(unit.text())).clone(),
            }
        };
        match self.units.iter().enumerate().map(object).collect::<Result<Verdict<Vec<_>>>>()? {
            Ok(objects) => self.builder.link(&objects),
            Err(rejection) => Ok(Err(rejection)),
        }
    }
}

/// Runs each test on the variants that it reaches. The result has one row a test and one cell a variant.
pub(crate) fn run_variants(
    oracle: &Oracle<'_>,
    variants: &[&Variant],
    is_reached: impl Fn(usize, usize) -> bool + Sync,
) -> Result<Vec<Vec<Outcome>>> {
    let mut programs: BTreeMap<&PathBuf, Vec<usize>> = BTreeMap::new();
    for (column, variant) in variants.iter().enumerate() {
        programs.entry(&variant.program).or_default().push(column);
    }
    let reached = |test, columns: &[usize]| -> Vec<usize> {
        columns.iter().copied().filter(|&column| is_reached(test, column)).collect()
    };
    let parts = in_order(programs.par_iter().map(|(program, columns)| {
        let selectors = |test| reached(test, columns).iter().map(|&column| variants[column].selector).collect();
        oracle.judge(program, 0, selectors, |_| ())
    }))?;
    let mut rows = vec![vec![Outcome::NotReached; variants.len()]; oracle.runs.len()];
    for (columns, part) in programs.values().zip(parts) {
        for (test, outcomes) in part.into_iter().enumerate() {
            reached(test, columns).into_iter().zip(outcomes).for_each(|(column, outcome)| rows[test][column] = outcome);
        }
    }
    Ok(rows)
}
