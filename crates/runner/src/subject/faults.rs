//! Seeded faults as a manifest gives them: a replacement on a line, a faulty version, or a patch.

use std::collections::BTreeSet;
use std::path::Path;

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use diffy::{DiffOptions, Line};
use suitelab_formats::decode_text;
use suitelab_model::{Error, Result};

use super::Fault;
use super::manifest::FaultEntry;
use super::paths::{find_file, has_extension, is_pattern, matches, normal, read};
use super::revert::reverted;
use crate::set_aside::{Aside, Cause};

pub(crate) const CODE: [&str; 10] = ["c", "cc", "cpp", "cxx", "c++", "C", "h", "hh", "hpp", "hxx"];

type Files = Vec<(String, Vec<u8>)>;

/// The program that faults are seeded in.
pub(super) struct Original<'a> {
    pub(super) dir: &'a Path,
    pub(super) sources: &'a [String],
    pub(super) includes: &'a [String],
}

impl Original<'_> {
    /// The fault of the `number`th `[[faults]]` table.
    pub(super) fn fault(&self, entry: &FaultEntry, number: usize, manifest_line: usize) -> Result<Fault> {
        let file = entry.file.as_ref().map(|file| find_file(self.dir, file)).transpose()?;
        let fault = match (entry.line, &entry.find, &entry.replace, &entry.version, &entry.patch, &entry.revert) {
            (Some(line), Some(find), Some(replace), None, None, None) => self.replacement(file, line, find, replace)?,
            (None, None, None, Some(version), None, None) => self.describe(self.version(version, file)?)?,
            (None, None, None, None, Some(patch), None) => self.describe(self.patched(patch, file)?)?,
            (None, None, None, None, None, Some(commit)) => {
                let files = reverted(self.dir, commit)?.into_iter();
                self.describe(files.filter(|(name, _)| file.as_ref().is_none_or(|file| file == name)).collect())?
            }
            _ => {
                let error = Error::input("the fault must be given in exactly one way");
                return Err(error.help("give `line`, `find` and `replace`; or `version`; or `patch`; or `revert`"));
            }
        };
        let name = entry.name.clone().unwrap_or_else(|| format!("F{number}"));
        Ok(Fault { name, kind: entry.kind.clone(), manifest_line, is_revert: entry.revert.is_some(), ..fault })
    }

    /// One fault for each folder, source or patch that `pattern` matches, with v2 before v10.
    /// Those that cannot be read join `set_aside`.
    pub(super) fn versions(
        &self,
        pattern: &str,
        manifest_line: usize,
        set_aside: &mut Vec<Aside>,
    ) -> Result<Vec<Fault>> {
        let mut paths = matches(self.dir, pattern)?;
        if paths.is_empty() {
            let error = Error::input(format!("nothing matches \"{pattern}\""));
            return Err(error.help("write a pattern such as \"versions/v*\", from the subject's folder"));
        }
        paths.sort_by(|a, b| natord::compare(a, b));
        // `v*/a.c` names its faults after their folders.
        let fixed_steps = pattern.trim_end_matches('/').rsplit('/').position(is_pattern);
        let mut faults = Vec::new();
        for path in &paths {
            let named = Path::new(path).ancestors().nth(fixed_steps.unwrap_or(0)).unwrap_or(path.as_ref());
            let name = if self.dir.join(named).is_dir() { named.file_name() } else { named.file_stem() };
            let name = name.unwrap_or_default().to_string_lossy().into_owned();
            let is_patch = has_extension(path.as_ref(), &["diff", "patch"]);
            let files = if is_patch { self.patched(path, None) } else { self.version(path, None) };
            match files.and_then(|files| self.describe(files)) {
                Ok(fault) => faults.push(Fault { name, manifest_line, ..fault }),
                Err(error) => set_aside.push(Aside::fault(&name, Cause::Unreadable, error.message().to_owned())),
            }
        }
        Ok(faults)
    }

    fn replacement(&self, file: Option<String>, line: usize, find: &str, replace: &str) -> Result<Fault> {
        let file = file.map_or_else(|| self.only_source(), Ok)?;
        if line == 0 {
            return Err(Error::input("the fault is on line 0").help("lines count from 1"));
        }
        if find.is_empty() {
            let error = Error::input("`find` is empty");
            return Err(error.help("to insert text, find its neighbour and repeat it in `replace`"));
        }
        if find == replace {
            return Err(Error::input("the fault changes nothing").help("make `replace` differ from `find`"));
        }
        Ok(Fault { file, line, find: find.into(), replace: replace.into(), ..Fault::default() })
    }

    fn only_source(&self) -> Result<String> {
        match self.sources {
            [only] => Ok(only.clone()),
            _ => Err(Error::input("the fault does not say which file it is in").help(format!(
                "give it a [[faults]] table with a key such as file = {:?}",
                self.sources.first().map_or("src/a.c", |first| first)
            ))),
        }
    }

    /// The subject's file that `name` stands for: from the subject's folder, else from one with sources or headers.
    fn counterpart(&self, name: &str) -> Result<Option<String>> {
        let above = self.sources.iter().flat_map(|source| Path::new(source).ancestors().skip(1));
        let folders = above.chain(self.includes.iter().map(Path::new));
        let mut found: BTreeSet<String> = folders.map(|folder| normal(&folder.join(name).to_string_lossy())).collect();
        found.retain(|path| self.dir.join(path).is_file());
        match found.take(&normal(name)) {
            None if found.len() > 1 => Err(Error::input(format!("\"{name}\" may stand for any of {found:?}"))
                .help("give it the same path in the faulty version as in the subject's folder")),
            exact => Ok(exact.or(found.pop_first())),
        }
    }

    /// The files of a faulty version, which is one file or a folder of them.
    fn version(&self, path: &str, file: Option<String>) -> Result<Files> {
        let folder = self.dir.join(path);
        if !folder.is_dir() {
            let content = read(self.dir, path)?;
            let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            let file = match file {
                Some(file) => file,
                None => {
                    let other = self.counterpart(&name)?.filter(|file| *file != normal(path));
                    other.map_or_else(|| self.only_source(), Ok)?
                }
            };
            return Ok(vec![(file, content)]);
        }
        if file.is_some() {
            return Err(Error::input("`version` is a folder, so `file` has no meaning").help("remove `file`"));
        }
        let mut files = Vec::new();
        for name in matches(&folder, "**/*")?.iter().filter(|name| folder.join(name).is_file()) {
            match self.counterpart(name)? {
                Some(file) => files.push((file, read(&folder, name)?)),
                None if has_extension(name.as_ref(), &CODE) => {
                    return Err(Error::input(format!("\"{name}\" stands for no file of the subject"))
                        .help("give it the name of the file that it replaces, or remove it"));
                }
                None => {}
            }
        }
        Ok(files)
    }

    /// The files that a unified diff changes, with it applied.
    fn patched(&self, path: &str, file: Option<String>) -> Result<Files> {
        let refuse = |message: String| {
            Error::input(message)
                .help("make the patch with `diff -u ORIGINAL FAULTY` or `git diff`, on today's sources")
        };
        let text = read(self.dir, path)?;
        let mut files = Files::new();
        for part in PatchSet::parse_bytes(&text, ParseOptions::unidiff()) {
            let part = part.map_err(|error| refuse(format!("\"{path}\" is no unified diff: {error}")))?;
            let (FileOperation::Modify { original, modified }, Some(patch)) =
                (part.operation(), part.patch().as_text())
            else {
                return Err(refuse(format!("\"{path}\" adds or removes a file, but a fault can only change files")));
            };
            let names = [original, modified].map(|name| String::from_utf8_lossy(name));
            // As `patch -p0` would read each name, then as `patch -p1` would.
            let spellings =
                names.iter().flat_map(|name| [&**name, name.split_once('/').map_or(name, |(_, rest)| rest)]);
            let mut targets =
                file.clone().map(Ok).into_iter().chain(spellings.flat_map(|name| self.counterpart(name).transpose()));
            let target = targets.next().transpose()?.ok_or_else(|| {
                Error::input(format!("\"{path}\" changes \"{}\", which is no file of the subject", names[0]))
                    .help("name the file to patch with `file`, in a [[faults]] table")
            })?;
            let before = match files.iter().position(|(name, _)| *name == target) {
                Some(earlier) => files.remove(earlier).1,
                None => read(self.dir, &target)?,
            };
            let after = diffy::apply_bytes(&before, patch)
                .map_err(|error| refuse(format!("\"{path}\" does not fit {target}: {error}")))?;
            files.push((target, after));
        }
        Ok(files)
    }

    /// A fault with those of the files that differ from the original's. Its first change stands for it in reports.
    /// Without any change, it has no `file`.
    fn describe(&self, mut files: Files) -> Result<Fault> {
        files.sort_by_key(|(name, _)| !has_extension(name.as_ref(), &CODE));
        let mut fault = Fault::default();
        for (file, faulty) in files {
            let original = read(self.dir, &file)?;
            if original == faulty {
                continue;
            }
            if fault.file.is_empty()
                && let Some((line, find, replace)) = first_change(&original, &faulty)
            {
                fault = Fault { file: file.clone(), line, find, replace, ..fault };
            }
            fault.files.push((file, faulty));
        }
        Ok(fault)
    }
}

