//! The calls of compilers that the wrappers have noted.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use suitelab_analysis::Language;

use super::arguments::{Argument, language_by_name, with_inputs_apart};
use super::site::Site;

/// What the variables that the wrapper notes stand for: CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH and LIBRARY_PATH.
const SEARCH_OPTIONS: [&str; 4] = ["-I", "-isystem", "-isystem", "-L"];

/// One call that made an object or a program.
pub(super) struct Call {
    /// Where it ran, as commands see that.
    pub(super) folder: PathBuf,
    pub(super) compiler: String,
    /// With what its response files held.
    pub(super) arguments: Vec<Argument>,
    /// When it ended.
    pub(super) time: SystemTime,
    /// The folder with the files that the wrapper kept.
    kept: PathBuf,
}

impl Call {
    /// All in a record, in an order that does not depend on the build's.
    pub(super) fn read_all(record: &Path) -> Vec<Self> {
        let folders = fs::read_dir(record).into_iter().flatten().flatten();
        let mut calls: Vec<Self> = folders.filter_map(|folder| Self::read(folder.path())).collect();
        calls.retain(|call| !call.arguments.iter().any(Argument::makes_no_code));
        calls.sort_by(|a, b| (&a.folder, &a.arguments).cmp(&(&b.folder, &b.arguments)));
        calls
    }

    fn read(kept: PathBuf) -> Option<Self> {
        let text = String::from_utf8_lossy(&fs::read(kept.join("words")).ok()?).into_owned();
        let mut words = text.split_terminator('\0').map(String::from);
        let (folder, compiler) = (words.next()?.into(), words.next()?);
        let searched = SEARCH_OPTIONS.map(|option| Some((option, words.next()?)));
        let expand = |(number, word): (usize, String)| {
            let response = word.starts_with('@').then(|| fs::read_to_string(kept.join(number.to_string())).ok());
            match response.flatten().and_then(|text| shlex::split(&text)) {
                Some(words) => words.into_iter().map(|word| (word, None)).collect(),
                None => vec![(word, Some(number))],
            }
        };
        let mut arguments = with_inputs_apart(Argument::group(words.enumerate().flat_map(expand)));
        for (option, folders) in searched.into_iter().flatten() {
            let folders = folders.split(':').filter(|folder| !folder.is_empty());
            arguments.extend(folders.map(|folder| Argument {
                word: format!("{option}{folder}"),
                value: None,
                number: None,
            }));
        }
        let time = kept.join("words").metadata().ok()?.modified().ok()?;
        Some(Self { folder, compiler, arguments, time, kept })
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.arguments.iter().any(|argument| argument.word == word)
    }

    /// The language of the argument at an index, if it is a source in C or C++.
    pub(super) fn language(&self, index: usize) -> Option<Language> {
        let argument = Some(&self.arguments[index]).filter(|argument| argument.is_file())?;
        let is_cpp_driver = self.compiler.rsplit('/').next().is_some_and(|name| name.contains("++"));
        match self.arguments[..index].iter().rev().find_map(|argument| argument.value_of("-x")) {
            Some("c") => Some(Language::C),
            Some("c++") => Some(Language::Cpp),
            None | Some("none") => {
                language_by_name(&argument.word).map(|by| if is_cpp_driver { Language::Cpp } else { by })
            }
            Some(_) => None,
        }
    }

    /// What `-o` names, as commands see it.
    pub(super) fn named_output(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.arguments.iter().rev().find_map(|argument| argument.value_of("-o"))?))
    }

    /// The output as it was right after the call.
    pub(super) fn kept_output(&self) -> Option<PathBuf> {
        Some(self.kept.join("output")).filter(|file| file.is_file())
    }

    /// The file that an argument names as it was during the call, or else as it is now. For a source that is compiled
    /// without `-o`, its object.
    pub(super) fn kept_file(&self, argument: &Argument, site: &Site) -> PathBuf {
        self.kept_for(argument).unwrap_or_else(|| site.real(&self.folder.join(&argument.word)))
    }

    /// What the wrapper has kept for an argument. For `-l`, that is the first archive of the name.
    pub(super) fn kept_for(&self, argument: &Argument) -> Option<PathBuf> {
        argument.number.map(|number| self.kept.join(number.to_string())).filter(|file| file.is_file())
    }
}
