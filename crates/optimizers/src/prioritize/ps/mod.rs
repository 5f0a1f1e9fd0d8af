//! PS1 to PS6: three ways to list groups of equally similar pairs, from either end.
//!
//! Only the pair that first mentions a test decides the order. `stored` lists all pairs; the others find just those.

mod first_pairs;
mod groups;
mod linked;
mod stored;

use suitelab_model::{Error, Result, Task};

use self::groups::Groups;
pub(crate) use self::stored::widen;
use crate::options::{Settings, TIES};
use crate::similarity::{Formula, MEASURE, Sweep, mean_option};
use crate::technique::{Built, Reads};
use crate::{Info, OptionInfo, Problem, Technique};
use crate::{Steps, pairs};

pub(crate) static PS1: Info =
    info("ps1", Listing::ByGroup, MOST_SIMILAR_FIRST, "pairs group by group, the most similar group first");
pub(crate) static PS2: Info =
    info("ps2", Listing::ByGroup, LEAST_SIMILAR_FIRST, "pairs group by group, the least similar group first");
pub(crate) static PS3: Info = info(
    "ps3",
    Listing::InTurn,
    LEAST_SIMILAR_FIRST,
    "one pair from each group in turn, the least similar group first",
);
pub(crate) static PS4: Info =
    info("ps4", Listing::InTurn, MOST_SIMILAR_FIRST, "one pair from each group in turn, the most similar group first");
pub(crate) static PS5: Info = info(
    "ps5",
    Listing::Linked,
    LEAST_SIMILAR_FIRST,
    "a least similar pair, then from each later group one that shares a test",
);
pub(crate) static PS6: Info = info(
    "ps6",
    Listing::Linked,
    MOST_SIMILAR_FIRST,
    "a most similar pair, then from each later group one that shares a test",
);

const MOST_SIMILAR_FIRST: bool = true;
const LEAST_SIMILAR_FIRST: bool = false;

const OPTIONS: &[OptionInfo] = &[
    OptionInfo { name: "digits", default: "2", description: "the decimals that the pairs of a group share, 0 to 9" },
    MEASURE,
    mean_option("geometric"),
    TIES,
];

const fn info(name: &'static str, listing: Listing, most_similar_first: bool, description: &'static str) -> Info {
    Info {
        name,
        task: Task::Prioritize,
        description,
        source: "Singh, To Design a Framework for Test Suite Optimization in Regression Testing (2018), chapter 6",
        default_criteria: &[],
        options: OPTIONS,
        ceiling: false,
        steps: Some(Steps::PairLists(PairListing { listing, most_similar_first })),
        reads: Reads::Coverage,
        build: |settings| Built::new(Ps::new(settings)?, settings),
    }
}

/// How one of `ps1` to `ps6` lists its pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairListing {
    listing: Listing,
    most_similar_first: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    ByGroup,
    InTurn,
    Linked,
}

/// Two positions in the suite, the earlier first.
pub(crate) type Pair = (usize, usize);

/// The most groups for which `ps3` and `ps4` keep a counter each.
const MAX_COUNTERS: usize = 1_000_001;

/// The most tests × groups for which `ps5` and `ps6` keep a queue each.
const MAX_QUEUES: usize = 60_000_000;

pub(crate) struct Ps {
    pub(crate) formula: Formula,
    pub(crate) digits: u32,
    listing: Listing,
    most_similar_first: bool,
}

impl Ps {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        let Some(Steps::PairLists(PairListing { listing, most_similar_first })) = settings.technique().steps else {
            return Err(Error::system(format!("{} lists no pairs", settings.technique().name)));
        };
        let digits = settings.text("digits").parse().ok().filter(|&digits| digits <= 9);
        let digits = digits.ok_or_else(|| settings.invalid("digits", "a whole number from 0 to 9"))?;
        Ok(Self { formula: Formula::new(settings)?, digits, listing, most_similar_first })
    }

    /// Whether the order is found without holding all pairs. That takes memory for each group that there could be.
    fn streams(&self, tests: usize) -> bool {
        let groups = 10usize.pow(self.digits) + 1;
        match self.listing {
            Listing::ByGroup => true,
            Listing::InTurn => groups <= MAX_COUNTERS,
            Listing::Linked => groups <= tests && groups * tests <= MAX_QUEUES,
        }
    }
}

impl Technique for Ps {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let tests = problem.tests();
        if !self.streams(tests) {
            pairs::count_or(tests, ", or fewer digits")?;
            let similarity = self.formula.on(problem, problem.coverage())?;
            let ranked = self.rank(tests, |a, b| similarity.combined(a, b))?;
            return Ok(by_first_mention(tests, self.list(tests, self.groups(&ranked))?));
        }
        let sweep = Sweep::new(self.formula, problem, problem.coverage())?;
        let mut groups = Groups::new(&sweep, self.digits, self.most_similar_first);
        let deciding = match self.listing {
            Listing::ByGroup => first_pairs::by_group(&mut groups),
            Listing::InTurn => first_pairs::in_turn(&mut groups),
            Listing::Linked => linked::first_pairs(groups, linked::PARTNERS / tests),
        };
        Ok(by_first_mention(tests, deciding.into_iter()))
    }
}

/// The tests in the order in which the pairs first mention them. A lone test is in no pair, and is all the order.
pub(crate) fn by_first_mention(tests: usize, listed: impl Iterator<Item = Pair>) -> Vec<usize> {
    let mut seen = vec![false; tests];
    let mentions = listed.flat_map(|(a, b)| [a, b]).chain(0..tests);
    mentions.filter(|&test| !std::mem::replace(&mut seen[test], true)).take(tests).collect()
}
