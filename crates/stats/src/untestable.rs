use std::fmt;

/// Beyond this size, or its inverse, squares leave the range of `f64`.
const EXTREME: f64 = 1e100;

/// Why a test has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Untestable {
    /// There are fewer observations than the test needs.
    TooFew {
        /// The observations there are.
        found: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// There are more observations than the test's approximation holds for.
    TooMany {
        /// The observations there are.
        found: usize,
        /// The most that would do.
        limit: usize,
    },
    /// There are fewer techniques than the test needs.
    TooFewTechniques {
        /// The techniques there are.
        found: usize,
        /// The fewest that would do.
        needed: usize,
    },
    /// Every pair differs by this amount, so there is no spread to test against.
    ConstantDifference(f64),
    /// The values that would be set against each other are all equal.
    AllTied,
    /// Samples that should be paired differ in length.
    UnequalLengths,
    /// A value is not finite, or too large or small to compute with.
    OutOfRange,
    /// A level or a p-value is not a probability.
    NotAProbability(f64),
}

impl fmt::Display for Untestable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooFew { found, needed } => {
                write!(f, "the test needs {needed} observation{} and has {found}", if needed == 1 { "" } else { "s" })
            }
            Self::TooMany { found, limit } => write!(f, "the test holds up to {limit} observations and has {found}"),
            Self::TooFewTechniques { found, needed } => write!(f, "the test needs {needed} techniques and has {found}"),
            Self::ConstantDifference(0.0) => f.write_str("the two are equal in every pair"),
            Self::ConstantDifference(by) => write!(f, "the difference is constant: {} in every pair", by as f32),
            Self::AllTied => f.write_str("the values compared are all equal"),
            Self::UnequalLengths => f.write_str("the paired samples differ in length"),
            Self::OutOfRange => f.write_str("the values are too large or too small to compute with"),
            Self::NotAProbability(value) => write!(f, "{value} is not between 0 and 1"),
        }
    }
}

impl std::error::Error for Untestable {}

/// Passes a sample that has enough values, all of them usable.
pub(crate) fn check_sample(values: &[f64], needed: usize) -> Result<(), Untestable> {
    if values.len() < needed {
        return Err(Untestable::TooFew { found: values.len(), needed });
    }
    let minute = values.iter().all(|value| value.abs() < 1.0 / EXTREME) && values.iter().any(|&value| value != 0.0);
    if values.iter().all(|value| value.abs() <= EXTREME) && !minute { Ok(()) } else { Err(Untestable::OutOfRange) }
}

pub(crate) fn check_pairs(a: &[f64], b: &[f64], needed: usize) -> Result<(), Untestable> {
    if a.len() != b.len() {
        return Err(Untestable::UnequalLengths);
    }
    check_sample(a, needed).and(check_sample(b, needed))
}

pub(crate) fn check_level(level: f64) -> Result<(), Untestable> {
    if level > 0.0 && level < 1.0 { Ok(()) } else { Err(Untestable::NotAProbability(level)) }
}
