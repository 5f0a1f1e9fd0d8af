//! A subject's tests as they are read, with distinct names and within the limits.

use std::collections::HashMap;
use std::path::Path;

use suitelab_model::{Error, Result, canonical_name};

use super::fixtures::Reader;
use super::paths::{find_folder, inside};
use super::{Conditions, Test};
use crate::Aside;

const MAX_TESTS: usize = 100_000;
const MAX_POOL_BYTES: usize = 256 << 20;

/// The tests so far.
pub(super) struct Pool<'a> {
    pub(super) tests: Vec<Test>,
    pub(super) set_aside: Vec<Aside>,
    pub(super) caveats: Vec<String>,
    dir: &'a Path,
    /// What the top of the manifest gives every test.
    conditions: Conditions,
    fixtures: Vec<String>,
    reader: Reader,
    names: Names,
    bytes: usize,
}

impl<'a> Pool<'a> {
    pub(super) fn new(dir: &'a Path, conditions: Conditions) -> Self {
        let (tests, set_aside, caveats, fixtures, names) = Default::default();
        Self { tests, set_aside, caveats, dir, conditions, fixtures, reader: Reader::new(dir), names, bytes: 0 }
    }

    /// Gives every later test a copy of this file, folder or pattern.
    pub(super) fn share(&mut self, name: &str) -> Result<()> {
        self.fixtures.push(name.to_owned());
        self.reader.read(self.fixtures.clone()).map(drop)
    }

    pub(super) fn check_room(&self, tests: usize, bytes: usize) -> Result<()> {
        if tests > MAX_TESTS - self.tests.len() {
            let error = Error::input(format!("the pool would hold more than {MAX_TESTS} tests"));
            return Err(error.help("use fewer tests, or split the subject"));
        }
        check_bytes(bytes.saturating_add(self.bytes + self.reader.bytes))
    }

    /// Adds a test, which gets copies of the subject's `files` too.
    pub(super) fn push(&mut self, mut test: Test, files: &[String]) -> Result<()> {
        if test.args.iter().any(|arg| arg.as_encoded_bytes().contains(&0)) {
            return Err(Error::input("an argument holds a NUL character").help("pass such input through `stdin`"));
        }
        test.conditions = test.conditions.or(&self.conditions);
        let cwd = test.conditions.cwd.as_ref().map(|cwd| find_folder(self.dir, &format!("./{cwd}"))).transpose()?;
        test.fixtures = self.reader.read(self.fixtures.iter().chain(&cwd).chain(files).cloned().collect())?;
        settle_files(&mut test.files)?;
        if let Some((name, _)) = test.files.iter().find(|(name, _)| test.fixtures.clash_with(&test.in_cwd(name))) {
            return Err(twice(name));
        }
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

pub(super) fn check_bytes(bytes: usize) -> Result<()> {
    if bytes > MAX_POOL_BYTES {
        let error = Error::input(format!("the tests' inputs come to more than {} MiB", MAX_POOL_BYTES >> 20));
        return Err(
            error.help("use smaller inputs or fewer tests, or name a large file by its absolute path in `args`")
        );
    }
    Ok(())
}

/// The names in use, each with its line.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    pub(super) fn claim(&mut self, what: &str, name: &str, line: usize) -> Result<()> {
        // Lists of names are stored one a line.
        if name.trim().is_empty() || name.contains(|c: char| c.is_control() && c != '\t') {
            return Err(Error::input(format!("{name:?} cannot name a {what}")).help("use one line of text"));
        }
        match self.0.insert(canonical_name(name).into_owned(), line) {
            Some(first) => Err(Error::input(format!("the {what} on line {first} is also named \"{name}\""))
                .help(format!("give each {what} a `name` of its own"))),
            None => Ok(()),
        }
    }
}

/// Gives a test's files one spelling and one order, and checks that all can stand in one working folder.
pub(super) fn settle_files<T>(files: &mut [(String, T)]) -> Result<()> {
    for (name, _) in files.iter_mut() {
        *name = inside(name)?;
    }
    files.sort_by(|a, b| Path::new(&a.0).cmp(Path::new(&b.0)));
    match files.array_windows().find(|[a, b]| Path::new(&b.0).starts_with(&a.0)) {
        Some([(name, _), _]) => Err(twice(name)),
        None => Ok(()),
    }
}

fn twice(name: &str) -> Error {
    Error::input(format!("the test uses the path {name:?} twice")).help("give each file its own path")
}
