//! A project's list of tests, before any is split into its cases.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use suitelab_analysis::normal_path;
use suitelab_model::{Error, Result};

use super::build::at_key;
use super::frameworks::Framework;
use super::launch::{Launch, Rules, Step};
use super::record::Record;
use super::site::Site;
use super::{ctest, meson, tree};
use crate::build_log::BuildLog;
use crate::set_aside::Cause;
use crate::subject::{ProjectSettings, TEST_MARK, matches};
use crate::{Conditions, Subject};

/// With this status, a test of Automake or Meson says that it has skipped itself.
pub(super) const SKIP_STATUS: u64 = 77;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) launch: Launch,
    pub(super) conditions: Conditions,
    /// The folder in which `ctest` knows it.
    pub(super) ctest_folder: String,
    /// With all that it is said to depend on, which it may or may not need.
    pub(super) longer_setup: Vec<Step>,
    /// Why it does not run, if it does not.
    pub(super) left_out: Option<(Cause, &'static str)>,
}

impl Entry {
    pub(super) fn new(name: &str, launch: Launch) -> Self {
        let (conditions, ctest_folder, longer_setup, left_out) = Default::default();
        Self { name: name.to_owned(), launch, conditions, ctest_folder, longer_setup, left_out }
    }

    /// A command that the user has given.
    pub(super) fn of_words(name: &str, words: Vec<String>, conditions: &Conditions, site: &Site) -> Self {
        let rules = Rules { skip_status: Some(SKIP_STATUS), ..Rules::default() };
        let step = Step { words, folder: site.place.to_string_lossy().into_owned(), rules, ..Step::default() };
        Self::new(name, Launch { step, ..Launch::default() }).under(conditions, site)
    }

    /// With the manifest's settings, which come before the runner's own, and with its program named.
    fn under(mut self, conditions: &Conditions, site: &Site) -> Self {
        let Launch { setup, step, program, .. } = &mut self.launch;
        if let Some(cwd) = &conditions.cwd {
            step.folder = normal_path(&site.place.join(cwd)).to_string_lossy().into_owned();
        }
        let file = step.words.first().filter(|word| word.contains('/')).map(|word| Path::new(&step.folder).join(word));
        *program = file.and_then(|file| site.inside(&file)).unwrap_or_default();
        for step in setup.iter_mut().chain(&mut self.longer_setup).chain([step]) {
            step.env.extend(conditions.env.clone());
            step.timeout = conditions.timeout.or(step.timeout);
        }
        Self { conditions: conditions.clone(), ..self }
    }
}

/// A line of the shell as a command, with a test's name in the place of its mark. A shell runs only where the line
/// needs one, since a program that starts directly can be split.
pub(super) fn words(line: &str, test: Option<&str>) -> Vec<String> {
    let is_plain = |words: &Vec<String>| {
        let is_builtin = |word: &String| word.contains('=') || ["!", ".", "cd", "exec", "exit"].contains(&&**word);
        words.first().is_some_and(|word| !is_builtin(word)) && !line.contains(|sign| "|&;<>()$`*?[~#\n".contains(sign))
    };
    match (shlex::split(line).filter(is_plain), test) {
        (Some(words), Some(test)) => words.iter().map(|word| word.replace(TEST_MARK, test)).collect(),
        (Some(words), None) => words,
        (None, Some(test)) => ["sh", "-c", &with_first_argument(line), "sh", test].map(String::from).into(),
        (None, None) => ["sh", "-c", line].map(String::from).into(),
    }
}

/// A line with the shell's first argument in the place of each mark, as one word within any quotes.
fn with_first_argument(line: &str) -> String {
    let (mut spelled, mut quote, mut is_escaped) = (String::new(), None, false);
    for (index, piece) in line.split(TEST_MARK).enumerate() {
        spelled += match quote {
            _ if index == 0 => "",
            None => "\"$1\"",
            Some('"') => "${1}",
            Some(_) => "'\"$1\"'",
        };
        for sign in piece.chars() {
            match (sign, quote) {
                _ if std::mem::take(&mut is_escaped) => {}
                ('\\', None | Some('"')) => is_escaped = true,
                ('"' | '\'', None) => quote = Some(sign),
                _ => quote = quote.filter(|open| *open != sign),
            }
        }
        spelled += piece;
    }
    spelled
}

/// The tests that the manifest names. Without any, those of CTest or Meson, or else the programs of known frameworks.
pub(super) fn find(
    subject: &Subject,
    settings: &ProjectSettings,
    site: &Site,
    record: &Record,
    log: &BuildLog,
) -> Result<Vec<Entry>> {
    let of_program = |file: &String| {
        let words = vec![site.place.join(file).to_string_lossy().into_owned()];
        Entry::of_words(file, words, &settings.conditions, site)
    };
    let mut entries = Vec::new();
    for test in &settings.commands {
        entries.push(Entry::of_words(&test.name, words(&test.command, None), &test.conditions, site));
    }
    for pattern in &settings.programs {
        let can_run = |file: &String| {
            site.built.join(file).metadata().is_ok_and(|at| at.is_file() && at.permissions().mode() & 0o100 != 0)
        };
        let found = matches(&site.built, pattern).map_err(|error| at_key(subject, "programs", error))?;
        if !found.iter().any(can_run) {
            let made = record.links.iter().flat_map(|link| &link.outputs).filter(|file| !file.contains("CMakeFiles/"));
            return Err(at_key(
                subject,
                "programs",
                Error::unknown("program", pattern, made).context("after the build"),
            ));
        }
        let is_new = |file: &&String| can_run(file) && !entries.iter().any(|entry| entry.name == **file);
        entries.extend(found.iter().filter(is_new).map(of_program).collect::<Vec<_>>());
    }
    if !entries.is_empty() || settings.list_and_run.is_some() {
        return Ok(entries);
    }

    let files = tree::files(&site.built, &tree::is_content);
    let folders = |list: &str| {
        let lists =
            files.iter().filter(|file| file.ends_with(list)).filter_map(|file| file.strip_prefix(&site.built).ok());
        let all: Vec<&Path> = lists.filter_map(|file| file.ancestors().nth(list.split('/').count())).collect();
        // CTest reads the folders below by itself.
        let top = all.iter().filter(|folder| !all.iter().any(|above| above != *folder && folder.starts_with(above)));
        top.map(|folder| Path::new(".").join(folder).to_string_lossy().trim_start_matches("./").to_owned())
            .collect::<Vec<_>>()
    };
    for folder in folders("CTestTestfile.cmake") {
        entries.extend(ctest::entries(site, if folder.is_empty() { "." } else { &folder }, log)?);
    }
    for folder in folders(meson::LIST) {
        entries.extend(meson::entries(site, &folder)?);
    }
    if entries.is_empty() {
        let is_program = |link: &&super::record::Link| !link.words().any(|word| word == "-shared");
        let programs = record.links.iter().filter(is_program).filter(|link| Framework::of(link).is_some());
        return Ok(programs.map(|link| of_program(&link.outputs[0].replace(".libs/", ""))).collect());
    }
    Ok(entries.into_iter().map(|entry| entry.under(&settings.conditions, site)).collect())
}
