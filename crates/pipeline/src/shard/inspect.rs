//! Whether the parts in a folder are all there and belong together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use suitelab_model::words::shell_word;
use suitelab_model::{Error, Result};
use suitelab_runner::fingerprint;

use super::ShardedRun;
use super::part::{self, Body, ENDING, Fingerprints, Header, PartName, Round};

/// What the machine that merges may lack, so that the parts can only be compared with each other.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Tool {
    Compiler(String),
    File(PathBuf),
}

/// What is wrong with one file.
pub(crate) struct Flaw {
    pub file: String,
    /// Completes a sentence that begins with the file.
    pub problem: String,
    /// The part to make again; nothing where the file has to go.
    pub remake: Option<PartName>,
    /// Whether it is only that other parts were built with another compiler or library.
    pub is_of_tools: bool,
}

impl ShardedRun {
    /// The names of the files in the folder that look like parts.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut names: Vec<String> = names.filter(|name| name.ends_with(ENDING) && !name.starts_with('.')).collect();
        names.sort();
        names
    }

    /// The files that are no part of a run in `count` shards.
    pub(crate) fn strays(&self, count: usize) -> Vec<Flaw> {
        let has_second_round = self.has_second_round(count);
        let stray = |file: String| {
            let problem = match PartName::of_file(&file) {
                Some(name) if name.shard.count().get() != count => format!("is not from a run in {count} shards"),
                Some(name) if name.round == Round::First || has_second_round => return None,
                Some(_) => "is from a second round, and this run has none".into(),
                None => {
                    part::read(&self.folder.join(&file)).map_or("is no part".into(), |(header, _)| copy_of(&header))
                }
            };
            Some(Flaw { file, problem, remake: None, is_of_tools: false })
        };
        self.files().into_iter().filter_map(stray).collect()
    }

    /// The parts of a round that have to be made again.
    pub(crate) fn flaws(&self, round: Round, count: usize) -> Result<Vec<Flaw>> {
        Ok(self.inspect(round, count, drop)?.1)
    }

    /// What `keep` takes from each sound part of a round, and the flaws of the others.
    pub(super) fn inspect<T: Send>(
        &self,
        round: Round,
        count: usize,
        keep: impl Fn(Body) -> T + Sync,
    ) -> Result<(Vec<T>, Vec<Flaw>)> {
        let basis = (round == Round::Second).then(|| self.basis(count)).transpose()?;
        let names: Vec<PartName> = PartName::all(round, count).collect();
        let read = |&name: &PartName| {
            let (header, body) = part::read(&self.path(name))?;
            let expected = Header { basis: basis.clone(), ..self.header(name) };
            self.difference(&header, &expected).map_or_else(|| Ok((tools(&header), keep(body))), Err)
        };
        let parts: Vec<Result<_, String>> = names.par_iter().map(read).collect();

        let mut users: BTreeMap<Tool, BTreeMap<String, usize>> = BTreeMap::new();
        for (tool, version) in parts.iter().flatten().flat_map(|(tools, _)| tools) {
            *users.entry(tool.clone()).or_default().entry(version.clone()).or_default() += 1;
        }
        let unusual = |(tool, own): (&Tool, &String)| {
            let (usual, _) = users[tool].iter().max_by_key(|(_, users)| **users).filter(|(usual, _)| *usual != own)?;
            Some(match tool {
                Tool::Compiler(_) => format!("was built with \"{own}\", and other parts with \"{usual}\""),
                Tool::File(file) => format!("was built with another {} than other parts", file.display()),
            })
        };
        let (mut sound, mut flaws) = (Vec::new(), Vec::new());
        for (name, part) in names.into_iter().zip(parts) {
            let is_of_tools = part.is_ok();
            match part.and_then(|(tools, kept)| tools.iter().find_map(unusual).map_or(Ok(kept), Err)) {
                Ok(kept) => sound.push(kept),
                Err(problem) => flaws.push(Flaw { file: name.to_string(), problem, remake: Some(name), is_of_tools }),
            }
        }
        Ok((sound, flaws))
    }

    fn difference(&self, found: &Header, expected: &Header) -> Option<String> {
        let checks = [
            (
                found.suitelab == expected.suitelab,
                format!("is from suitelab {}, not {}", found.suitelab, expected.suitelab),
            ),
            (found.study == expected.study, "is from another study, or the study changed".into()),
            (found.seed == expected.seed, format!("was made with --seed {}, not {}", found.seed, expected.seed)),
            (found.subjects == expected.subjects, "was made for other subjects".into()),
            (found.name == expected.name, copy_of(found)),
            (found.basis == expected.basis, "rests on other parts of the first round".into()),
        ];
        let failed = checks.into_iter().find(|(holds, _)| !holds).map(|(_, problem)| problem);
        let failed = failed.or_else(|| self.changed_script(found, expected));
        failed.or_else(|| (found.name.round == Round::First).then(|| self.changed_input(found)).flatten())
    }

    fn changed_script(&self, found: &Header, expected: &Header) -> Option<String> {
        let new = || expected.scripts.keys().find(|file| file.is_relative() && !found.scripts.contains_key(*file));
        let file = changed(&self.run.study.file.path().with_file_name(""), &found.scripts).or_else(new)?;
        Some(format!("is from another version of {}, which a technique's `command` uses", file.display()))
    }

    fn changed_input(&self, found: &Header) -> Option<String> {
        const MOVED: &str = "has other work, as a subject changed in size";
        let work = self.work_of(found.name.shard);
        for &(at, shard) in &work {
            let subject = &self.run.study.sources[at].name;
            let Some(record) = found.inputs.get(subject).filter(|record| record.shard == shard) else {
                return Some(MOVED.into());
            };
            if !self.record(at, shard).is_ok_and(|now| now.digest == record.digest) {
                return Some(format!("is from another version of {subject}"));
            }
            let Some(folder) = self.sources[at].program() else { continue };
            if let Some(file) = changed(folder, &record.files) {
                return Some(format!("is from another version of {} in {subject}", file.display()));
            }
        }
        (work.len() != found.inputs.len()).then(|| MOVED.into())
    }

    /// Names each flaw, if there is any, with the command that mends it.
    pub(crate) fn refuse(&self, flaws: &[Flaw]) -> Result<()> {
        if flaws.is_empty() {
            return Ok(());
        }
        let problems: String = flaws.iter().map(|flaw| format!("\n  {} {}", flaw.file, flaw.problem)).collect();
        let remedy = |flaw: &Flaw| match flaw.remake {
            Some(PartName { round, shard }) => {
                format!("\n    suitelab {}", self.run_arguments(round, &shard.to_string()))
            }
            None => format!("\n    rm {}", shell_word(&self.folder.join(&flaw.file).to_string_lossy())),
        };
        let error = Error::input(format!("the parts do not fit together:{problems}")).in_file(&self.folder);
        Err(error.help(format!("run these, and try again:{}", flaws.iter().map(remedy).collect::<String>())))
    }

    /// The arguments that make a part, as a shell needs them typed.
    pub(crate) fn run_arguments(&self, round: Round, shard: &str) -> String {
        let round = if round == Round::Second { " --trials" } else { "" };
        format!("run {} --shard {shard}{round}", self.run.request.arguments())
    }
}

/// The first file that is not as it was. One with an absolute path may be on other machines and not on this one.
fn changed<'a>(folder: &Path, files: &'a Fingerprints) -> Option<&'a PathBuf> {
    let has_changed = |(file, digest): &(&PathBuf, &Option<String>)| {
        let now = fingerprint(&folder.join(file));
        now != **digest && (now.is_some() || file.is_relative())
    };
    files.iter().find(has_changed).map(|(file, _)| file)
}

/// The version of each tool that a part was made with.
fn tools(header: &Header) -> BTreeMap<Tool, String> {
    let files = header.inputs.values().flat_map(|record| &record.files).chain(&header.scripts);
    let outside = files.filter(|(file, _)| file.is_absolute());
    let files = outside.filter_map(|(file, digest)| Some((Tool::File(file.clone()), digest.clone()?)));
    let compilers = header.compilers.iter().map(|(name, version)| (Tool::Compiler(name.clone()), version.clone()));
    compilers.chain(files).collect()
}

fn copy_of(header: &Header) -> String {
    format!("is a copy of {}", header.name)
}
