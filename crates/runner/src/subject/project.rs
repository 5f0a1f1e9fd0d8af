//! The keys of a manifest that describe a project: a subject with a build and tests of its own.

use std::path::{Path, PathBuf};

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};

use super::Conditions;
use super::load::{line_of, placed};
use super::manifest::{Manifest, TestEntry};
use crate::compiler::line_of_key;

/// With one of these, a folder needs no manifest.
const BUILD_FILES: [&str; 2] = ["CMakeLists.txt", "meson.build"];
/// It stands for a test's name in `run`.
pub(crate) const TEST_MARK: &str = "{test}";

/// How a project is built, and where its tests are. What is empty here is found out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ProjectSettings {
    pub(crate) build: Option<String>,
    /// Patterns of test programs.
    pub(crate) programs: Vec<String>,
    /// The lines that list the tests, and that run one.
    pub(crate) list_and_run: Option<(String, String)>,
    pub(crate) commands: Vec<TestCommand>,
    /// What the top of the manifest gives every test.
    pub(crate) conditions: Conditions,
    /// A digest of its files.
    pub(crate) content: String,
}

/// A `[[tests]]` table of a project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TestCommand {
    pub(crate) name: String,
    pub(crate) command: String,
    pub(crate) conditions: Conditions,
}

/// The file by which a folder without a manifest is built, if it has one.
pub fn build_file(dir: &Path) -> Option<PathBuf> {
    BUILD_FILES.into_iter().map(|name| dir.join(name)).find(|file| file.is_file())
}

impl ProjectSettings {
    /// There are none for a plain program.
    pub(super) fn read(typed: &Manifest, file: &TomlFile, dir: &Path) -> Result<Option<Self>> {
        let has_command = typed.tests.iter().any(|test| test.get_ref().command.is_some());
        let has_sources = typed.sources.is_some() || typed.compile_commands.is_some();
        if typed.project.is_none() && !has_command && (has_sources || build_file(dir).is_none()) {
            return Ok(None);
        }
        refuse_plain_keys(typed, file)?;
        let mut settings = Self::new(typed, dir);
        if let Some(table) = &typed.project {
            let keys = table.get_ref();
            (settings.build, settings.programs) = (keys.build.clone(), keys.programs.clone());
            settings.list_and_run = keys.list.clone().zip(keys.run.clone());
            if keys.list.is_some() != keys.run.as_ref().is_some_and(|run| run.contains(TEST_MARK))
                || keys.list.is_some() != keys.run.is_some()
            {
                let error = Error::input(format!("`list` and `run` go together, and `run` needs {TEST_MARK}"));
                let help = r#"write lines such as list = "./tests --list" and run = "./tests {test}""#;
                return Err(error.at(file.path(), line_of(file, table)).help(help));
            }
        }
        if settings.build.is_none() && build_file(dir).is_none() {
            let error = Error::input("the project has no CMakeLists.txt or meson.build, and no `build`");
            return Err(error.in_file(file.path()).help("under [project], add a line such as build = \"make tests\""));
        }
        for entry in &typed.tests {
            let command =
                entry.get_ref().command.clone().filter(|line| !line.trim().is_empty() && is_bare(entry.get_ref()));
            let command = command.filter(|_| entry.get_ref().args.is_empty()).ok_or_else(|| {
                Error::input("a project's test has a `command`, and no `args`, `stdin`, `files`, `expect` or `oracle`")
                    .help("write all as one line of the shell, which fails if the test does")
            });
            settings.add(entry.get_ref(), placed(file, entry, command)?);
        }
        Ok(Some(settings))
    }

    pub(super) fn new(typed: &Manifest, dir: &Path) -> Self {
        let conditions = Conditions::new(typed.timeout, typed.memory, &typed.env, typed.cwd.as_ref(), None);
        Self { conditions, content: crate::project::digest(dir), ..Self::default() }
    }

    pub(super) fn add(&mut self, entry: &TestEntry, command: String) {
        let own = Conditions::new(entry.timeout, entry.memory, &entry.env, entry.cwd.as_ref(), None);
        let name = entry.name.clone().unwrap_or_else(|| command.clone());
        self.commands.push(TestCommand { name, command, conditions: own.or(&self.conditions) });
    }
}

/// Whether a test has no input but arguments, and no oracle but its verdict.
pub(super) fn is_bare(test: &TestEntry) -> bool {
    let has_files = !test.files.is_empty() || !test.inline_files.is_empty();
    let is_judged = test.expect.is_some() || test.oracle.is_some_and(|oracle| oracle != crate::Channels::VERDICT);
    !has_files && !is_judged && test.stdin.is_none() && test.stdin_file.is_none()
}

fn refuse_plain_keys(typed: &Manifest, file: &TomlFile) -> Result<()> {
    const IN_THE_BUILD: &str = "its own build says how it is compiled, so remove the key, or change `build`";
    const OWN_TESTS: &str = "its own tests run among its own files and judge themselves, so remove the key";
    let keys = [
        ("sources", typed.sources.is_some(), IN_THE_BUILD),
        ("compile_commands", typed.compile_commands.is_some(), IN_THE_BUILD),
        ("includes", !typed.includes.is_empty(), IN_THE_BUILD),
        ("defines", !typed.defines.is_empty(), IN_THE_BUILD),
        ("flags", !typed.flags.is_empty(), IN_THE_BUILD),
        ("libs", !typed.libs.is_empty(), IN_THE_BUILD),
        ("compiler", typed.compiler.is_some(), "remove the key, and set CC and CXX in `build` or in your shell"),
        ("sanitize", typed.sanitize, IN_THE_BUILD),
        ("fixtures", !typed.fixtures.is_empty(), OWN_TESTS),
        ("universe", typed.universe.is_some() || typed.universe_dir.is_some(), OWN_TESTS),
        ("generate", typed.generate.is_some(), OWN_TESTS),
        ("oracle", typed.oracle.is_some_and(|oracle| oracle != crate::Channels::VERDICT), OWN_TESTS),
    ];
    keys.into_iter().find(|(_, is_set, _)| *is_set).map_or(Ok(()), |(key, _, help)| {
        let error = Error::input(format!("`{key}` does not apply to a project"));
        Err(error.at(file.path(), line_of_key(file.path(), key)).help(help))
    })
}
