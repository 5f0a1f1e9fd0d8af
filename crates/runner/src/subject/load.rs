//! Checks a manifest and reads the files that it names.

use std::fs;
use std::path::Path;

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};
use toml::Spanned;

use super::faults::Original;
use super::manifest::{Manifest, TestEntry};
use super::paths::{find_folder, measured_files, normal, read};
use super::pool::{Names, Pool};
use super::program::Program;
use super::{Conditions, ProjectSettings, Subject, Test, build_file, generate, several_mains, sir, universe};

pub(super) const MANIFEST: &str = "subject.toml";

pub(super) fn subject(path: &Path) -> Result<Subject> {
    let manifest = if path.ends_with(MANIFEST) { path.to_owned() } else { path.join(MANIFEST) };
    // Messages about a project that has no manifest name its build file.
    let manifest = build_file(path).filter(|_| !manifest.is_file() && !sir::has_sir_layout(path)).unwrap_or(manifest);
    let file = match manifest.is_file() {
        true if manifest.ends_with(MANIFEST) => TomlFile::read(&manifest)?,
        true => TomlFile::new(&manifest, ""),
        false if sir::has_sir_layout(path) => TomlFile::new(&manifest, ""),
        false => {
            let error = Error::input(format!("no {MANIFEST} here")).in_file(path);
            return Err(error.help(format!("name the folder that holds the program and its {MANIFEST}")));
        }
    };
    let mut typed: Manifest = file.parse()?;
    let dir = fs::canonicalize(manifest.with_file_name(".")).map_err(|error| Error::system(error).in_file(path))?;
    if typed.project.is_none() {
        sir::complete(&mut typed, &dir)?;
    }

    let name = match &typed.name {
        Some(name) => placed(&file, name, check_name(name.get_ref()))?,
        None => dir.file_name().map_or("subject".into(), |name| name.to_string_lossy().into_owned()),
    };
    let mut project = ProjectSettings::read(&typed, &file, &dir)?;
    let mut program = Program { includes: vec![".".to_owned()], ..Program::default() };
    if project.is_none() {
        program = Program::read(&typed, &file, &dir)?;
        project = several_mains::as_project(&typed, &program, &dir);
    }
    let Program { sources, includes, flags, source_flags, database_compiler } = program;

    let pool = if project.is_some() { Pool::new(&dir, Conditions::default()) } else { pool(&typed, &file, &dir)? };
    let Pool { tests, mut set_aside, caveats, .. } = pool;

    let original = Original { dir: &dir, sources: &sources, includes: &includes };
    let mut faults = Vec::new();
    for (number, entry) in (1..).zip(&typed.faults) {
        faults.push(placed(&file, entry, original.fault(entry.get_ref(), number, line_of(&file, entry)))?);
    }
    if let Some(pattern) = &typed.versions {
        let versions = original.versions(pattern.get_ref(), line_of(&file, pattern), &mut set_aside);
        faults.extend(placed(&file, pattern, versions)?);
    }
    let mut names = Names::default();
    for fault in &faults {
        let line = fault.manifest_line;
        names.claim("fault", &fault.name, line).map_err(|error| error.at(&manifest, line))?;
    }

    // A project's build may make some of them, so they are checked after it.
    let chosen = |names: &[Spanned<String>]| match project {
        Some(_) => Ok(names.iter().map(|name| normal(name.get_ref())).collect()),
        None => measured_files(&file, &dir, names),
    };
    Ok(Subject {
        files: chosen(&typed.files)?,
        exclude: chosen(&typed.exclude)?,
        name,
        description: typed.description,
        dir,
        manifest,
        sources,
        flags,
        source_flags,
        libs: typed.libs,
        compiler: typed.compiler,
        database_compiler,
        functions: typed.functions,
        operators: typed.operators,
        sanitize: typed.sanitize,
        mutants: typed.mutants,
        tests,
        faults,
        set_aside,
        caveats,
        changed: None,
        project,
        built: None,
    })
}

/// The tests of a plain subject.
fn pool<'a>(typed: &Manifest, file: &TomlFile, dir: &'a Path) -> Result<Pool<'a>> {
    let conditions = Conditions::new(typed.timeout, typed.memory, &typed.env, typed.cwd.as_ref(), typed.oracle);
    let mut pool = Pool::new(dir, conditions);
    for name in &typed.fixtures {
        placed(file, name, pool.share(name.get_ref()))?;
    }
    for (number, entry) in (1..).zip(&typed.tests) {
        let test = test(dir, entry.get_ref(), number, line_of(file, entry));
        placed(file, entry, test.and_then(|test| pool.push(test, &entry.get_ref().files)))?;
    }
    if let Some(name) = &typed.universe {
        let text = placed(file, name, read(dir, name.get_ref()))?;
        let folder = match &typed.universe_dir {
            Some(folder) => dir.join(placed(file, folder, find_folder(dir, folder.get_ref()))?),
            None => dir.join(name.get_ref()).with_file_name(""),
        };
        universe::extend(&mut pool, &text, &file.path().with_file_name(name.get_ref()), &folder, line_of(file, name))?;
    } else if let Some(folder) = &typed.universe_dir {
        return placed(
            file,
            folder,
            Err(Error::input("`universe_dir` needs `universe`").help("add it, or remove this")),
        );
    }
    if let Some(table) = &typed.generate {
        generate::extend(&mut pool, table, file)?;
    }
    if pool.tests.is_empty() {
        let error = Error::input("the subject has no test").in_file(file.path());
        return Err(
            error.help("add a [[tests]] table with `stdin` or `args`, a `universe`, or a [[generate.templates]] table")
        );
    }

    Ok(pool)
}

pub(super) fn line_of<T>(file: &TomlFile, item: &Spanned<T>) -> usize {
    file.line(item.span().start)
}

/// Gives a failure the line of `item`, unless it has a place already.
pub(super) fn placed<T, U>(file: &TomlFile, item: &Spanned<U>, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.at(file.path(), line_of(file, item)))
}

/// Subjects' names are typed in comma-separated lists and stored one a line.
fn check_name(name: &str) -> Result<String> {
    if name.is_empty() || name.trim() != name || name.contains(|c: char| c == ',' || c.is_control()) {
        return Err(Error::input(format!("{name:?} cannot name a subject"))
            .help("use one line of text with no comma, and no space at either end"));
    }
    Ok(name.to_owned())
}

fn test(dir: &Path, entry: &TestEntry, number: usize, line: usize) -> Result<Test> {
    let stdin = match (&entry.stdin, &entry.stdin_file) {
        (Some(_), Some(_)) => {
            return Err(Error::input("the test has both `stdin` and `stdin_file`").help("keep one of them"));
        }
        (None, Some(name)) => read(dir, name)?,
        (text, None) => text.clone().unwrap_or_default().into_bytes(),
    };
    Ok(Test {
        name: entry.name.clone().unwrap_or_else(|| format!("T{number}")),
        args: entry.args.iter().map(Into::into).collect(),
        stdin,
        files: entry.inline_files.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes())).collect(),
        conditions: Conditions::new(entry.timeout, entry.memory, &entry.env, entry.cwd.as_ref(), entry.oracle),
        expect: entry.expect.clone(),
        line,
        ..Test::default()
    })
}
