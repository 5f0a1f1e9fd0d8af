//! Finding a project's code under test, and the units that hold it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use suitelab_analysis::{Scope, Unit, is_chosen};
use suitelab_model::{Error, Result};

use super::build::at_key;
use super::markers::{Naming, from_the_top};
use super::replay::Replay;
use crate::Subject;
use crate::build_log::BuildLog;
use crate::builder::in_order;
use crate::roles::{self, Role};
use crate::subject::matches;

pub(super) struct Code {
    pub(super) naming: Naming,
    pub(super) roles: BTreeMap<String, Role>,
    pub(super) scope: Scope,
    /// The units that have measured code or a fault, each with the index of its compile.
    pub(super) units: Vec<(usize, Unit)>,
}

/// A compile's preprocessed text, and its files but the system's.
struct Text {
    compile: usize,
    text: String,
    files: BTreeSet<String>,
}

impl Code {
    /// Looks at the sources of some `compiles`. Of those in the `drivers`, one with `main` is taken for a test.
    pub(super) fn find(
        subject: &Subject,
        replay: &Replay,
        compiles: &BTreeSet<usize>,
        drivers: &BTreeSet<usize>,
        log: &BuildLog,
    ) -> Result<Self> {
        let texts = in_order(compiles.par_iter().map(|&compile| preprocess(replay, compile, log)))?;
        let mut texts: Vec<Text> = texts.into_iter().flatten().collect();
        let naming = Naming::new(&replay.site, texts.iter().flat_map(|text| &text.files).collect());
        for text in &mut texts {
            text.text = naming.undo_copies(std::mem::take(&mut text.text));
            text.files = text.files.iter().map(|file| naming.copies.get(file).unwrap_or(file).clone()).collect();
        }
        texts.sort_by_cached_key(|text| (replay.source(text.compile), replay.site.placeless(&text.text).len()));

        let beside_a_framework = |text: &&Text| text.text.lines().any(names_a_framework);
        let suspects: BTreeSet<&String> =
            texts.iter().filter(beside_a_framework).flat_map(|text| &text.files).collect();
        let files: BTreeSet<&String> = texts.iter().flat_map(|text| &text.files).collect();
        check_choices(subject, replay, &files)?;
        check_sources_stayed(subject, replay, &texts)?;
        let role = |file: &String| (file.clone(), role(subject, file, &naming, suspects.contains(file)));
        let roles: BTreeMap<String, Role> = files.into_iter().map(role).collect();

        let mut guessed = roles.clone();
        for source in drivers.iter().map(|&compile| replay.source(compile)) {
            if roles.get(&source) == Some(&Role::Code)
                && !subject.files.contains(&source)
                && roles::has_main(&subject.dir.join(&source))
            {
                guessed.insert(source, Role::Test);
            }
        }
        // A program of one file is its own code, even if a test runs it without arguments.
        for roles in [guessed, roles.clone()] {
            let (scope, units) = parse(subject, replay, &texts, &roles)?;
            if units.iter().any(|(_, unit)| has_measured_code(unit)) {
                return Ok(Self { naming, roles, scope, units });
            }
        }
        let found: String =
            roles::summary(&roles, roles::NAMED).iter().map(|(role, files)| format!("\n    {role}: {files}")).collect();
        let error = Error::input(format!(
            "the programs that the tests run have no function to measure; their files are{found}"
        ));
        Err(at_key(subject, "files", error)
            .help("name the code with `files` in subject.toml, and check `exclude` and `functions`"))
    }
}

/// There is no text if the build has removed the source.
fn preprocess(replay: &Replay, compile: usize, log: &BuildLog) -> Result<Option<Text>> {
    let source = replay.source(compile);
    if !replay.site.built.join(&source).is_file() {
        return Ok(None);
    }
    let text = replay.preprocess(compile, log)?.map_err(|rejection| {
        Error::input(format!("{source} cannot be preprocessed again after the build:\n{}", rejection.excerpt()))
            .help("use a build that keeps the headers that it generates")
    })?;
    let (text, files) = from_the_top(&text, &replay.record.compiles[compile].folder, &replay.site);
    Ok(Some(Text { compile, text, files }))
}

