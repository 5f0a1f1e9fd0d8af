//! Scores of reduced and prioritized suites, and hypothesis tests. Knows no source code.
//!
//! Metrics are in percent. A value that is undefined is `None`, never 0 or NaN. A test that has no
//! result gives the reason as an [`Untestable`]. Values that differ by rounding alone count as equal.
//!
//! ```
//! use suitelab_model::Rows;
//!
//! // Test 0 detects nothing, and test 1 detects the only fault.
//! let faults = Rows::new(1, [vec![], vec![0]]);
//! assert_eq!(suitelab_stats::apfd(&faults, &[1, 0]), Some(75.0));
//! assert_eq!(suitelab_stats::fdl(&faults, &[0, 1], &[0]), Some(100.0));
//! ```

mod bootstrap;
mod describe;
mod distinguishing;
mod distributions;
mod fdl_range;
mod finding;
mod friedman;
mod holm;
mod mann_whitney;
mod metrics;
mod nemenyi;
mod power;
mod quartiles;
mod ranks;
mod rounding;
mod shapiro_wilk;
mod t_test;
mod untestable;
mod wilcoxon;

pub use bootstrap::Bootstrap;
pub use describe::{mean, variance};
pub use distinguishing::Distinguisher;
pub use fdl_range::FdlRange;
pub use finding::{Direction, Size, Tails};
pub use friedman::{Better, Friedman};
pub use holm::holm;
pub use mann_whitney::{MannWhitney, a12};
pub use metrics::{Scorer, apfd, fdl, mutation_score, ssr};
pub use nemenyi::Nemenyi;
pub use power::{POWER, Power};
pub use quartiles::Quartiles;
pub use shapiro_wilk::ShapiroWilk;
pub use t_test::{PairedSummary, TTest};
pub use untestable::Untestable;
pub use wilcoxon::Wilcoxon;
