use std::fmt;
use std::str::FromStr;

use suitelab_model::{Dataset, Error, Result};

/// Sums of decimal costs carry rounding noise, which must not decide whether a test fits.
const SLACK: f64 = 1.0 + 1e-12;

/// How much of a result there is time to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    /// This percentage of the suite's tests.
    Share(f64),
    /// This total cost. Without costs, each test costs 1.
    Cost(f64),
}

impl Budget {
    /// Cuts the tests, chosen from a suite of `size`, to their longest prefix within the budget.
    pub fn cut(self, dataset: &Dataset, size: usize, tests: &mut Vec<usize>) {
        let (limit, costs) = match self {
            Self::Share(percent) => (percent * size as f64 / 100.0, None),
            Self::Cost(cost) => (cost, dataset.costs.as_ref()),
        };
        let mut spent = 0.0;
        let fits = |&&test: &&usize| {
            spent += costs.map_or(1.0, |costs| costs[test]);
            spent <= limit * SLACK
        };
        tests.truncate(tests.iter().take_while(fits).count());
    }
}

impl FromStr for Budget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let share = text.trim().strip_suffix('%');
        match (share, share.unwrap_or(text).trim().parse::<f64>()) {
            (Some(_), Ok(percent)) if (0.0..=100.0).contains(&percent) => Ok(Self::Share(percent)),
            (None, Ok(cost)) if cost.is_finite() && cost >= 0.0 => Ok(Self::Cost(cost)),
            _ => Err(Error::input(format!("\"{text}\" is no budget"))
                .help("give a share of the tests from 0% to 100%, or a total cost such as 12.5")),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Share(percent) => write!(f, "{percent}%"),
            Self::Cost(cost) => write!(f, "{cost}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_keeps_the_longest_prefix_that_fits() {
        let mut dataset = Dataset::new(vec![String::new(); 4]);
        dataset.costs = Some(vec![0.1, 0.2, 5.0, 0.0]);
        for (budget, kept) in [("0.3", 2), ("5.2", 2), ("0", 0), ("74%", 2), ("75 %", 3), ("100%", 4)] {
            let mut tests = dataset.pool();
            budget.parse::<Budget>().unwrap().cut(&dataset, 4, &mut tests);
            assert_eq!(tests.len(), kept, "{budget}");
        }
        assert!(["101%", "-1", "inf", "much"].iter().all(|text| text.parse::<Budget>().is_err()));
    }
}
