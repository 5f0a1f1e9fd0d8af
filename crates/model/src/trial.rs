use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Defines an enum whose variants have stable names in files and on the command line.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$about:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name in files and on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                let found = Self::ALL.iter().find(|item| item.name() == name);
                found.copied().ok_or_else(|| Error::unknown($what, name, Self::ALL.iter().map(|item| item.name())))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named! {
    /// What a technique does to a suite.
    Task, "task" {
        /// Keep some of its tests.
        Reduce = "reduce",
        /// Order all of its tests.
        Prioritize = "prioritize",
    }
}

named! {
    /// What a trial is scored on.
    FaultSet, "fault set" {
        /// The dataset's seeded or real faults.
        Seeded = "seeded",
        /// Its mutants.
        Mutants = "mutants",
        /// Its dynamically subsuming mutants.
        Subsuming = "subsuming",
    }
}

named! {
    /// A score of a trial, in percent.
    Metric, "metric" {
        /// Suite size reduction.
        Ssr = "ssr",
        /// Fault detection loss.
        Fdl = "fdl",
        /// Average percentage of faults detected.
        Apfd = "apfd",
        /// APFD with each test weighed by its cost.
        Apfdc = "apfdc",
        /// APFD of a part of the suite, over the faults that the whole suite detects.
        Napfd = "napfd",
        /// Valid mutants that the kept tests kill.
        MutationScore = "mutation_score",
        /// Dynamically subsuming mutants that the kept tests kill.
        SubsumingScore = "subsuming_score",
        /// Mutants, and the original, that the kept tests tell apart.
        DistinguishingScore = "distinguishing_score",
        /// How much larger or dearer a reduced suite is than the proved optimum.
        Gap = "gap",
        /// The FDL expected of as many random tests as were kept.
        ExpectedFdl = "expected_fdl",
        /// The APFD expected of a random order.
        ExpectedApfd = "expected_apfd",
        /// The APFD of the order that is greedy on the faults themselves.
        CeilingApfd = "ceiling_apfd",
    }
}

impl Metric {
    /// The name in tables and figures.
    pub fn title(self) -> &'static str {
        match self {
            Self::Ssr => "SSR",
            Self::Fdl => "FDL",
            Self::Apfd => "APFD",
            Self::Apfdc => "APFDc",
            Self::Napfd => "NAPFD",
            Self::MutationScore => "Mutation score",
            Self::SubsumingScore => "Subsuming score",
            Self::CeilingApfd => "Ceiling APFD",
            Self::DistinguishingScore => "Distinguishing score",
            Self::Gap => "Gap to the optimum",
            Self::ExpectedFdl => "Random FDL",
            Self::ExpectedApfd => "Random APFD",
        }
    }

    /// What the title stands for, if it is an abbreviation.
    pub fn spelt_out(self) -> Option<&'static str> {
        match self {
            Self::Ssr => Some("suite size reduction"),
            Self::Fdl => Some("fault detection loss"),
            Self::Apfd => Some("average percentage of faults detected"),
            Self::Apfdc => Some("cost-cognizant average percentage of faults detected"),
            Self::Napfd => Some("normalized average percentage of faults detected"),
            _ => None,
        }
    }

    /// Whether it is taken over the mutants, whatever the fault set.
    pub fn is_adequacy(self) -> bool {
        matches!(self, Self::MutationScore | Self::SubsumingScore | Self::DistinguishingScore)
    }

    /// Whether another fault set may give another value.
    pub fn depends_on_faults(self) -> bool {
        !matches!(self, Self::Ssr | Self::Gap) && !self.is_adequacy()
    }

    /// Whether a technique does better with a higher value.
    pub fn higher_is_better(self) -> bool {
        !matches!(self, Self::Fdl | Self::ExpectedFdl | Self::Gap)
    }
}

/// One value or none for each [`Metric`].
#[derive(Clone, Copy, Debug)]
pub struct Scores([f64; Metric::ALL.len()]);

impl Default for Scores {
    fn default() -> Self {
        // NaN stands for missing: studies hold millions of these.
        Self([f64::NAN; Metric::ALL.len()])
    }
}

impl PartialEq for Scores {
    fn eq(&self, other: &Self) -> bool {
        Metric::ALL.iter().all(|&metric| self.get(metric) == other.get(metric))
    }
}

impl Scores {
    /// A metric's value, unless it is missing.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        Some(self.0[metric as usize]).filter(|value| !value.is_nan())
    }

    /// Sets or clears a metric's value.
    pub fn set(&mut self, metric: Metric, value: Option<f64>) {
        self.0[metric as usize] = value.unwrap_or(f64::NAN);
    }
}

/// One technique on one suite of one subject, scored on one fault set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The subject's name.
    pub subject: Arc<str>,
    /// The design that drew the suite, where the study names its designs.
    pub design: Option<Arc<str>>,
    /// The suite's name.
    pub suite: Arc<str>,
    /// What the technique did.
    pub task: Task,
    /// The technique's label in the study.
    pub technique: Arc<str>,
    /// What it is scored on; nothing where the dataset has neither faults nor mutants.
    pub fault_set: Option<FaultSet>,
    /// The tests in the suite.
    pub size: usize,
    /// The tests that the technique returned; nothing where the trial is missing.
    pub kept: Option<usize>,
    /// The scores.
    pub scores: Scores,
    /// Why the trial is missing, or else the caveats of its scores.
    pub note: Option<Arc<str>>,
}

impl Trial {
    /// A trial that has no result yet.
    pub fn new(subject: Arc<str>, suite: Arc<str>, task: Task, technique: Arc<str>, size: usize) -> Self {
        Self {
            subject,
            design: None,
            suite,
            task,
            technique,
            fault_set: None,
            size,
            kept: None,
            scores: Scores::default(),
            note: None,
        }
    }
}
