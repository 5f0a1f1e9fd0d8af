//! The two findings on a claim, in the words that every report uses.

use std::fmt;

/// Whether a test looks in one direction or in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tails {
    /// Half the two-tailed p counts, and the sign of the effect is read apart.
    One,
    /// The two-tailed p counts.
    #[default]
    Two,
}

impl Tails {
    /// The p that counts, from the two-tailed one.
    pub fn p(self, two_tailed: f64) -> f64 {
        if self == Self::One { two_tailed / 2.0 } else { two_tailed }
    }
}

impl fmt::Display for Tails {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::One { "one-tailed" } else { "two-tailed" })
    }
}

/// What a test finds about the direction that a hypothesis claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The test rejects, and the effect is as claimed.
    Supported,
    /// The test rejects, and the effect is the opposite.
    Reversed,
    /// The test does not reject.
    NotDetected,
    /// There is no test.
    NotTestable,
}

impl Direction {
    /// `effect` is positive where it is as claimed.
    pub fn new(effect: Option<f64>, p: Option<f64>, level: f64) -> Self {
        match effect.zip(p) {
            None => Self::NotTestable,
            Some((_, p)) if p >= level => Self::NotDetected,
            Some((effect, _)) if effect > 0.0 => Self::Supported,
            Some(_) => Self::Reversed,
        }
    }

    /// Whether the test rejects, in either direction.
    pub fn is_detected(self) -> bool {
        matches!(self, Self::Supported | Self::Reversed)
    }

    /// The finding in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Reversed => "reversed",
            Self::NotDetected => "no difference detected",
            Self::NotTestable => "not testable",
        }
    }
}

/// Where a printed value lies beside a replication's interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Above its high end.
    Above,
    /// Between its ends, or on one.
    Inside,
    /// Below its low end.
    Below,
}

impl Size {
    /// Every variant, in order.
    pub const ALL: [Self; 3] = [Self::Above, Self::Inside, Self::Below];

    /// Places a printed value beside an interval.
    pub fn new(printed: f64, [low, high]: [f64; 2]) -> Self {
        match printed {
            _ if printed > high => Self::Above,
            _ if printed < low => Self::Below,
            _ => Self::Inside,
        }
    }

    /// The finding in a word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Above => "above",
            Self::Inside => "inside",
            Self::Below => "below",
        }
    }
}
