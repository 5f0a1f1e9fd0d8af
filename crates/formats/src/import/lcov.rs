//! Tracefiles of lcov 1.x and 2.x: which test each section belongs to.

mod branches;
mod names;
mod section;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use suitelab_model::{Error, Result};

use self::names::Naming;
use self::section::{Fault, Notes, Section};
use super::Imported;
use super::coverage::{Coverage, common_folder, excerpt, source_name, tell_odd};
use super::odd::Odd;
use super::source_files::SourceFiles;
use super::walk::files_in;
use crate::text::read_lossy;

const EXTENSIONS: [&str; 3] = ["info", "lcov", "dat"];
const END: &str = "end_of_record";
const CUT_SHORT: &str = "the tool was stopped, or the copy is incomplete; capture or copy this file again";

/// Reads lcov tracefiles, or folders of them, as the criteria `line`, `branch`, `function` and `mcdc`. A test is
/// named by `TN:` or, in a file without such a name, by the file.
pub fn lcov(paths: &[PathBuf]) -> Result<Imported> {
    let files = files_in(paths, "*.info, *.lcov or *.dat", |file| {
        file.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
    })?;
    let root = common_folder(&files);
    // Each file is read twice, which a pipe does not allow; all of them at once may not fit into memory.
    let pipes = files.iter().filter(|file| !file.is_file()).map(|file| Ok((file.as_path(), read_lossy(file)?)));
    let pipes: HashMap<&Path, String> = pipes.collect::<Result<_>>()?;
    let text_of = |file: &Path| pipes.get(file).map_or_else(|| read_lossy(file).map(Cow::from), |text| Ok(text.into()));
    let naming = Naming::new(&files, &root, text_of)?;
    // Tracefiles are mostly gathered in a folder below the project, from which the user works.
    let working = Path::new(".").canonicalize().ok();
    let project = working.filter(|folder| folder.parent().is_some() && root.starts_with(folder)).unwrap_or(root);
    let mut reader = Reader { project, ..Reader::default() };
    if let Some(name) = &naming.shared {
        reader.notes.warn(format!("every file has TN:{name}, so each is taken as one test and named by its path"));
    }
    for file in &files {
        reader.read(file, &text_of(file)?, &naming)?;
    }
    let mut imported = reader.finish().map_err(|error| files.iter().take(1).fold(error, Error::in_file))?;
    SourceFiles::find(&imported.dataset.details.requirements, &files).record(&mut imported);
    Ok(imported)
}

/// Each record with its line. Where files without a last line break were joined, a line holds two.
fn records(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let records = text.lines().map(str::trim).zip(1..).flat_map(|(line, number)| {
        let (end, rest) = line.split_at(if line.starts_with(END) { END.len() } else { 0 });
        [(end, number), (rest, number)]
    });
    records.filter(|(record, _)| !record.is_empty() && !record.starts_with('#'))
}

#[derive(Default)]
struct Reader<'a> {
    /// What source files' names are relative to.
    project: PathBuf,
    coverage: Coverage,
    notes: Notes,
    odd: Odd,
    /// The first file of each test, and whether the test is named by it.
    origins: HashMap<u32, (&'a Path, bool)>,
}

impl<'a> Reader<'a> {
    fn test(&mut self, name: &str, file: &'a Path, by_file: bool) -> Result<u32> {
        let test = self.coverage.tests.number(name);
        let (first, first_by_file) = *self.origins.entry(test).or_insert((file, by_file));
        if first != file {
            if by_file || first_by_file {
                let message = format!("the test \"{name}\" is also in {}", first.display());
                return Err(Error::input(message).in_file(file).help("rename one of the files"));
            }
            self.notes.warn_once("merged", || {
                format!("sections with the same TN: are one test, such as \"{name}\", which is in several files")
            });
        }
        Ok(test)
    }

