//! The parts of a run's result, and which of them an oracle compares.

use std::ops::{BitAnd, BitOr, Not};

use serde::Deserialize;
use toml::Value;

use crate::server::{Ending, Run};

/// A set of the parts of a run's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Channels(u8);

impl Channels {
    pub(crate) const STDOUT: Self = Self(1);
    pub(crate) const STDERR: Self = Self(1 << 1);
    pub(crate) const STATUS: Self = Self(1 << 2);
    /// The files in the working folder.
    pub(crate) const FILES: Self = Self(1 << 3);
    /// The files written elsewhere in /tmp. They count only where the original leaves its result there.
    pub(crate) const TEMPORARY: Self = Self(1 << 4);
    /// Whether it exits with 0.
    pub(crate) const VERDICT: Self = Self(1 << 5);
    /// Whether it crashes or is stopped in a way that the original is not. Every oracle sees that.
    pub(crate) const BREAKDOWN: Self = Self(1 << 6);

    /// The oracle of a program on an input.
    pub(crate) const OUTPUTS: Self =
        Self(Self::STDOUT.0 | Self::STDERR.0 | Self::STATUS.0 | Self::FILES.0 | Self::TEMPORARY.0);
    /// A test that is unsteady in one of these is flaky. Any other channel only leaves its oracle.
    pub(crate) const ESSENTIAL: Self = Self(Self::STDOUT.0 | Self::VERDICT.0 | Self::BREAKDOWN.0);

    const NAMED: [(&str, Self); 4] = [
        ("stdout", Self::STDOUT),
        ("stderr", Self::STDERR),
        ("status", Self::STATUS),
        ("files", Self(Self::FILES.0 | Self::TEMPORARY.0)),
    ];

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether they have a channel in common.
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// Their names, as an explanation lists them.
    pub(crate) fn names(self) -> Vec<&'static str> {
        let all = [
            (Self::STDOUT, "stdout"),
            (Self::STDERR, "stderr"),
            (Self::STATUS, "status"),
            (Self::FILES, "files"),
            (Self::TEMPORARY, "temporary-files"),
            (Self::VERDICT, "verdict"),
        ];
        all.into_iter().filter(|(channel, _)| self.meets(*channel)).map(|(_, name)| name).collect()
    }

    /// Those that can leave an oracle, as parts of a sentence.
    pub(crate) fn in_words(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (Self::STDERR, "`stderr`"),
            (Self::STATUS, "`status`"),
            (Self::FILES, "the files in the working folder"),
            (Self::TEMPORARY, "the files in /tmp"),
        ];
        all.into_iter().filter(move |(channel, _)| self.meets(*channel)).map(|(_, words)| words)
    }

    /// Where, as this oracle sees it, a run differs from the original's, whose stdout it was expected to print.
    pub(crate) fn differences(self, run: &Run, original: &Run) -> Self {
        let ends_otherwise = run.ending != original.ending;
        if ends_otherwise && !matches!(run.ending, Ending::Exited(_)) {
            return Self::BREAKDOWN;
        }
        let differences = [
            (Self::STDOUT, !run.matches),
            (Self::STDERR, run.stderr_digest != original.stderr_digest),
            (Self::STATUS, ends_otherwise),
            (Self::FILES, run.files_digest != original.files_digest),
            (Self::TEMPORARY, original.temporary_digest != 0 && run.temporary_digest != original.temporary_digest),
            (Self::VERDICT, run.passes() != original.passes()),
        ];
        let found = differences.into_iter().filter(|(_, differs)| *differs);
        self & found.fold(Self::default(), |all, (channel, _)| all | channel)
    }
}

impl BitOr for Channels {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Channels {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Channels {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl TryFrom<Value> for Channels {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let named = |value: &Value| match value.as_str()? {
            "verdict" => Some(Self::VERDICT),
            typed => Self::NAMED.into_iter().find(|(name, _)| *name == typed).map(|(_, channels)| channels),
        };
        let all = match &value {
            Value::Array(names) => names.iter().try_fold(Self::default(), |all, name| Some(all | named(name)?)),
            name => named(name),
        };
        let refusal = r#"`oracle` must be "verdict", or a list of some of "stdout", "stderr", "status" and "files""#;
        all.filter(|all| !all.is_empty()).ok_or(refusal)
    }
}
