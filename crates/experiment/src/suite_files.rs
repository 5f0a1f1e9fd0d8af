//! Suites that files list, such as SIR's test plans.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};
use suitelab_formats::{Files, Listed, TestLists, read_records, read_text, write_records};
use suitelab_model::{Dataset, Error, Result};

use crate::{SourceEntry, SourceKey, Study, Subject, Suites};

/// Stands for the subject's name in a pattern.
const PLACEHOLDER: &str = "{subject}";
const STORED: &str = "stored/suites.csv";

/// The files that one pattern matches, for each subject of a study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteFiles {
    /// The pattern, as the study has it.
    pub pattern: String,
    /// How many of the files are taken, if not all.
    pub count: Option<usize>,
    by_subject: BTreeMap<String, Vec<SuiteFile>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct SuiteFile {
    name: String,
    content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Content {
    /// Which tests the text means is known only once the subject is measured.
    Text { path: PathBuf, text: String },
    /// As stored with results.
    Tests(Vec<usize>),
}

/// A row of the stored table.
#[derive(Serialize, Deserialize)]
struct StoredSuite {
    design: String,
    subject: String,
    suite: String,
    /// The tests' rows in the stored dataset, from 1, between spaces.
    tests: String,
}

impl SuiteFiles {
    pub(crate) fn new(pattern: String, count: Option<usize>) -> Self {
        Self { pattern, count, by_subject: BTreeMap::new() }
    }

    /// Reads each source's files. `beside_study` is the folder of the study's file.
    pub(crate) fn read(&mut self, beside_study: &Path, sources: &[SourceEntry]) -> Result<()> {
        for source in sources {
            let own = match source.key {
                SourceKey::Subjects | SourceKey::Datasets => &source.path,
                SourceKey::Traces(_) => source.path.parent().unwrap_or(beside_study),
            };
            let base = if self.pattern.contains(PLACEHOLDER) { beside_study } else { own };
            let read = |(name, path): (String, PathBuf)| {
                Ok(SuiteFile { name, content: Content::Text { text: read_text(&path)?, path } })
            };
            let found = self.find(base, &source.name).map_err(|error| error.context(&source.name))?;
            self.by_subject.insert(source.name.clone(), found.into_iter().map(read).collect::<Result<_>>()?);
        }
        Ok(())
    }

    /// The files in natural order, each named by its path from the pattern's first wildcard on.
    fn find(&self, base: &Path, subject: &str) -> Result<Vec<(String, PathBuf)>> {
        let plain = &self.pattern[..self.pattern.find(['*', '?', '[']).unwrap_or(self.pattern.len())];
        let (folder, rest) = self.pattern.split_at(plain.rfind('/').map_or(0, |slash| slash + 1));
        let folder = base.join(folder.replace(PLACEHOLDER, subject));
        let shown = folder.join(rest.replace(PLACEHOLDER, subject));
        let escaped = PathBuf::from(Pattern::escape(&folder.to_string_lossy()));
        let pattern = escaped.join(rest.replace(PLACEHOLDER, &Pattern::escape(subject)));
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
        let paths = glob::glob_with(&pattern.to_string_lossy(), options).map_err(|error| {
            Error::input(format!("\"{}\" is no pattern: {}", self.pattern, error.msg))
                .help("write one like plans/suite*")
        })?;
        let unlisted = |error| Error::input(error).help("check the folder's permissions");
        let paths: Vec<PathBuf> = paths.collect::<Result<_, _>>().map_err(unlisted)?;

        let depth = parts(&folder).count();
        let named =
            |path: PathBuf| (parts(&path).skip(depth).collect::<PathBuf>().to_string_lossy().into_owned(), path);
        // An editor's backup would count a suite twice.
        let mut found: Vec<_> =
            paths.into_iter().map(named).filter(|(name, path)| !name.ends_with('~') && path.is_file()).collect();
        found.sort_by(|a, b| natord::compare(&a.0, &b.0));
        if found.is_empty() {
            return Err(Error::input(format!("no file matches {}", shown.display())).help(format!(
                "a pattern such as plans/suite* starts from the subject's folder, or from the study's if it holds \
                 {PLACEHOLDER}; unpack an archive of plans first"
            )));
        }
        // SIR keeps a copy of the universe among its plans.
        if found.len() > 1 && found.iter().any(|(_, path)| path.ends_with("universe")) {
            let error = Error::input(format!("{} matches the file \"universe\" too", shown.display()));
            return Err(error.help("narrow the pattern, as in plans/suite*"));
        }
        if let Some(count) = self.count.filter(|&count| count > found.len()) {
            let error =
                Error::input(format!("the count is {count}, and {} matches only {}", shown.display(), found.len()));
            return Err(error.help("lower the count, or remove it to take every file"));
        }
        found.truncate(self.count.unwrap_or(usize::MAX));
        Ok(found)
    }

    /// The suites' names over all subjects, each once.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<&String> = self.by_subject.values().flatten().map(|file| &file.name).collect();
        names.sort_by(|a, b| natord::compare(a, b).then(a.cmp(b)));
        names.dedup();
        names.into_iter().cloned().collect()
    }

    /// The fewest files that a subject has, and the most.
    pub fn files_per_subject(&self) -> (usize, usize) {
        let counts = self.by_subject.values().map(Vec::len);
        (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0))
    }

    /// The subject, name and text of each file that was read, for noticing a change.
    pub fn texts(&self) -> impl Iterator<Item = [&str; 3]> {
        self.by_subject.iter().flat_map(|(subject, files)| {
            files.iter().filter_map(move |file| match &file.content {
                Content::Text { text, .. } => Some([subject.as_str(), &file.name, text]),
                Content::Tests(_) => None,
            })
        })
    }

    /// What each of a subject's files lists, even if that is nothing.
    fn listed(&self, subject: &Subject) -> Result<Vec<(&str, Listed)>> {
        let unknown = || Error::unknown("subject", &subject.name, self.by_subject.keys());
        let lists = TestLists::new(&subject.dataset);
        let files = self.by_subject.get(&*subject.name).ok_or_else(unknown)?.iter();
        files.map(|file| Ok((file.name.as_str(), file.content.listed(&lists, &subject.dataset)?))).collect()
    }

    /// A subject's suites with their names. A file without a test gives none.
    pub(crate) fn suites(&self, subject: &Subject) -> Result<Vec<(&str, Vec<usize>)>> {
        let suites = self.listed(subject)?.into_iter().map(|(name, listed)| (name, listed.tests));
        let suites: Vec<_> = suites.filter(|(_, tests)| !tests.is_empty()).collect();
        if suites.is_empty() {
            let error = Error::input(format!("no file of {} lists a test that the dataset has", self.pattern));
            return Err(error.help("write one test's name or universe line on each line"));
        }
        Ok(suites)
    }

    /// How the subject's suites differ from what the files say. Stored datasets hold these sentences already.
    fn caveats(&self, subject: &Subject) -> Vec<String> {
        let is_read = self.texts().next().is_some();
        // A file that cannot be read stops the study when the suites are drawn.
        let Some(listed) = is_read.then(|| self.listed(subject).ok()).flatten() else { return Vec::new() };
        let caveat = |is_so: fn(&Listed) -> bool, what: &str| {
            let names: Vec<&str> = listed.iter().filter(|(_, listed)| is_so(listed)).map(|(name, _)| *name).collect();
            let (first, pattern) = (names.first()?, &self.pattern);
            Some(format!("In {} of the {} files of {pattern}, such as {first}, {what}.", names.len(), listed.len()))
        };
        let caveats = [
            caveat(|listed| !listed.set_aside.is_empty(), "tests that were set aside are left out of the suite"),
            caveat(
                |listed| listed.repeats > 0,
                "a line stands more often than in the universe, and is taken only so often",
            ),
            caveat(|listed| listed.tests.is_empty(), "there is no test to take, and so no suite"),
        ];
        caveats.into_iter().flatten().collect()
    }
}

