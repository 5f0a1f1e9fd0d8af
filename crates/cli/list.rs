//! `suitelab list`.

use serde_json::{Value, json};
use suitelab_model::{Criterion, Task};
use suitelab_optimizers::{Choice, Info, explain, techniques};

use crate::output::Output;

pub(crate) fn execute() -> Output {
    let mut lines = Vec::new();
    for (task, heading) in [(Task::Reduce, "Reduction"), (Task::Prioritize, "Prioritization")] {
        lines.push(format!("{heading} techniques"));
        lines.extend(techniques().filter(|info| info.task == task).flat_map(technique_lines));
        lines.push(String::new());
    }
    let mut json = json!({ "techniques": techniques().map(technique_json).collect::<Vec<_>>() });

    let choice = |choice: Choice| (choice.name, choice.description);
    let criteria = Criterion::ALL.iter().map(|criterion| (criterion.name(), criterion.met_when()));
    let operators = suitelab_runner::operators().iter().map(|operator| (operator.name, operator.description));
    for (key, heading, entries) in [
        ("measures", "Similarity measures", explain::measures().map(choice).collect::<Vec<_>>()),
        ("linkages", "Linkages", explain::linkages().map(choice).collect()),
        ("criteria", "Coverage criteria", criteria.collect()),
        ("operators", "Mutation operators", operators.collect()),
    ] {
        lines.push(heading.to_owned());
        lines.extend(entries.iter().map(|(name, description)| entry(name, description)));
        lines.push(String::new());
        json[key] =
            entries.iter().map(|(name, description)| json!({ "name": name, "description": description })).collect();
    }
    lines.pop();
    Output::new(lines, json)
}

fn entry(name: &str, text: &str) -> String {
    format!("  {name:<19} {text}")
}

fn technique_lines(info: &Info) -> Vec<String> {
    let mut lines = vec![entry(info.name, info.description)];
    if !info.source.is_empty() {
        lines.push(entry("", &format!("source: {}", info.source)));
    }
    if !info.default_criteria.is_empty() {
        lines.push(entry("", &format!("criteria: {}", info.default_criteria_names().join(", "))));
    }
    for option in info.options {
        lines.push(entry("", &format!("{} = {}: {}", option.name, option.default, option.description)));
    }
    lines
}

fn technique_json(info: &Info) -> Value {
    let options = info.options.iter();
    let options = options
        .map(|option| json!({ "name": option.name, "default": option.default, "description": option.description }));
    json!({
        "name": info.name,
        "task": info.task.name(),
        "description": info.description,
        "source": info.source,
        "default_criteria": info.default_criteria_names(),
        "options": options.collect::<Vec<_>>(),
        "ceiling": info.ceiling,
    })
}
