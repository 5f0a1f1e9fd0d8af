//! Files that list some of a dataset's tests.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use suitelab_model::details::SetAsideKind;
use suitelab_model::{Dataset, Error, Result, canonical_name};

use crate::sheet::from_name;
use crate::{from_text, lines_of, read_text};

/// The attribute that holds each test's line in its universe file.
pub(crate) const UNIVERSE: &str = "universe";

/// Reads names of a dataset's tests, in order: one a line, or several between commas or spaces.
/// Empty lines, `#` comments and a header `test` are passed over.
pub fn read_test_list(path: &Path, dataset: &Dataset) -> Result<Vec<usize>> {
    let listed = TestLists::new(dataset).by_name(path, &read_text(path)?)?;
    if let Some(name) = listed.set_aside.first() {
        let error = Error::input(format!("test \"{name}\" was set aside, and is in no matrix")).in_file(path);
        return Err(error.help("remove it from the list"));
    }
    if listed.tests.is_empty() {
        return Err(Error::input("the file lists no test").in_file(path).help("write one test name a line"));
    }
    Ok(listed.tests)
}

/// What one file lists.
#[derive(Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// The dataset's tests, in the file's order.
    pub tests: Vec<usize>,
    /// The names of those that were set aside, and are left out.
    pub set_aside: Vec<String>,
    /// How many lines were left out because the file has them more often than the universe does.
    pub repeats: usize,
}

/// Reads many lists of one dataset's tests.
#[derive(Debug)]
pub struct TestLists<'a> {
    dataset: &'a Dataset,
    /// The dataset's tests, then those set aside. The maps hold places in this list.
    names: Vec<&'a str>,
    by_name: HashMap<Cow<'a, str>, usize>,
    /// Each universe line as it stands and its test, by [`command`].
    by_line: HashMap<Cow<'a, str>, Vec<(&'a str, usize)>>,
}

impl<'a> TestLists<'a> {
    /// Indexes the tests' names and universe lines.
    pub fn new(dataset: &'a Dataset) -> Self {
        let names: Vec<&str> =
            dataset.tests.iter().map(String::as_str).chain(dataset.details.tests_set_aside()).collect();
        let canonical = names.iter().map(|name| canonical_name(name)).zip(0..);
        // Where two tests differ only in their Unicode form, the exact spelling decides.
        let by_name: HashMap<_, usize> = canonical.chain(names.iter().map(|&name| Cow::from(name)).zip(0..)).collect();

        let measured = dataset.attributes.get(UNIVERSE).into_iter().flatten().map(String::as_str).zip(0..);
        let aside = dataset.details.set_aside.iter().filter(|entry| entry.kind == SetAsideKind::Test);
        let aside = aside.map(|entry| (entry.universe.as_str(), by_name[entry.name.as_str()]));
        let mut by_line: HashMap<_, Vec<_>> = HashMap::new();
        for (line, test) in measured.chain(aside).filter(|(line, _)| !line.trim().is_empty()) {
            by_line.entry(command(line)).or_default().push((line.trim(), test));
        }
        Self { dataset, names, by_name, by_line }
    }

    /// Reads the text of a file that lists tests by name, or else by their universe lines as SIR's test plans do.
    pub fn parse(&self, path: &Path, text: &str) -> Result<Listed> {
        let is_plan =
            lines_of(text).any(|line| self.by_line.contains_key(&*command(line)) && self.find(line).is_none());
        if is_plan { self.by_line(path, text) } else { self.by_name(path, text) }
    }

    fn by_line(&self, path: &Path, text: &str) -> Result<Listed> {
        let (mut listed, mut seen) = (Listed::default(), HashSet::new());
        for (number, line) in (1..).zip(lines_of(text).map(str::trim)) {
            let Some(tests) = self.by_line.get(&*command(line)) else {
                if line.is_empty() || line.starts_with('#') {
                    continue;
                }
                return Err(self.unknown(line).at(path, number));
            };
            // A universe may have a line several times, and so may a plan, which then means one test after the other.
            let free = tests.iter().filter(|(_, test)| !seen.contains(test));
            match free.min_by_key(|(spelling, _)| *spelling != line) {
                Some(&(_, test)) => {
                    seen.insert(test);
                    self.add(&mut listed, test);
                }
                None => listed.repeats += 1,
            }
        }
        Ok(listed)
    }

    fn by_name(&self, path: &Path, text: &str) -> Result<Listed> {
        let (mut listed, mut seen) = (Listed::default(), HashSet::new());
        for (number, line) in (1..).zip(lines_of(text)) {
            let is_header = seen.is_empty() && line.trim().trim_matches('"').eq_ignore_ascii_case("test");
            // A name may itself hold spaces or commas, so the whole line is tried first.
            let names: Vec<&str> = match self.find(line) {
                Some(_) => vec![line],
                None if is_header || line.trim_start().starts_with('#') => continue,
                None => line.trim().split([',', ';', ' ', '\t']).filter(|name| !name.is_empty()).collect(),
            };
            let is_list = names.iter().any(|name| self.find(name).is_some());
            for name in names {
                let unknown = || self.unknown(if is_list { name } else { line.trim() }).at(path, number);
                let test = self.find(name).ok_or_else(unknown)?;
                if !seen.insert(test) {
                    let error = Error::input(format!("test \"{}\" is listed twice", self.names[test]));
                    return Err(error.at(path, number).help("list each test once"));
                }
                self.add(&mut listed, test);
            }
        }
        Ok(listed)
    }

    /// The test of that name as it stands, or else as a cell of a table has it.
    fn find(&self, text: &str) -> Option<usize> {
        let get = |name: &str| self.by_name.get(name).or_else(|| self.by_name.get(&*canonical_name(name))).copied();
        let cell = text.trim();
        get(text).or_else(|| get(cell)).or_else(|| {
            let quoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
            let cell = quoted.map_or(Cow::from(cell), |cell| cell.replace("\"\"", "\"").into());
            get(from_name(from_text(&cell)))
        })
    }

    fn add(&self, listed: &mut Listed, test: usize) {
        if test < self.dataset.tests.len() {
            listed.tests.push(test);
        } else {
            listed.set_aside.push(self.names[test].to_owned());
        }
    }

    fn unknown(&self, text: &str) -> Error {
        let looks_like_command = text.contains(' ') || text.starts_with('<');
        match self.dataset.attributes.get(UNIVERSE).and_then(|lines| lines.iter().find(|line| !line.is_empty())) {
            Some(first) if looks_like_command => {
                Error::input(format!("\"{text}\" is neither a test's name nor a line of the universe"))
                    .help(format!("spell it as the universe does, whose first line is \"{first}\""))
            }
            _ => Error::unknown("test", text, &self.dataset.tests),
        }
    }
}

/// A universe line without the space that a shell passes over. Space may count once there is quoting.
fn command(line: &str) -> Cow<'_, str> {
    let line = line.trim();
    if line.contains(['\'', '"', '\\']) || !(line.contains("  ") || line.contains('\t')) {
        return canonical_name(line);
    }
    canonical_name(&line.split_ascii_whitespace().collect::<Vec<_>>().join(" ")).into_owned().into()
}