    fn read(&mut self, file: &'a Path, text: &str, naming: &Naming) -> Result<()> {
        let only_test = naming.only_test(file).map(|name| self.test(&name, file, true)).transpose()?;
        let (mut test, mut section) = (only_test, None::<Section<'_>>);
        // For each test and source file, how often the test had changed when its section came.
        let (mut turn, mut turns) = (0, HashMap::new());
        for (record, number) in records(text) {
            let fault = |why: &str| Error::input(format!("{} {why}", excerpt(record))).at(file, number);
            let (tag, value) = record.split_once(':').map_or((record, ""), |(tag, value)| (tag, value.trim()));
            let mut outcome = Ok(());
            match (tag, &mut section) {
                (END, Some(open)) => {
                    for name in std::mem::take(open).finish(&mut self.coverage, &mut self.notes) {
                        self.odd.add(
                            Error::input(format!("the section counts {name}, and has no FN: for it")).at(file, number),
                        );
                    }
                    section = None;
                }
                ("TN" | "SF" | "KF", Some(_)) => {
                    return Err(fault("comes before the last section's end_of_record").help(CUT_SHORT));
                }
                ("TN", None) if only_test.is_some() => {}
                ("TN", None) => {
                    let name = Some(naming.test(value, file)).filter(|name| !name.is_empty());
                    let next = name.map(|name| self.test(name, file, false)).transpose()?;
                    turn += usize::from(next != test);
                    test = next;
                }
                ("SF" | "KF", None) if !value.is_empty() => {
                    if test.is_some() && *turns.entry((test, value)).or_insert(turn) != turn {
                        self.notes.warn_once("returned", || {
                            let place = format!("{}:{number}", file.display());
                            format!("sections with the same TN: are one test, though a name comes back at {place}")
                        });
                    }
                    section = Some(Section::new(source_name(value, &self.project), test));
                }
                (_, None) => outcome = Err(Fault::Odd("stands outside a section, which starts with SF:")),
                (_, Some(section)) => outcome = section.record(tag, value, &mut self.coverage, &mut self.notes),
            }
            match outcome {
                Ok(()) => {}
                Err(Fault::Odd(why)) => self.odd.add(fault(why)),
                Err(Fault::OtherVersion) => {
                    let error = fault("is from another version of the source file than an earlier section");
                    return Err(error.help("run all tests on one version, or import each version on its own"));
                }
            }
        }
        check_end(file, text, section.is_some())
    }

    fn finish(mut self) -> Result<Imported> {
        let mut imported = Imported::from(self.coverage.into_dataset());
        std::mem::take(&mut self.notes.numbering).judge(&mut imported);
        imported.warnings.extend(self.notes.into_warnings());
        tell_odd(&self.odd, &mut imported);
        let Imported { dataset, warnings, .. } = &mut imported;
        if dataset.criteria.is_empty() {
            return Err(Error::input("the tracefiles list no line, branch or function")
                .help("compile with --coverage, and check that lcov's filters leave some source files"));
        }
        if let [name] = dataset.tests.as_slice() {
            warnings.push(format!(
                "all coverage belongs to one test, \"{name}\"; capture each test into a file of its own"
            ));
        }
        let is_idle = |&test: &usize| dataset.criteria.values().all(|matrix| matrix.row(test).is_empty());
        let idle: Vec<usize> = (0..dataset.tests.len()).filter(is_idle).collect();
        if let Some(&first) = idle.first() {
            let (count, first) = (idle.len(), &dataset.tests[first]);
            warnings.push(format!(
                "tests that cover nothing: {count}, such as \"{first}\"; if one is a baseline, leave its file out"
            ));
        }
        Ok(imported)
    }
}

/// Refuses a file that was cut, or is no tracefile. One without sections is that of a test that ran no measured code.
fn check_end(file: &Path, text: &str, is_in_section: bool) -> Result<()> {
    let Some((last, number)) = records(text).last() else { return Ok(()) };
    let has_sections = records(text).any(|(record, _)| record.starts_with("SF:") || record.starts_with("KF:"));
    if !has_sections && let Some((other, number)) = records(text).find(|(record, _)| !record.starts_with("TN:")) {
        let error = Error::input(format!("this is no lcov tracefile: it has {} and no SF:", excerpt(other)));
        return Err(error.at(file, number).help("name only the tracefiles, or move this file out of their folder"));
    }
    if is_in_section || (has_sections && last.starts_with("TN:")) || (last != END && !text.ends_with('\n')) {
        return Err(Error::input("the file does not end with end_of_record").at(file, number).help(CUT_SHORT));
    }
    Ok(())
}
