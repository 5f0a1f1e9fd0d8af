//! The closing lines of a command that writes a result folder.

use std::path::Path;

use serde_json::json;
use suitelab_model::words::counted;
use suitelab_pipeline::folder::Tally;

use crate::output::Output;

pub(crate) fn closing_lines(Tally { trials, missing, warnings }: Tally, folder: &Path) -> Output {
    let report = folder.join("index.html").to_string_lossy().into_owned();
    let counts = format!("{}: {} finished, {missing} missing", counted(trials, "trial"), trials - missing);
    let json = json!({ "trials": trials, "missing": missing, "report": report });
    Output::new(vec![counts, report], json).with_warnings(warnings).with_warnings_key()
}
