//! What a project's build has done: which sources became which objects, and which of those went into which programs.
//!
//! Files are matched by their content, as a build may move, copy, replace or remove them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use suitelab_analysis::{Language, normal_path};
use suitelab_model::Result;

use super::arguments::{Argument, compile_flags};
use super::calls::Call;
use super::site::Site;
use super::{archive, tree};
use crate::fingerprint;
use crate::scratch::no_scratch;

/// One source, compiled in one way.
pub(super) struct Compile {
    pub(super) folder: PathBuf,
    pub(super) compiler: String,
    /// As the call spelled it.
    pub(super) source: String,
    pub(super) language: Language,
    pub(super) flags: Vec<Argument>,
    pub(super) time: SystemTime,
}

/// An object file that goes into a link.
#[derive(Clone)]
pub(super) struct Object {
    /// It is missing if the link compiled the source itself.
    pub(super) file: Option<PathBuf>,
    /// The index of the compile that made it, if that was seen.
    pub(super) compile: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Input {
    Word(String),
    Object(Object),
    Archive { name: String, file: PathBuf, members: Vec<Object> },
}

/// The link of a program or a shared library.
pub(super) struct Link {
    pub(super) folder: PathBuf,
    pub(super) compiler: String,
    pub(super) inputs: Vec<Input>,
    /// The files of the project that it made, from the project's top.
    pub(super) outputs: Vec<String>,
    /// Its output before anything could strip it.
    pub(super) program: PathBuf,
    /// The project's objects and archives in it that have a part which no wrapper saw compiled.
    pub(super) unseen: BTreeSet<String>,
}

impl Link {
    /// The indices of its compiles.
    pub(super) fn compiles(&self) -> impl Iterator<Item = usize> {
        let objects = self.inputs.iter().flat_map(|input| match input {
            Input::Word(_) => &[][..],
            Input::Object(object) => std::slice::from_ref(object),
            Input::Archive { members, .. } => members,
        });
        objects.filter_map(|object| object.compile)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter_map(|input| if let Input::Word(word) = input { Some(&**word) } else { None })
    }
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) compiles: Vec<Compile>,
    /// Those whose output is still there.
    pub(super) links: Vec<Link>,
    /// By an object's fingerprint, each compile that made it, with the path that it gave. Assembly has none.
    objects: HashMap<String, Vec<(usize, Option<PathBuf>)>>,
    /// By an archive's fingerprint, those of its members.
    archives: HashMap<String, Vec<String>>,
}

impl Record {
    pub(super) fn read(folder: &Path, site: &Site) -> Result<Self> {
        let (compiling, linking): (Vec<_>, Vec<_>) =
            Call::read_all(folder).into_iter().partition(|call| call.has("-c"));
        let mut record = Self::default();
        for call in &compiling {
            for (index, argument) in call.arguments.iter().enumerate().filter(|(_, argument)| argument.is_file()) {
                let object = call.kept_output().unwrap_or_else(|| call.kept_file(argument, site));
                let compile = record.add_compile(call, index);
                if let Some(object) = fingerprint(&object) {
                    let path = call.named_output().map(|path| normal_path(&path));
                    record.objects.entry(object).or_default().extend(compile.map(|compile| (compile, path)));
                }
            }
        }
        for (call, program, outputs) in surviving(&linking, site) {
            let mut link = Link {
                folder: call.folder.clone(),
                compiler: call.compiler.clone(),
                inputs: Vec::new(),
                outputs,
                program,
                unseen: BTreeSet::new(),
            };
            (0..call.arguments.len()).try_for_each(|index| record.add_input(&mut link, call, index, site))?;
            record.links.push(link);
        }
        record.links.sort_by(|a, b| a.outputs.cmp(&b.outputs));
        Ok(record)
    }

    /// The index of the link that made a file of the project. libtool leaves a script in the program's place.
    pub(super) fn link_of(&self, file: &str, site: &Site) -> Option<usize> {
        let real = site.built.join(file).canonicalize().ok()?;
        let real = real.strip_prefix(&site.built).ok()?;
        let places = [real.to_owned(), real.with_file_name(".libs").join(real.file_name()?)];
        self.links.iter().position(|link| link.outputs.iter().any(|output| places.iter().any(|at| at == output)))
    }

    fn add_compile(&mut self, call: &Call, index: usize) -> Option<usize> {
        self.compiles.push(Compile {
            language: call.language(index)?,
            folder: call.folder.clone(),
            compiler: call.compiler.clone(),
            source: call.arguments[index].word.clone(),
            flags: compile_flags(&call.arguments),
            time: call.time,
        });
        Some(self.compiles.len() - 1)
    }

    fn add_input(&mut self, link: &mut Link, call: &Call, index: usize, site: &Site) -> Result<()> {
        let argument = &call.arguments[index];
        if let Some(compile) = self.add_compile(call, index) {
            link.inputs.push(Input::Object(Object { file: None, compile: Some(compile) }));
        } else if argument.is_file() {
            self.add_file(link, call, &argument.word, call.kept_file(argument, site), site)?;
        } else if let Some(library) = argument.value_of("-l").and_then(|name| static_library(call, index, name, site)) {
            let file = call.kept_for(argument).unwrap_or_else(|| site.real(&library));
            self.add_file(link, call, &library.to_string_lossy(), file, site)?;
        } else if !["-o", "-x", "-M"].iter().any(|start| argument.word.starts_with(start)) {
            link.inputs.extend(argument.words().map(Input::Word));
        }
        Ok(())
    }

