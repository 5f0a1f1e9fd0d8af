//! Datasets in the formats of other tools.

mod project;
mod pytest;
mod robot;
mod runner;
mod span;
mod stryker;

pub use robot::{ROBOT_NAME, ROBOT_NAME_CHECKED};
pub use runner::Runner;
pub use stryker::stryker;
