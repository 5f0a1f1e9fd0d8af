//! Checks a manifest and reads the files that it names.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path};

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};
use toml::Spanned;

use super::faults::Original;
use super::manifest::{Manifest, TestEntry};
use super::paths::{existing, find_folder, normal, read};
use super::program::Program;
use super::{Subject, Test, generate, universe};

pub(super) const MANIFEST: &str = "subject.toml";
const MAX_TESTS: usize = 100_000;
const MAX_POOL_BYTES: usize = 256 << 20;

pub(super) fn subject(path: &Path) -> Result<Subject> {
    let manifest = if path.ends_with(MANIFEST) { path.to_owned() } else { path.join(MANIFEST) };
    if !manifest.is_file() {
        let error = Error::input(format!("no {MANIFEST} here")).in_file(path);
        return Err(error.help(format!("name the folder that holds the program and its {MANIFEST}")));
    }
    let file = TomlFile::read(&manifest)?;
    let typed: Manifest = file.parse()?;
    let dir = fs::canonicalize(manifest.with_file_name(".")).map_err(|error| Error::system(error).in_file(path))?;

    let name = match &typed.name {
        Some(name) => placed(&file, name, check_name("subject", name.get_ref()))?,
        None => dir.file_name().map_or("subject".into(), |name| name.to_string_lossy().into_owned()),
    };
    let Program { sources, includes, flags, source_flags, database_compiler } = Program::read(&typed, &file, &dir)?;

    // Counting from the top for each of many thousand tests would take quadratic time.
    let breaks: Vec<usize> = file.text().match_indices('\n').map(|(offset, _)| offset).collect();
    let mut pool = Pool::default();
    for (number, entry) in (1..).zip(&typed.tests) {
        let line = 1 + breaks.partition_point(|&offset| offset < entry.span().start);
        let test = test(&dir, entry.get_ref(), number, line);
        placed(&file, entry, test.and_then(|test| pool.push(test)))?;
    }
    if let Some(name) = &typed.universe {
        let text = placed(&file, name, read(&dir, name.get_ref()))?;
        let folder = match &typed.universe_dir {
            Some(folder) => dir.join(placed(&file, folder, find_folder(&dir, folder.get_ref()))?),
            None => dir.join(name.get_ref()).with_file_name(""),
        };
        universe::extend(&mut pool, &text, &manifest.with_file_name(name.get_ref()), &folder, line_of(&file, name))?;
    } else if let Some(folder) = &typed.universe_dir {
        return placed(
            &file,
            folder,
            Err(Error::input("`universe_dir` needs `universe`").help("add it, or remove this")),
        );
    }
    if let Some(table) = &typed.generate {
        generate::extend(&mut pool, table, &file)?;
    }
    if pool.tests.is_empty() {
        let error = Error::input("the subject has no test").in_file(&manifest);
        return Err(
            error.help("add a [[tests]] table with `stdin` or `args`, a `universe`, or a [[generate.templates]] table")
        );
    }

    let original = Original { dir: &dir, sources: &sources, includes: &includes };
    let mut faults = Vec::new();
    for (number, entry) in (1..).zip(&typed.faults) {
        faults.push(placed(&file, entry, original.fault(entry.get_ref(), number, line_of(&file, entry)))?);
    }
    if let Some(pattern) = &typed.versions {
        faults.extend(placed(&file, pattern, original.versions(pattern.get_ref(), line_of(&file, pattern)))?);
    }
    let mut names = Names::default();
    for fault in &faults {
        let line = fault.manifest_line;
        names.claim("fault", &fault.name, line).map_err(|error| error.at(&manifest, line))?;
    }

    Ok(Subject {
        files: existing(&file, &dir, &typed.files)?,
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
        tests: pool.tests,
        faults,
    })
}

pub(super) fn line_of<T>(file: &TomlFile, item: &Spanned<T>) -> usize {
    file.line(item.span().start)
}

