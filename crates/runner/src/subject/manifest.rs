//! The keys of `subject.toml`, as they are typed.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::conditions::{Folder, Memory, Seconds, VariableName, VariableValue};
use crate::Channels;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub(super) name: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) description: String,
    pub(super) project: Option<Spanned<ProjectEntry>>,
    pub(super) sources: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) compile_commands: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) includes: Vec<Spanned<String>>,
    #[serde(default)]
    pub(super) defines: Vec<Spanned<String>>,
    #[serde(default)]
    pub(super) flags: Vec<String>,
    #[serde(default)]
    pub(super) libs: Vec<String>,
    pub(super) compiler: Option<String>,
    #[serde(default)]
    pub(super) files: Vec<Spanned<String>>,
    #[serde(default)]
    pub(super) exclude: Vec<Spanned<String>>,
    #[serde(default)]
    pub(super) functions: Vec<String>,
    #[serde(default)]
    pub(super) operators: Vec<String>,
    #[serde(default)]
    pub(super) sanitize: bool,
    #[serde(default)]
    pub(super) mutants: super::MutantSettings,
    pub(super) timeout: Option<Seconds>,
    pub(super) memory: Option<Memory>,
    #[serde(default)]
    pub(super) env: BTreeMap<VariableName, VariableValue>,
    pub(super) cwd: Option<Folder>,
    pub(super) oracle: Option<Channels>,
    #[serde(default)]
    pub(super) fixtures: Vec<Spanned<String>>,
    #[serde(default)]
    pub(super) tests: Vec<Spanned<TestEntry>>,
    pub(super) universe: Option<Spanned<String>>,
    pub(super) universe_dir: Option<Spanned<String>>,
    pub(super) generate: Option<Generate>,
    #[serde(default)]
    pub(super) faults: Vec<Spanned<FaultEntry>>,
    pub(super) versions: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProjectEntry {
    pub(super) build: Option<String>,
    #[serde(default)]
    pub(super) programs: Vec<String>,
    pub(super) list: Option<String>,
    pub(super) run: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TestEntry {
    pub(super) name: Option<String>,
    pub(super) command: Option<String>,
    #[serde(default)]
    pub(super) args: Vec<String>,
    pub(super) stdin: Option<String>,
    pub(super) stdin_file: Option<String>,
    #[serde(default)]
    pub(super) files: Vec<String>,
    #[serde(default)]
    pub(super) inline_files: BTreeMap<String, String>,
    pub(super) expect: Option<String>,
    pub(super) timeout: Option<Seconds>,
    pub(super) memory: Option<Memory>,
    #[serde(default)]
    pub(super) env: BTreeMap<VariableName, VariableValue>,
    pub(super) cwd: Option<Folder>,
    pub(super) oracle: Option<Channels>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FaultEntry {
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) kind: String,
    pub(super) file: Option<String>,
    pub(super) line: Option<usize>,
    pub(super) find: Option<String>,
    pub(super) replace: Option<String>,
    pub(super) version: Option<String>,
    pub(super) patch: Option<String>,
    pub(super) revert: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Generate {
    #[serde(default)]
    pub(super) seed: u64,
    pub(super) templates: Vec<Spanned<TemplateEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TemplateEntry {
    pub(super) name: Option<String>,
    pub(super) count: usize,
    #[serde(default)]
    pub(super) args: Vec<Spanned<String>>,
    pub(super) stdin: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) inline_files: BTreeMap<String, Spanned<String>>,
    #[serde(default)]
    pub(super) values: BTreeMap<Spanned<String>, ValueEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { min = 1, max = 9 } or { choices = [\"a\", \"b\"] }")]
pub(super) struct ValueEntry {
    pub(super) min: Option<Value>,
    pub(super) max: Option<Value>,
    pub(super) decimals: Option<u32>,
    pub(super) choices: Option<Vec<Value>>,
    pub(super) length: Option<Value>,
    pub(super) separator: Option<String>,
}
