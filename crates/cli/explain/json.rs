//! An explanation as JSON, with nothing cut short.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use suitelab_model::details::Outcome;
use suitelab_runner::{Explanation, FileLeft, Invocation, Observed, Runs};

use super::conclusion::conclusion;

pub(super) fn to_json(explanation: &Explanation) -> Value {
    let Explanation { test, universe, invocation, change, oracle, runs, finding } = explanation;
    let invocation = invocation.as_ref().map(|Invocation { command, stdin, cwd, files, expect }| {
        json!({ "command": command, "stdin": bytes_json(stdin), "cwd": cwd, "files": files, "expect": expect })
    });
    let runs = runs.as_ref().map(|runs| match runs {
        Runs::Original(original) => json!({ "original": run_json(original) }),
        Runs::Repeated([first, second]) => json!({ "original": run_json(first), "again": run_json(second) }),
        Runs::Compared { original, faulty, limits } => {
            json!({ "original": run_json(original), "faulty": run_json(faulty), "limits": limits })
        }
    });
    json!({
        "test": test,
        "universe": universe,
        "invocation": invocation,
        "change": change,
        "oracle": oracle,
        "runs": runs,
        "finding": finding,
        "outcome": finding.outcome(),
        "detects": finding.outcome().map(Outcome::detects),
        "conclusion": conclusion(explanation),
    })
}

fn run_json(run: &Observed) -> Value {
    let file = |file: &FileLeft| json!({ "mode": file.mode, "size": file.size, "content": bytes_json(&file.content) });
    json!({
        "ending": run.ending,
        "steps": run.steps,
        "stdout": bytes_json(&run.stdout),
        "stderr": bytes_json(&run.stderr),
        "files": run.files.iter().map(|(path, left)| (path, file(left))).collect::<BTreeMap<_, _>>(),
    })
}

/// JSON's strings cannot hold every byte.
fn bytes_json(bytes: &[u8]) -> Value {
    match str::from_utf8(bytes) {
        Ok(text) => json!({ "text": text }),
        Err(_) => json!({ "hex": bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>() }),
    }
}