/// Gives a failure the line of `item`, unless it has a place already.
pub(super) fn placed<T, U>(file: &TomlFile, item: &Spanned<U>, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.at(file.path(), line_of(file, item)))
}

/// The tests so far, held within the limits.
#[derive(Default)]
pub(super) struct Pool {
    pub(super) tests: Vec<Test>,
    names: Names,
    bytes: usize,
}

impl Pool {
    pub(super) fn check_room(&self, tests: usize, bytes: usize) -> Result<()> {
        if tests > MAX_TESTS - self.tests.len() {
            let error = Error::input(format!("the pool would hold more than {MAX_TESTS} tests"));
            return Err(error.help("use fewer tests, or split the subject"));
        }
        if bytes > MAX_POOL_BYTES - self.bytes {
            let error = Error::input(format!("the tests' inputs come to more than {} MiB", MAX_POOL_BYTES >> 20));
            return Err(error.help("use smaller inputs or fewer tests"));
        }
        Ok(())
    }

    pub(super) fn push(&mut self, mut test: Test) -> Result<()> {
        if test.args.iter().any(|arg| arg.as_encoded_bytes().contains(&0)) {
            return Err(Error::input("an argument holds a NUL character").help("pass such input through `stdin`"));
        }
        settle_files(&mut test.files)?;
        let bytes = test.stdin.len()
            + test.args.iter().map(|arg| arg.len()).sum::<usize>()
            + test.files.iter().map(|(_, content)| content.len()).sum::<usize>();
        self.check_room(1, bytes)?;
        self.names.claim("test", &test.name, test.line)?;
        self.bytes += bytes;
        self.tests.push(test);
        Ok(())
    }
}

/// The names in use, each with its line.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    pub(super) fn claim(&mut self, what: &str, name: &str, line: usize) -> Result<()> {
        match self.0.insert(check_name(what, name)?, line) {
            Some(first) => Err(Error::input(format!("the {what} on line {first} is also named \"{name}\""))
                .help(format!("give each {what} a `name` of its own"))),
            None => Ok(()),
        }
    }
}

/// Names are typed in comma-separated lists and stored one a line.
fn check_name(what: &str, name: &str) -> Result<String> {
    if name.is_empty() || name.trim() != name || name.contains(|c: char| c == ',' || c.is_control()) {
        return Err(Error::input(format!("{name:?} cannot name a {what}"))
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
    let copied = entry.files.iter().map(|name| Ok((name.clone(), read(dir, name)?)));
    let inline = entry.inline_files.iter().map(|(name, text)| Ok((name.clone(), text.clone().into_bytes())));
    Ok(Test {
        name: entry.name.clone().unwrap_or_else(|| format!("T{number}")),
        args: entry.args.iter().map(Into::into).collect(),
        stdin,
        files: copied.chain(inline).collect::<Result<_>>()?,
        expect: entry.expect.clone(),
        line,
    })
}

/// Gives a test's files one spelling and one order, and checks that all can stand in one working folder.
pub(super) fn settle_files<T>(files: &mut [(String, T)]) -> Result<()> {
    for (name, _) in files.iter_mut() {
        let plain = normal(name);
        let inside = Path::new(&plain).components().all(|part| matches!(part, Component::Normal(_)));
        if plain.is_empty() || plain.contains('\0') || !inside {
            return Err(Error::input(format!("{name:?} is no path inside the test's working folder"))
                .help("use a relative path without `..`, such as \"inputs/a.txt\""));
        }
        *name = plain;
    }
    files.sort_by(|a, b| Path::new(&a.0).cmp(Path::new(&b.0)));
    match files.array_windows().find(|[a, b]| Path::new(&b.0).starts_with(&a.0)) {
        Some([(name, _), _]) => {
            Err(Error::input(format!("the test uses the path {name:?} twice")).help("give each file its own path"))
        }
        None => Ok(()),
    }
}
