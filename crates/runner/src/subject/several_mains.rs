//! Sources with several `main`s, whose tests are named after them. They are a project whose build suitelab writes.

use std::path::Path;

use suitelab_model::words::shell_word;

use super::manifest::Manifest;
use super::program::Program;
use super::project::{ProjectSettings, is_bare};
use crate::roles::has_main;

const FOLDER: &str = "suitelab-programs";

/// Each source with a `main` is linked with all that have none.
pub(super) fn as_project(typed: &Manifest, program: &Program, dir: &Path) -> Option<ProjectSettings> {
    let (mains, others): (Vec<_>, Vec<_>) =
        program.sources.iter().enumerate().partition(|(_, at)| has_main(&dir.join(at)));
    let is_simple = typed.universe.is_none() && typed.generate.is_none() && !typed.sanitize;
    if mains.len() < 2 || typed.tests.len() < 2 || !is_simple {
        return None;
    }
    let mut settings = ProjectSettings::new(typed, dir);
    for test in typed.tests.iter().map(|test| test.get_ref()) {
        let is_named =
            |source: &str| Path::new(source).file_stem().and_then(|stem| stem.to_str()) == test.name.as_deref();
        let (main, _) = mains.iter().find(|(_, source)| is_named(source) && is_bare(test) && test.cwd.is_none())?;
        settings.add(test, [format!("{FOLDER}/{main}"), quoted(&test.args)].join(" "));
    }
    let is_c = program.sources.iter().all(|source| source.ends_with(".c"));
    let compiler = typed.compiler.clone().unwrap_or_else(|| if is_c { "${CC:-cc}" } else { "${CXX:-c++}" }.to_owned());
    let mut lines = vec![format!("mkdir -p {FOLDER}")];
    for (index, source) in program.sources.iter().enumerate() {
        let flags = quoted(program.source_flags.get(source).into_iter().flatten().chain(&program.flags));
        let language = if source.ends_with(".c") { "-xc" } else { "" };
        lines.push(format!("{compiler} {language} {flags} -c {} -o {FOLDER}/{index}.o", shell_word(source)));
    }
    let rest: String = others.iter().map(|(index, _)| format!(" {FOLDER}/{index}.o")).collect();
    let libraries = quoted(program.flags.iter().chain(&typed.libs));
    lines.extend(
        mains.iter().map(|(at, _)| format!("{compiler} {FOLDER}/{at}.o{rest} {libraries} -lm -o {FOLDER}/{at}")),
    );
    Some(ProjectSettings { build: Some(lines.join(" && ")), ..settings })
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    words.into_iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
