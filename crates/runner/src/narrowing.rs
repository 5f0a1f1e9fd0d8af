//! Finding the few additions that keep an instrumented program from building, or from behaving as the plain one does.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use suitelab_model::Result;

use crate::builder::{Builder, in_order};
use crate::compiler::{Rejection, Verdict};

/// A search ends once so many additions have proved to change the program.
const MAX_CHANGES: usize = 32;
/// It also ends once so many have proved to be no explanation, which bounds the cost of tests with undefined behaviour.
const MAX_DISMISSALS: usize = 2;

type Tests = BTreeSet<usize>;

/// How to tell whether additions change what a program does.
pub(crate) struct Check<'a> {
    /// The tests that differ from the plain build when all additions are in.
    pub(crate) suspects: Tests,
    /// Those of some tests that differ in a program, which has a shared region of so many bytes.
    pub(crate) differing: &'a (dyn Fn(&Path, usize, &Tests) -> Result<Tests> + Sync),
    /// How many of the other tests run a line of a file.
    pub(crate) unharmed: &'a (dyn Fn(&str, u32) -> usize + Sync),
}

impl Check<'_> {
    /// For programs that have not run yet.
    pub(crate) const NONE: Self =
        Self { suspects: Tests::new(), differing: &|_, _, _| Ok(Tests::new()), unharmed: &|_, _| 0 };
}

/// A program with numbered additions, any of which can be left out.
pub(crate) trait Additions {
    type Built;

    fn count(&self) -> usize;

    fn build(&self, omitted: &BTreeSet<usize>) -> Result<Verdict<Self::Built>>;

    /// The program, and the size of its shared region.
    fn program<'b>(&self, built: &'b Self::Built) -> (&'b Path, usize);

    /// The file and the line of an addition.
    fn place(&self, index: usize) -> (String, u32);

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
/// A test with undefined behaviour may differ with any addition, and is no reason to give one up for all tests. So an
/// addition goes only if it changes at least half of the tests that run it. Otherwise the result still differs on some.
pub(crate) fn narrow<A: Additions>(additions: &A, check: &Check<'_>) -> Result<(Verdict<A::Built>, Omitted)> {
    let (mut omitted, mut suspects, mut dismissals) = (Omitted::default(), check.suspects.clone(), 0);
    // The program works with this many additions from the start.
    let mut sound = None;
    loop {
        // The suspects that differ in a program, if it builds.
        let harm = |built: &Verdict<A::Built>, suspects: &Tests| {
            let program = built.as_ref().ok().map(|built| additions.program(built));
            program.map(|(program, bytes)| (check.differing)(program, bytes, suspects)).transpose()
        };
        let is_harmless = |harm: &Option<Tests>| harm.as_ref().is_some_and(Tests::is_empty);
        let built = additions.build(&omitted.all)?;
        let mut found = harm(&built, &suspects)?;
        if is_harmless(&found) {
            return Ok((built, omitted));
        }
        if let Err(rejection) = &built {
            let blamed = additions.blamed(&omitted.all, rejection)?;
            if !blamed.is_subset(&omitted.all) {
                omitted.all.extend(blamed);
                continue;
            }
        }
        let count = additions.count();
        let with_first = |first: usize| additions.build(&omitted.all.iter().copied().chain(first..count).collect());
        let Some(mut low) = sound else {
            let Some(differ_anyway) = harm(&with_first(0)?, &suspects)? else { return Ok((built, omitted)) };
            (suspects, sound) = (&suspects - &differ_anyway, Some(0));
            continue;
        };
        if low == count {
            return Ok((built, omitted));
        }
        let mut high = count;
        while low + 1 < high {
            let middle = low.midpoint(high);
            match harm(&with_first(middle)?, &suspects)? {
                harm if is_harmless(&harm) => low = middle,
                harm => (high, found) = (middle, harm),
            }
        }
        sound = Some(high);
        let (file, line) = additions.place(low);
        match found {
            Some(harmed) if harmed.len() < (check.unharmed)(&file, line) => {
                (suspects, dismissals) = (&suspects - &harmed, dismissals + 1);
            }
            harmed => {
                omitted.all.extend(additions.group(low));
                omitted.changing.extend(harmed.map(|_| low));
            }
        }
        if dismissals == MAX_DISMISSALS || omitted.changing.len() == MAX_CHANGES {
            suspects.clear();
        }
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

    /// A program whose path lists the additions in it.
    struct Planted {
        count: usize,
        rejected: BTreeSet<usize>,
    }

    impl Additions for Planted {
        type Built = PathBuf;

        fn count(&self) -> usize {
            self.count
        }

        fn build(&self, omitted: &BTreeSet<usize>) -> Result<Verdict<PathBuf>> {
            let kept = (0..self.count).filter(|index| !omitted.contains(index)).map(|index| index.to_string());
            Ok(if self.rejected.is_subset(omitted) { Ok(kept.collect()) } else { Err(Rejection(String::new())) })
        }

        fn program<'b>(&self, built: &'b PathBuf) -> (&'b Path, usize) {
            (built, 0)
        }

        fn place(&self, index: usize) -> (String, u32) {
            (String::new(), index as u32)
        }
    }

    #[test]
    fn exactly_the_additions_that_explain_a_harm_are_left_out() {
        // Test `n` differs while addition `n` is in, and this one always does.
        const UNSTEADY: usize = 99;
        let differing = |program: &Path, _, tests: &Tests| {
            let differs = |test: &usize| *test == UNSTEADY || program.iter().any(|kept| *kept == *test.to_string());
            Ok(tests.iter().copied().filter(differs).collect())
        };
        for seed in 0..200 {
            let mut rng = Seed::new(seed).rng();
            let (count, planted) = (1 + rng.below(60), rng.below(7));
            let mut harmful = rng.sample(count, planted);
            // Two other tests run this one unharmed.
            let innocent = harmful.pop();
            let (rejected, changing): (Tests, Tests) = harmful.iter().partition(|_| rng.below(2) == 0);
            let suspects = changing.iter().copied().chain(innocent).chain([UNSTEADY]).collect();
            let unharmed = |_: &str, line| 1 + usize::from(innocent == Some(line as usize));
            let check = Check { suspects, differing: &differing, unharmed: &unharmed };
            let (built, omitted) = narrow(&Planted { count, rejected }, &check).unwrap();
            assert!(built.is_ok());
            assert_eq!((omitted.all, omitted.changing), (harmful.into_iter().collect(), changing));
        }
    }
}