impl Content {
    fn listed(&self, lists: &TestLists, dataset: &Dataset) -> Result<Listed> {
        match self {
            Self::Text { path, text } => lists.parse(path, text),
            Self::Tests(tests) if tests.iter().any(|&test| test >= dataset.tests.len()) => {
                Err(damaged().in_file(STORED))
            }
            Self::Tests(tests) => {
                let mut listed = Listed::default();
                listed.tests.clone_from(tests);
                Ok(listed)
            }
        }
    }
}

/// A path's parts. The matches of a pattern have no leading `./`.
fn parts(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().filter(|part| *part != Component::CurDir)
}

fn damaged() -> Error {
    Error::input("a suite has a test that the stored dataset lacks").help("run the study again")
}

impl Study {
    /// The designs that take their suites from files, each with its name, which is empty for that of `[suites]`.
    pub fn suite_files(&self) -> impl Iterator<Item = (&str, &SuiteFiles)> {
        self.designs.iter().filter_map(|design| match &design.suites {
            Suites::Files(files) => Some((design.name.as_deref().unwrap_or_default(), files)),
            _ => None,
        })
    }

    /// What a reader must know of the subject's suites from files.
    pub(crate) fn suite_caveats(&self, subject: &Subject) -> Vec<String> {
        self.suite_files().flat_map(|(_, files)| files.caveats(subject)).collect()
    }

    /// Adds the suites from files, so that the results can be drawn again without those.
    pub(crate) fn store_suites(&self, subjects: &[Subject], stored: &mut Files) -> Result<()> {
        let mut rows = Vec::new();
        for (design, files) in self.suite_files() {
            for subject in subjects {
                rows.extend(files.listed(subject)?.into_iter().map(|(name, listed)| StoredSuite {
                    design: design.to_owned(),
                    subject: subject.name.to_string(),
                    suite: name.to_owned(),
                    tests: listed.tests.iter().map(|test| (test + 1).to_string()).collect::<Vec<_>>().join(" "),
                }));
            }
        }
        if !rows.is_empty() {
            stored.add(STORED, write_records(&rows)?);
        }
        Ok(())
    }

    /// Takes the suites that [`store_suites`](Self::store_suites) put into a result folder.
    pub(crate) fn restore_suites(&mut self, folder: &Path) -> Result<()> {
        let path = folder.join(STORED);
        let rows: Vec<StoredSuite> =
            if self.suite_files().count() > 0 { read_records(&path, "suite")? } else { Vec::new() };
        for design in &mut self.designs {
            let Suites::Files(files) = &mut design.suites else { continue };
            for row in rows.iter().filter(|row| row.design == design.name.as_deref().unwrap_or_default()) {
                let tests = row.tests.split_whitespace().map(|number| number.parse::<usize>().ok()?.checked_sub(1));
                let content = Content::Tests(tests.collect::<Option<_>>().ok_or_else(|| damaged().in_file(&path))?);
                files
                    .by_subject
                    .entry(row.subject.clone())
                    .or_default()
                    .push(SuiteFile { name: row.suite.clone(), content });
            }
        }
        Ok(())
    }
}
