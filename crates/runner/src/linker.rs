//! Linking a subject's objects, and reading the linker's trace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use suitelab_model::Result;
use tracing::info;

use crate::builder::Builder;
use crate::compiler::{Verdict, run, transcript};

/// A source that is compiled with one of these needs it when it is linked, too.
const LINKED_TOO: [&str; 6] = ["-pthread", "-fopenmp", "-stdlib=", "--sysroot=", "--gcc-toolchain=", "-fgnu-tm"];

/// How the plain program was linked, which every later build follows.
#[derive(Default)]
pub(crate) struct Linkage {
    is_static: bool,
    /// Further arguments, after the subject's.
    flags: Vec<String>,
    objects: Vec<PathBuf>,
}

impl Builder<'_> {
    /// Links objects with the fork server into a program.
    pub(crate) fn link(&self, objects: &[PathBuf]) -> Result<Verdict<PathBuf>> {
        if let Some(project) = self.subject.built() {
            return project.link(objects, self.log);
        }
        let program = self.fresh_path();
        let mut command = self.link_command(objects, self.linkage.is_static, &program);
        let mut verdict = run(self.log, &mut command)?;
        // gold trips over libstdc++'s notes on functions that it has discarded, which is no fault of the program.
        if verdict.as_ref().is_err_and(|rejection| rejection.0.contains("discarded section")) {
            verdict = run(self.log, command.arg("-Wl,--no-gc-sections"))?;
        }
        Ok(verdict.map(|_| program))
    }

    /// Links the plain program with these further `flags`: statically if that works, and else dynamically.
    pub(crate) fn link_plain(&mut self, objects: &[PathBuf], flags: &[&str]) -> Result<Verdict<PathBuf>> {
        let flags = flags.iter().map(|flag| flag.to_string()).collect();
        // The sanitizers' libraries cannot be linked into a static program.
        let is_static = !self.subject.sanitize && self.namesakes.is_empty();
        self.linkage = Linkage { is_static, flags, objects: objects.to_vec() };
        if self.linkage.is_static
            && let Ok(program) = self.link(objects)?
        {
            return Ok(Ok(program));
        }
        let cause = match (self.subject.sanitize, is_static) {
            (true, _) => "it has sanitizers",
            (false, true) => "a static link fails",
            (false, false) => "it defines a name of the C library",
        };
        info!(subject = self.subject.name, "linking dynamically, as {cause}");
        self.linkage.is_static = false;
        // A run has an environment and a folder of its own, so the program must know where its libraries are.
        for folder in self.folders_of_shared_libraries()? {
            let words = ["-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", &folder.to_string_lossy()];
            self.linkage.flags.extend(words.map(String::from));
        }
        self.link(objects)
    }

    /// The objects of the plain program.
    pub(crate) fn linked_objects(&self) -> &[PathBuf] {
        &self.linkage.objects
    }

    pub(crate) fn links_statically(&self) -> bool {
        self.linkage.is_static
    }

    /// Where the linker looked for the plain program's libraries, also in an attempt at a static one that failed.
    pub(crate) fn places_linked(&self) -> Result<BTreeSet<PathBuf>> {
        let mut places: BTreeSet<PathBuf> = self.trace(self.linkage.is_static)?.into_iter().collect();
        if !self.linkage.is_static && !self.subject.sanitize {
            places.extend(self.trace(true)?);
        }
        Ok(places)
    }

    fn link_command(&self, objects: &[PathBuf], is_static: bool, program: &Path) -> Command {
        let subject = self.subject;
        let own = subject.source_flags.values().flatten();
        let mut command = self.command(own.filter(|flag| LINKED_TOO.iter().any(|start| flag.starts_with(start))));
        if is_static {
            command.args(&self.kit.fast_link_flags);
        }
        // The loader would look for a shared library's relative path in the folder of a run.
        let anchored = |word: &String| match subject.dir.join(word) {
            path if is_shared(&path) && path.is_file() => path,
            _ => PathBuf::from(word),
        };
        command.arg(&self.kit.server).args(objects).args(subject.libs.iter().map(anchored));
        command.arg("-lm").args(&self.linkage.flags).arg("-o").arg(program);
        command
    }

    /// The paths that the linker tries for the plain program, in order, whether or not it then succeeds.
    fn trace(&self, is_static: bool) -> Result<Vec<PathBuf>> {
        let (objects, program) = (&self.linkage.objects, self.fresh_path());
        let said = transcript(self.log, self.link_command(objects, is_static, &program).arg("-Wl,--verbose,--trace"))?;
        let _ = std::fs::remove_file(program);
        let places = said.lines().filter_map(|line| traced_path(line, &self.subject.dir));
        Ok(places.filter(|place| *place != self.kit.server && !objects.contains(place)).collect())
    }

    /// The C library's folder is left out: a compiler may carry a copy of it that does not fit the system's loader.
    fn folders_of_shared_libraries(&self) -> Result<Vec<PathBuf>> {
        let traced = self.trace(false)?.into_iter().map(|place| self.subject.dir.join(place));
        let libraries = traced.filter(|path| is_shared(path) && path.is_file());
        let spellings = libraries.flat_map(|path| path.canonicalize().into_iter().chain([path]));
        let folders = spellings.filter_map(|path| path.parent()?.canonicalize().ok());
        let has_libc = |folder: &PathBuf| ["libc.so", "libc.so.6"].iter().any(|name| folder.join(name).exists());
        let has_loader = |folder: &PathBuf| folder.ends_with("usr/lib64");
        Ok(suitelab_model::distinct(folders.filter(|folder| !has_libc(folder) && !has_loader(folder))))
    }
}

/// The path in a line of `--verbose` or `--trace`. GNU ld and gold tell each attempt; lld and mold only what they open.
fn traced_path(line: &str, dir: &Path) -> Option<PathBuf> {
    if let Some((_, attempt)) = line.split_once("ttempt to open ") {
        return attempt.strip_suffix(" succeeded").or_else(|| attempt.strip_suffix(" failed")).map(PathBuf::from);
    }
    let opened = match line.strip_prefix("found ") {
        Some(needed) => needed.split_once(" at ")?.1,
        None => ["ld.lld: ", "trace: "].iter().find_map(|start| line.strip_prefix(start))?,
    };
    let archive = opened.strip_suffix(')').and_then(|member| member.rsplit_once('('));
    Some(PathBuf::from(archive.map_or(opened, |(archive, _)| archive))).filter(|path| dir.join(path).is_file())
}

pub(crate) fn is_shared(library: &Path) -> bool {
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".so") || name.contains(".so.")
}
