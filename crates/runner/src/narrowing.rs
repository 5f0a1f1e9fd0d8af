//! Finding the few additions that keep an instrumented program from building, or from behaving as the plain one does.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use suitelab_model::Result;

use crate::builder::{Builder, in_order};
use crate::compiler::{Rejection, Verdict};

/// A program that changes with more additions than these depends on its build, as by printing an address.
const MAX_CHANGES: usize = 32;

/// Whether a program, with a shared region of so many bytes, does on every test what the plain build does.
pub(crate) type Agrees<'a> = &'a (dyn Fn(&Path, usize) -> Result<bool> + Sync);

/// For builds that are checked later.
pub(crate) const UNCHECKED: Agrees<'static> = &|_, _| Ok(true);

/// A program with numbered additions, any of which can be left out.
pub(crate) trait Additions {
    type Built;

    fn count(&self) -> usize;

    fn build(&self, omitted: &BTreeSet<usize>) -> Result<Verdict<Self::Built>>;

    fn agrees(&self, built: &Self::Built) -> Result<bool>;

    /// Those that the compiler's messages point to.
    fn blamed(&self, _omitted: &BTreeSet<usize>, _rejection: &Rejection) -> Result<BTreeSet<usize>> {
        Ok(BTreeSet::new())
    }

    /// Those that must go with this one.
    fn group(&self, index: usize) -> Range<usize> {
        index..index + 1
    }
}

/// The additions that had to go.
#[derive(Debug, Default)]
pub(crate) struct Omitted {
    pub(crate) all: BTreeSet<usize>,
    /// Those with which the program builds, but behaves differently.
    pub(crate) changing: BTreeSet<usize>,
}

/// Builds the program with all the additions that it bears. It follows the compiler's messages while they lead on, and
/// otherwise bisects for the first addition that does harm.
///
/// Where leaving out does not help, the result is the compiler's rejection, or a program that does not agree.
pub(crate) fn narrow<A: Additions>(additions: &A) -> Result<(Verdict<A::Built>, Omitted)> {
    let (count, mut omitted) = (additions.count(), Omitted::default());
    // The program works with this many additions from the start.
    let mut sound = None;
    loop {
        let built = additions.build(&omitted.all)?;
        match &built {
            Ok(program) if additions.agrees(program)? => return Ok((built, omitted)),
            Ok(_) => {}
            Err(rejection) => {
                let blamed = additions.blamed(&omitted.all, rejection)?;
                if !blamed.is_subset(&omitted.all) {
                    omitted.all.extend(blamed);
                    continue;
                }
            }
        }
        // Whether the first additions agree, if they build.
        let try_first = |first: usize| -> Result<Option<bool>> {
            let built = additions.build(&omitted.all.iter().copied().chain(first..count).collect())?;
            built.ok().map(|program| additions.agrees(&program)).transpose()
        };
        if sound.is_none() && try_first(0)? == Some(true) {
            sound = Some(0);
        }
        let Some(mut low) = sound.filter(|sound| *sound < count && omitted.changing.len() < MAX_CHANGES) else {
            return Ok((built, omitted));
        };
        let (mut high, mut builds) = (count, built.is_ok());
        while low + 1 < high {
            let middle = low.midpoint(high);
            match try_first(middle)? {
                Some(true) => low = middle,
                outcome => (high, builds) = (middle, outcome.is_some()),
            }
        }
        omitted.all.extend(additions.group(low));
        omitted.changing.extend(builds.then_some(low));
        sound = Some(high);
    }
}

/// Compiles the units of one program again and again, each only when its text is new.
pub(crate) struct Rebuilder<'a> {
    builder: &'a Builder<'a>,
    objects: Vec<Mutex<HashMap<blake3::Hash, Verdict<PathBuf>>>>,
}

impl<'a> Rebuilder<'a> {
    pub(crate) fn new(builder: &'a Builder<'a>, units: usize) -> Self {
        Self { builder, objects: (0..units).map(|_| Mutex::default()).collect() }
    }

    fn compile(&self, text: &str, unit: usize) -> Result<Verdict<PathBuf>> {
        let key = blake3::hash(text.as_bytes());
        let mut known = self.objects[unit].lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(verdict) = known.get(&key) {
            return Ok(verdict.clone());
        }
        let verdict = self.builder.compile(text, unit)?;
        known.insert(key, verdict.clone());
        Ok(verdict)
    }

    /// Links one text for each unit with the `extra` object. A rejection has the messages about all units.
    pub(crate) fn program(
        &self,
        text: impl Fn(usize) -> String + Sync,
        extra: Option<&Path>,
    ) -> Result<Verdict<PathBuf>> {
        let verdicts = in_order((0..self.objects.len()).into_par_iter().map(|unit| self.compile(&text(unit), unit)))?;
        if verdicts.iter().any(Verdict::is_err) {
            let messages = verdicts.into_iter().filter_map(Verdict::err).map(|rejection| rejection.0);
            return Ok(Err(Rejection(messages.collect())));
        }
        let objects: Vec<PathBuf> = verdicts.into_iter().flatten().chain(extra.map(Path::to_owned)).collect();
        self.builder.link(&objects)
    }
}

#[cfg(test)]
mod tests {
    use suitelab_model::Seed;

    use super::*;

    /// A program that is built as the set of what it omits.
    struct Planted {
        count: usize,
        rejected: BTreeSet<usize>,
        changing: BTreeSet<usize>,
    }

    impl Additions for Planted {
        type Built = BTreeSet<usize>;

        fn count(&self) -> usize {
            self.count
        }

        fn build(&self, omitted: &BTreeSet<usize>) -> Result<Verdict<Self::Built>> {
            Ok(if self.rejected.is_subset(omitted) { Ok(omitted.clone()) } else { Err(Rejection(String::new())) })
        }

        fn agrees(&self, omitted: &Self::Built) -> Result<bool> {
            Ok(self.changing.is_subset(omitted))
        }
    }

    #[test]
    fn exactly_the_harmful_additions_are_left_out() {
        for seed in 0..200 {
            let mut rng = Seed::new(seed).rng();
            let (count, planted) = (1 + rng.below(60), rng.below(6));
            let harmful = rng.sample(count, planted);
            let (rejected, changing) = harmful.iter().partition(|_| rng.below(2) == 0);
            let program = Planted { count, rejected, changing };
            let (built, omitted) = narrow(&program).unwrap();
            assert_eq!(built.unwrap(), harmful.into_iter().collect());
            assert_eq!(omitted.changing, program.changing);
        }
    }

    #[test]
    fn nothing_is_left_out_of_a_program_that_differs_anyway() {
        let (built, omitted) = narrow(&Planted { count: 9, rejected: [].into(), changing: [9].into() }).unwrap();
        assert_eq!((built.unwrap(), omitted.all), ([].into(), [].into()));
    }
}
