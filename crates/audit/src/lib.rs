//! The tables of Singh, *To Design a Framework for Test Suite Optimization in Regression Testing* (2018), printed
//! beside recomputed.
//!
//! ```
//! // The audit also reads the results of the bundled studies, and names the one that it lacks.
//! let error = suitelab_audit::audit("../../experiments/printed".as_ref(), &[]).unwrap_err();
//! assert!(error.to_string().contains("case-prime"));
//! ```

mod check;
mod coverage;
mod number;
mod orders;
mod page;
mod prime;
mod printed;
mod replication;
mod sbga;
mod similarity;
mod t_tests;

use std::path::Path;

use suitelab_experiment::Results;
use suitelab_formats::Files;
use suitelab_model::{Error, Result};

use crate::page::Part;
use crate::printed::Printed;

/// The audit's `index.html` with its `tables/`, and `cells.csv`, which holds every comparison.
///
/// `printed` is the folder `experiments/printed`. `studies` holds, by name, `case-prime`, `case-pushdown` and
/// `chapter-4` to `chapter-6`.
pub fn audit(printed: &Path, studies: &[(String, Results)]) -> Result<Files> {
    let case_prime = study(studies, "case-prime")?;
    let prime = &case_prime.subject("prime")?.dataset;
    let pushdown = &study(studies, "case-pushdown")?.subject("pushdown")?.dataset;
    let printed = Printed::read(printed)?;
    let parts = [
        Part { heading: "Chapter 4: prime", checks: prime::checks(&printed, prime)? },
        Part { heading: "Chapter 4: what SBGA keeps of prime", checks: vec![sbga::check(&printed, case_prime)?] },
        Part { heading: "Chapter 5: coverage and faults of pushdown", checks: coverage::checks(&printed, pushdown)? },
        Part { heading: "Chapter 5: similarity, clusters and weights", checks: similarity::checks(&printed)? },
        Part { heading: "Chapter 6: orders and their APFD", checks: orders::checks(&printed)? },
        Part { heading: "The t-tests", checks: t_tests::checks(&printed)? },
    ];
    page::files(&parts, replication::section(&printed, studies)?)
}

fn study<'a>(studies: &'a [(String, Results)], name: &str) -> Result<&'a Results> {
    let found = studies.iter().find(|study| study.0 == name).map(|study| &study.1);
    found.ok_or_else(|| Error::input(format!("the audit needs the study {name}")).help("run `suitelab reproduce`"))
}