impl Fault {
    /// A reverted commit without its changes to the files that have proved to be tests. Any other fault stays.
    pub(crate) fn sparing(&self, dir: &Path, is_test: impl Fn(&str) -> bool) -> Result<Self> {
        if !self.is_revert {
            return Ok(self.clone());
        }
        let kept = self.files.iter().filter(|(file, _)| !is_test(file)).cloned().collect();
        let Self { file, line, find, replace, files, .. } =
            Original { dir, sources: &[], includes: &[] }.describe(kept)?;
        Ok(Self { file, line, find, replace, files, ..self.clone() })
    }
}

/// The line where two files first differ, line ends aside, with the old and the new text.
fn first_change(original: &[u8], faulty: &[u8]) -> Option<(usize, String, String)> {
    let [original, faulty] = [original, faulty].map(|text| decode_text(text).replace("\r\n", "\n"));
    let patch = DiffOptions::new().set_context_len(0).create_patch(&original, &faulty);
    let hunk = patch.hunks().first()?;
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for line in hunk.lines() {
        match line {
            Line::Delete(text) => old.push(text.trim()),
            Line::Insert(text) => new.push(text.trim()),
            Line::Context(_) => {}
        }
    }
    Some((hunk.old_range().start().max(hunk.new_range().start()), old.join(" "), new.join(" ")))
}