/// Refuses a name in `files` that no tested program has, and one in `exclude` that the project lacks altogether.
fn check_choices(subject: &Subject, replay: &Replay, files: &BTreeSet<&String>) -> Result<()> {
    for (key, names) in [("files", &subject.files), ("exclude", &subject.exclude)] {
        let exists = |name: &str| matches(&replay.site.built, name).is_ok_and(|found| !found.is_empty());
        let is_known =
            |name: &String| files.iter().any(|file| is_chosen(file, name)) || (key == "exclude" && exists(name));
        if let Some(name) = names.iter().find(|name| !is_known(name)) {
            let error = Error::unknown("file", name, files.iter().filter(|file| !file.starts_with('/')));
            return Err(at_key(subject, key, error.context(format!("in `{key}`, of the programs that the tests run"))));
        }
    }
    Ok(())
}

/// Refuses a build that rewrites a header between two compiles of a source, since only its last text is left.
fn check_sources_stayed(subject: &Subject, replay: &Replay, texts: &[Text]) -> Result<()> {
    for twins in texts.chunk_by(|a, b| replay.source(a.compile) == replay.source(b.compile)) {
        let times = || twins.iter().map(|text| replay.record.compiles[text.compile].time);
        for (text, time) in twins.iter().zip(times()) {
            let is_rewritten = |file: &&String| {
                let written = replay.site.built.join(file).metadata().and_then(|found| found.modified());
                written.is_ok_and(|written| time < written && times().any(|later| written <= later))
            };
            if let Some(file) = text.files.iter().find(is_rewritten) {
                let source = replay.source(text.compile);
                let error = Error::input(format!("the build rewrites {file} between two compiles of {source}"));
                return Err(at_key(subject, "build", error).help("build each configuration in a folder of its own"));
            }
        }
    }
    Ok(())
}

fn names_a_framework(line: &str) -> bool {
    line.starts_with("# 1 \"") && line.split('"').nth(1).is_some_and(roles::is_of_a_framework)
}

fn role(subject: &Subject, file: &str, naming: &Naming, is_beside_a_framework: bool) -> Role {
    let chosen = subject.files.iter().find(|chosen| is_chosen(file, chosen));
    // The folders that `files` names are code, whatever they are called.
    let below = chosen.and_then(|chosen| Path::new(file).strip_prefix(chosen).ok()?.to_str());
    let below = below.or(chosen.and_then(|_| file.rsplit('/').next())).unwrap_or(file);
    let path = subject.dir.join(file);
    match roles::by_path(below) {
        _ if subject.exclude.iter().any(|excluded| is_chosen(file, excluded)) => Role::Excluded,
        _ if subject.files.iter().any(|chosen| chosen == file) => Role::Code,
        Role::Code if file.starts_with('/') && chosen.is_none() => Role::Vendored,
        Role::Code if naming.generated.contains(file) || roles::says_it_is_generated(&path) => Role::Generated,
        Role::Code if is_beside_a_framework && roles::includes_a_framework(&path) => Role::Test,
        Role::Code if chosen.is_none() && !subject.files.is_empty() => Role::Excluded,
        role => role,
    }
}

fn has_measured_code(unit: &Unit) -> bool {
    unit.functions().iter().any(|function| function.measured) || !unit.skipped().is_empty()
}

fn parse(
    subject: &Subject,
    replay: &Replay,
    texts: &[Text],
    roles: &BTreeMap<String, Role>,
) -> Result<(Scope, Vec<(usize, Unit)>)> {
    let with = |wanted: &[Role]| {
        roles.iter().filter(|(_, role)| wanted.contains(role)).map(|(file, _)| file.clone()).collect()
    };
    let scope = Scope {
        root: subject.dir.clone(),
        files: Vec::new(),
        functions: subject.functions.clone(),
        unmeasured: with(&[Role::Generated, Role::Excluded]),
        hidden: with(&[Role::Test, Role::Framework, Role::Vendored, Role::Example]),
    };
    let faulty: BTreeSet<&String> =
        subject.faults.iter().flat_map(|fault| fault.files.iter().map(|(file, _)| file).chain([&fault.file])).collect();
    let has_fault = |text: &Text| text.files.iter().any(|file| faulty.contains(file));
    let has_code = |text: &&Text| has_fault(text) || text.files.iter().any(|file| roles[file] == Role::Code);
    let texts: Vec<&Text> = texts.iter().filter(has_code).collect();
    let parse = |text: &&Text| Unit::parse(text.text.clone(), replay.record.compiles[text.compile].language, &scope);
    let units = in_order(texts.par_iter().map(parse))?;
    if !units.is_empty() {
        scope.check(&units).map_err(|error| at_key(subject, "functions", error))?;
    }
    let needed = texts.into_iter().zip(units).filter(|(text, unit)| has_fault(text) || has_measured_code(unit));
    Ok((scope, needed.map(|(text, unit)| (text.compile, unit)).collect()))
}
