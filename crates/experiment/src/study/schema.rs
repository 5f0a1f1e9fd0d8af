use serde_json::{Value, json};
use suitelab_model::Task;
use suitelab_optimizers::techniques;

use super::file::StudyFile;

/// The JSON Schema of a study's TOML, from which editors complete and check keys. The report declares the kinds of
/// table and of figure, and gives the name and the description of each.
pub fn schema(tables: &[[&str; 2]], figures: &[[&str; 2]]) -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<StudyFile>().to_value();
    let mut take = |name| schema["definitions"].as_object_mut().and_then(|all| all.shift_remove(name));
    let [table, exhibit] = ["TechniqueTable", "Exhibit"].map(|name| take(name).unwrap_or_default());
    for (key, kinds) in [("tables", tables), ("figures", figures)] {
        schema["properties"][key]["items"] = exhibit.clone();
        schema["properties"][key]["items"]["properties"]["kind"]["oneOf"] = choices(kinds.iter().copied());
    }
    for task in Task::ALL {
        schema["properties"][task.name()]["items"] = with_techniques(table.clone(), *task);
    }
    format!("{schema:#}\n")
}

fn choices<'a>(described: impl Iterator<Item = [&'a str; 2]>) -> Value {
    described.map(|[name, description]| json!({ "const": name, "description": description })).collect()
}

/// The names of techniques and options come from the registry, which the types do not show.
fn with_techniques(mut table: Value, task: Task) -> Value {
    let infos = || techniques().filter(|info| info.task == task);
    let name = json!({ "oneOf": choices(infos().map(|info| [info.name, info.description])) });
    let keys = &mut table["properties"];
    keys["technique"] =
        json!({ "description": keys["technique"]["description"], "anyOf": [name, { "type": "array", "items": name }] });
    let value = keys["options"]["additionalProperties"].clone();
    for option in infos().flat_map(|info| info.options) {
        keys["options"]["properties"][option.name] = json!({ "description": option.description, "allOf": [value] });
    }
    table
}
