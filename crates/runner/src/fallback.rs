//! Probes and steps in all the code that bears them. Where they would break the program, they leave out one statement's
//! expressions, or else that statement, or else its function.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use suitelab_analysis::{Dialect, Language, Pieces, Probes, Unit};
use suitelab_model::Result;
use suitelab_model::details::Skipped;
use suitelab_mutation::with_steps;

use crate::builder::{Builder, in_order};
use crate::compiler::{Rejection, Verdict};
use crate::narrowing::{Additions, Check, Omitted, Rebuilder, narrow};

pub(crate) const PROBES: &str = "coverage probes";
pub(crate) const STEPS: &str = "steps counted";

/// Tells each unit which C++ the compiler takes with its flags.
pub(crate) fn in_dialects(builder: &Builder<'_>, units: &[Unit]) -> Result<Vec<Unit>> {
    in_order(units.par_iter().cloned().enumerate().map(|(index, unit)| {
        if unit.language() == Language::C {
            return Ok(unit);
        }
        for (dialect, trial) in Dialect::TRIALS {
            if builder.compile_with(trial, index, &["-fsyntax-only"])?.is_ok() {
                return Ok(unit.in_dialect(dialect));
            }
        }
        Ok(unit.in_dialect(Dialect::Classic))
    }))
}

/// The coverage build.
pub(crate) struct Probed {
    pub(crate) probes: Probes,
    pub(crate) program: PathBuf,
    pub(crate) skipped: Vec<Skipped>,
}

impl Probed {
    pub(crate) fn build(builder: &Builder<'_>, units: &[Unit], check: &Check<'_>) -> Result<Self> {
        let probing = Probing(Trials::new(builder, units));
        let (built, omitted) = narrow(&probing, check)?;
        let (probes, program) = built.map_err(|rejection| builder.cannot_instrument(PROBES, &rejection))?;
        Ok(Self { probes, program, skipped: probing.0.skipped(&omitted, PROBES) })
    }
}

/// The code that takes no steps. By default there is none.
#[derive(Default)]
pub(crate) struct Uncounted {
    pieces: Pieces,
    omitted: BTreeSet<usize>,
    pub(crate) skipped: Vec<Skipped>,
}

impl Uncounted {
    pub(crate) fn find(builder: &Builder<'_>, units: &[Unit], check: &Check<'_>) -> Result<Self> {
        let stepping = Stepping(Trials::new(builder, units));
        let (built, omitted) = narrow(&stepping, check)?;
        built.map_err(|rejection| builder.cannot_instrument(STEPS, &rejection))?;
        let skipped = stepping.0.skipped(&omitted, STEPS);
        Ok(Self { pieces: stepping.0.pieces.into_inner().unwrap_or_default(), omitted: omitted.all, skipped })
    }

    /// A unit of the original or of a faulty version, with that code marked.
    pub(crate) fn mark(&self, unit: &Unit) -> Unit {
        if self.omitted.is_empty() { unit.clone() } else { self.pieces.omit(unit, &self.omitted) }
    }
}

/// Builds of one program without some of its pieces.
struct Trials<'a> {
    builder: &'a Builder<'a>,
    rebuilder: Rebuilder<'a>,
    units: &'a [Unit],
    /// Most programs never need them.
    pieces: OnceLock<Pieces>,
}

impl<'a> Trials<'a> {
    fn new(builder: &'a Builder<'a>, units: &'a [Unit]) -> Self {
        Self { builder, rebuilder: Rebuilder::new(builder, units.len()), units, pieces: OnceLock::new() }
    }

    fn pieces(&self) -> &Pieces {
        self.pieces.get_or_init(|| Pieces::of(self.units))
    }

    fn without(&self, omitted: &BTreeSet<usize>) -> Vec<Unit> {
        let omit = |unit: &Unit| if omitted.is_empty() { unit.clone() } else { self.pieces().omit(unit, omitted) };
        self.units.iter().map(omit).collect()
    }

    fn place(&self, piece: usize) -> (String, u32) {
        let listed = self.pieces().skipped(self.units, &[piece].into(), |_, _| String::new());
        listed.into_iter().next().map(|entry| (entry.file, entry.line)).unwrap_or_default()
    }

    fn skipped(&self, omitted: &Omitted, additions: &str) -> Vec<Skipped> {
        if omitted.all.is_empty() {
            return Vec::new();
        }
        self.pieces().skipped(self.units, &omitted.all, |piece, place| {
            let harm = if omitted.changing.contains(&piece) { "behaves differently" } else { "does not build" };
            format!("the program {harm} with {additions} in {place}")
        })
    }
}

struct Probing<'a>(Trials<'a>);

impl Additions for Probing<'_> {
    type Built = (Probes, PathBuf);

    fn count(&self) -> usize {
        self.0.pieces().count()
    }

    fn build(&self, omitted: &BTreeSet<usize>) -> Result<Verdict<Self::Built>> {
        let probes = Probes::plan(&self.0.without(omitted));
        let (builder, rebuilder) = (self.0.builder, &self.0.rebuilder);
        let program = match builder.subject.built() {
            Some(project) => rebuilder
                .program(|unit| probes.source_without_tables(unit), Some(&project.probes(&probes, builder.log)?)),
            None => rebuilder.program(|unit| probes.source(unit), Some(&builder.kit.probes)),
        }?;
        Ok(program.map(|program| (probes, program)))
    }

    fn program<'b>(&self, (probes, program): &'b Self::Built) -> (&'b Path, usize) {
        (program, probes.shared_bytes())
    }

    fn place(&self, piece: usize) -> (String, u32) {
        self.0.place(piece)
    }

    /// A line may hold many statements, so the probes are compiled once more with a name for each.
    fn blamed(&self, omitted: &BTreeSet<usize>, _: &Rejection) -> Result<BTreeSet<usize>> {
        let units: Vec<Unit> = self.0.without(omitted).into_iter().map(Unit::tagged).collect();
        let probes = Probes::plan(&units);
        let blamed = in_order(units.par_iter().enumerate().map(|(index, unit)| {
            let verdict = self.0.builder.compile_with(&probes.source(index), index, &["-fsyntax-only"])?;
            Ok(verdict.err().map(|rejection| self.0.pieces().blamed(unit, &rejection.0, omitted)))
        }))?;
        Ok(blamed.into_iter().flatten().flatten().collect())
    }
}

struct Stepping<'a>(Trials<'a>);

impl Additions for Stepping<'_> {
    type Built = PathBuf;

    fn count(&self) -> usize {
        self.0.pieces().count()
    }

    fn build(&self, omitted: &BTreeSet<usize>) -> Result<Verdict<PathBuf>> {
        let units = self.0.without(omitted);
        self.0.rebuilder.program(|unit| with_steps(&units[unit]), None)
    }

    fn program<'b>(&self, program: &'b PathBuf) -> (&'b Path, usize) {
        (program, 0)
    }

    fn place(&self, piece: usize) -> (String, u32) {
        self.0.place(piece)
    }
}
