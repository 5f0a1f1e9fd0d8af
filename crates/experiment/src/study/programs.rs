//! Subjects that are versions of one program are not independent, so they count once.

use std::collections::BTreeMap;

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result, distinct};
use toml::Spanned;

use super::SourceEntry;

/// The units of a study's statistics. A subject that is not listed is a program of its own name.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    by_subject: BTreeMap<String, String>,
}

impl Programs {
    /// Where `sources` are given, each listed subject must be one of them.
    pub(super) fn check(
        file: &TomlFile,
        table: BTreeMap<String, Vec<Spanned<String>>>,
        sources: Option<&[SourceEntry]>,
    ) -> Result<Self> {
        let mut by_subject = BTreeMap::new();
        for (program, subjects) in table {
            for subject in subjects {
                let (line, name) = (file.line(subject.span().start), subject.into_inner());
                if let Some(sources) = sources.filter(|sources| sources.iter().all(|source| source.name != name)) {
                    let names = sources.iter().map(|source| &source.name);
                    return Err(Error::unknown("subject", &name, names).at(file.path(), line));
                }
                if by_subject.insert(name.clone(), program.clone()).is_some() {
                    let error = Error::input(format!("\"{name}\" stands twice in [programs]"));
                    return Err(error.at(file.path(), line).help("list each subject under one program"));
                }
            }
        }
        Ok(Self { by_subject })
    }

    /// The subjects that the study lists.
    pub fn listed(&self) -> impl Iterator<Item = &str> {
        self.by_subject.keys().map(String::as_str)
    }

    /// The name of the subject's program.
    pub fn of<'a>(&'a self, subject: &'a str) -> &'a str {
        self.by_subject.get(subject).map_or(subject, String::as_str)
    }

    /// The programs of these subjects, in the order in which they first appear.
    pub fn among<'a>(&'a self, subjects: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        distinct(subjects.into_iter().map(|subject| self.of(subject)))
    }
}