    /// The compile of an object that a link takes. Two configurations can give the same object from other lines, so
    /// it is the one that wrote to the `path`, and of several the last before the link.
    fn compile_of(&self, digest: &str, path: Option<&Path>, link: &Call) -> Option<usize> {
        let fit = |(compile, output): &&(usize, Option<PathBuf>)| {
            let time = Some(self.compiles[*compile].time).filter(|time| *time <= link.time);
            (path.is_some() && output.as_deref() == path, time)
        };
        Some(self.objects.get(digest)?.iter().max_by_key(fit)?.0)
    }

    fn add_file(&mut self, link: &mut Link, call: &Call, word: &str, file: PathBuf, site: &Site) -> Result<()> {
        let (seen, digest) = (normal_path(&link.folder.join(word)), fingerprint(&file).unwrap_or_default());
        let inside = site.inside(&seen);
        if self.objects.contains_key(&digest) {
            link.inputs
                .push(Input::Object(Object { file: Some(file), compile: self.compile_of(&digest, Some(&seen), call) }));
            return Ok(());
        } else if !word.ends_with(".a") || inside.is_none() {
            link.unseen.extend(inside.filter(|_| word.ends_with(".o")));
            link.inputs.push(Input::Word(word.to_owned()));
            return Ok(());
        }
        let member_file = |digest: &str| site.path(&format!("{digest}.o"));
        if !self.archives.contains_key(&digest) {
            let content = fs::read(&file).unwrap_or_default();
            let members = archive::members(&content, &site.real(&seen).with_file_name("")).unwrap_or_default();
            let keep = |member: &Vec<u8>| {
                let digest = blake3::hash(member).to_string();
                fs::write(member_file(&digest), member).map(|()| digest).map_err(no_scratch)
            };
            self.archives.insert(digest.clone(), members.iter().map(keep).collect::<Result<_>>()?);
        }
        let members = &self.archives[&digest];
        link.unseen.extend(inside.filter(|_| members.iter().any(|member| !self.objects.contains_key(member))));
        let member =
            |digest: &String| Object { file: Some(member_file(digest)), compile: self.compile_of(digest, None, call) };
        let name = seen.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // A thin archive finds its members from where it lies.
        let file = if tree::head(&file, 7) == b"!<thin>" { seen } else { file };
        link.inputs.push(Input::Archive { name, file, members: members.iter().map(member).collect() });
        Ok(())
    }
}

/// The links whose output is in the project, each with that output as it was made and with its places now.
fn surviving<'a>(calls: &'a [Call], site: &Site) -> Vec<(&'a Call, PathBuf, Vec<String>)> {
    let named = |call: &Call| call.named_output().unwrap_or_else(|| call.folder.join("a.out"));
    let made = |call: &Call| call.kept_output().unwrap_or_else(|| site.real(&named(call)));
    let mut places: HashMap<Vec<u8>, Vec<String>> = HashMap::new();
    for file in tree::files(&site.built, &|path| tree::is_content(path) && !path.is_symlink()) {
        if let (Some(identity), Ok(inside)) = (identity(&file), file.strip_prefix(&site.built)) {
            places.entry(identity).or_default().push(inside.to_string_lossy().into_owned());
        }
    }
    let mut calls: Vec<&Call> = calls.iter().filter(|call| !call.has("-r") && made(call).is_file()).collect();
    // Of two links to one path, the later stays.
    calls.sort_by_cached_key(|call| std::cmp::Reverse(made(call).metadata().and_then(|found| found.modified()).ok()));
    let own_places: BTreeSet<String> = calls.iter().filter_map(|call| site.inside(&named(call))).collect();
    let (mut taken, mut found) = (BTreeSet::new(), Vec::new());
    for call in calls {
        let copies = identity(&made(call)).and_then(|identity| places.get(&identity)).into_iter().flatten();
        // What lies at the link's own path may have been stripped since.
        let is_program = |_: &String| fs::read(site.real(&named(call))).is_ok_and(|file| file.starts_with(b"\x7fELF"));
        let own = site.inside(&named(call)).filter(is_program);
        let copies = copies.filter(|copy| !own_places.contains(*copy)).cloned();
        let outputs: Vec<String> = own.into_iter().chain(copies).filter(|at| taken.insert(at.clone())).collect();
        if !outputs.is_empty() {
            found.push((call, made(call), outputs));
        }
    }
    found
}

/// What a program shares with its copies: its build id, which stripping keeps, or else its content.
pub(super) fn identity(file: &Path) -> Option<Vec<u8>> {
    const NOTE: &[u8] = b"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0";
    let head = tree::head(file, 4096);
    // Objects are not linked, and a file of debugging data has its program's id.
    let is_linked =
        head.starts_with(b"\x7fELF") && head.get(16) != Some(&1) && file.extension().is_none_or(|kind| kind != "debug");
    let id = head.windows(NOTE.len() + 20).find(|note| is_linked && note.starts_with(NOTE));
    id.map(<[u8]>::to_vec).or_else(|| fingerprint(Some(file).filter(|_| is_linked)?).map(String::into_bytes))
}

/// The project's archive that the `-l` at an index stands for.
fn static_library(call: &Call, index: usize, name: &str, site: &Site) -> Option<PathBuf> {
    let mut before = call.arguments[..index].iter().rev().filter_map(|argument| argument.value.as_deref());
    let is_static =
        call.has("-static") || before.find(|word| matches!(*word, "-Bstatic" | "-Bdynamic")) == Some("-Bstatic");
    let names = match name.strip_prefix(':') {
        Some(exact) => vec![exact.to_owned()],
        None if is_static => vec![format!("lib{name}.a")],
        None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
    };
    let folders = call.arguments.iter().filter_map(|argument| argument.value_of("-L"));
    let mut places = folders.flat_map(|folder| names.iter().map(move |name| call.folder.join(folder).join(name)));
    let found = normal_path(&places.find(|place| site.real(place).is_file())?);
    (found.extension()? == "a" && site.inside(&found).is_some()).then_some(found)
}
