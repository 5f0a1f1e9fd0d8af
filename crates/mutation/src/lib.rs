//! Mutation operators, seeded faults and mutant schemata of suitelab.
//!
//! ```
//! use suitelab_analysis::{Language, Scope, Unit};
//! use suitelab_mutation::Schemata;
//!
//! let text = "# 1 \"both.c\"\nint both(int a, int b) { return a && b; }\n";
//! let unit = Unit::parse(text.to_owned(), Language::C, &Scope::default())?;
//! let schemata = Schemata::plan(&[unit], &["logical".to_owned()])?;
//! assert_eq!(schemata.mutants()[0].mutant, "both.c:1:33:logical:1");
//! assert_eq!(schemata.mutants()[0].replacement, "a || b");
//! # Ok::<(), suitelab_model::Error>(())
//! ```

mod change;
mod columns;
mod copies;
mod diagnostics;
mod fault;
mod operators;
mod plan;
mod render;
mod schemata;
mod sites;
mod steps;
mod syntax;
mod types;

pub use copies::{BodyCopy, blamed_copies, bundle};
pub use fault::apply_fault;
pub use operators::{OperatorInfo, operators};
pub use schemata::Schemata;
pub use steps::with_steps;
