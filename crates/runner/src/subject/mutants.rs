//! The `[mutants]` table.

use serde::Deserialize;
use toml::Value;

/// Which of a subject's mutants are run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MutantSettings {
    /// How many valid mutants to draw; `None` for all.
    pub sample: Option<SampleSize>,
    /// The seed of the sample and of an audit.
    pub seed: u64,
    /// Whether to find equivalent and duplicate mutants by their optimized object code.
    pub equivalence: bool,
}

/// The size of a sample of mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub enum SampleSize {
    /// So many.
    Count(usize),
    /// So many for each million that are generated, rounded up.
    PerMillion(u32),
}

impl SampleSize {
    pub(crate) fn of(self, generated: usize) -> usize {
        match self {
            Self::Count(count) => count.min(generated),
            Self::PerMillion(rate) => (generated * rate as usize).div_ceil(1_000_000),
        }
    }
}

impl TryFrom<Value> for SampleSize {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let percentage = |text: &str| {
            let percent: f64 = text.strip_suffix('%')?.trim().parse().ok()?;
            let is_sound = percent == 0.0 || (0.0001..=100.0).contains(&percent);
            is_sound.then(|| Self::PerMillion((percent * 10_000.0).round() as u32))
        };
        let size = match value {
            Value::Integer(count) => usize::try_from(count).ok().map(Self::Count),
            Value::String(text) => percentage(&text),
            _ => None,
        };
        size.ok_or("`sample` must be a count such as 500, or a percentage from \"0.0001%\" to \"100%\"")
    }
}
