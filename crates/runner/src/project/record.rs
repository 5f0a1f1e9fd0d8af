//! What a project's build has done: which sources became which objects, and which of those went into which programs.
//!
//! Files are matched by their content, as a build may move, copy, replace or remove them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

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
    /// By its fingerprint, the compile of each object. Assembly has none.
    objects: HashMap<String, Option<usize>>,
    archives: HashMap<String, Vec<Object>>,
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
                    record.objects.entry(object).or_insert(compile);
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
        });
        Some(self.compiles.len() - 1)
    }

    fn add_input(&mut self, link: &mut Link, call: &Call, index: usize, site: &Site) -> Result<()> {
        let argument = &call.arguments[index];
        if let Some(compile) = self.add_compile(call, index) {
            link.inputs.push(Input::Object(Object { file: None, compile: Some(compile) }));
        } else if argument.is_file() {
            self.add_file(link, &argument.word, call.kept_file(argument, site), site)?;
        } else if let Some(library) = argument.value_of("-l").and_then(|name| static_library(call, index, name, site)) {
            self.add_file(link, &library.to_string_lossy(), site.real(&library), site)?;
        } else if let Some(pieces) = argument.word.strip_prefix("-Wl,").filter(|rest| !rest.contains("exclude-libs")) {
            for piece in pieces.split(',') {
                match site.real(&call.folder.join(piece)) {
                    file if piece.ends_with(".a") && file.is_file() => self.add_file(link, piece, file, site)?,
                    _ => link.inputs.push(Input::Word(format!("-Wl,{piece}"))),
                }
            }
        } else if !["-o", "-x", "-M"].iter().any(|start| argument.word.starts_with(start)) {
            link.inputs.extend(argument.words().map(Input::Word));
        }
        Ok(())
    }

    fn add_file(&mut self, link: &mut Link, word: &str, file: PathBuf, site: &Site) -> Result<()> {
        let seen = link.folder.join(word);
        let digest = fingerprint(&file).unwrap_or_default();
        if let Some(&compile) = self.objects.get(&digest) {
            link.inputs.push(Input::Object(Object { file: Some(file), compile }));
            return Ok(());
        }
        let inside = site.inside(&seen);
        if word.ends_with(".a") && inside.is_some() && !self.archives.contains_key(&digest) {
            let content = fs::read(&file).unwrap_or_default();
            let members = archive::members(&content, &site.real(&seen).with_file_name("")).unwrap_or_default();
            let members = members.iter().map(|member| self.member(member, site)).collect::<Result<_>>()?;
            self.archives.insert(digest.clone(), members);
        }
        let members = self.archives.get(&digest).cloned();
        let is_seen = |member: &Object| {
            member.file.as_deref().and_then(fingerprint).is_some_and(|digest| self.objects.contains_key(&digest))
        };
        if word.ends_with(".o") || members.iter().flatten().any(|member| !is_seen(member)) {
            link.unseen.extend(inside);
        }
        link.inputs.push(match members {
            Some(members) => {
                let name = seen.file_name().unwrap_or_default().to_string_lossy().into_owned();
                // A thin archive finds its members from where it lies.
                let is_thin = fs::read(&file).is_ok_and(|content| content.starts_with(b"!<thin>"));
                Input::Archive { name, file: if is_thin { seen } else { file }, members }
            }
            None => Input::Word(word.to_owned()),
        });
        Ok(())
    }

    fn member(&self, content: &[u8], site: &Site) -> Result<Object> {
        let digest = blake3::hash(content).to_string();
        let file = site.path(&format!("{digest}.o"));
        fs::write(&file, content).map_err(no_scratch)?;
        Ok(Object { file: Some(file), compile: self.objects.get(&digest).copied().flatten() })
    }
}

/// The links whose output is in the project, each with that output as it was made and with its places now.
fn surviving<'a>(calls: &'a [Call], site: &Site) -> Vec<(&'a Call, PathBuf, Vec<String>)> {
    let named = |call: &Call| call.named_output().unwrap_or_else(|| call.folder.join("a.out"));
    let made = |call: &Call| call.kept_output().unwrap_or_else(|| site.real(&named(call)));
    let sizes: BTreeSet<u64> = calls.iter().filter_map(|call| Some(made(call).metadata().ok()?.len())).collect();
    let mut places: HashMap<String, Vec<String>> = HashMap::new();
    for file in tree::files(&site.built, &|path| tree::is_content(path) && !path.is_symlink()) {
        if file.metadata().is_ok_and(|found| sizes.contains(&found.len()))
            && let (Some(digest), Ok(inside)) = (fingerprint(&file), file.strip_prefix(&site.built))
        {
            places.entry(digest).or_default().push(inside.to_string_lossy().into_owned());
        }
    }
    let mut calls: Vec<&Call> = calls.iter().filter(|call| !call.has("-r") && made(call).is_file()).collect();
    // Of two links to one path, the later stays.
    calls.sort_by_cached_key(|call| std::cmp::Reverse(made(call).metadata().and_then(|found| found.modified()).ok()));
    let own_places: BTreeSet<String> = calls.iter().filter_map(|call| site.inside(&named(call))).collect();
    let (mut taken, mut found) = (BTreeSet::new(), Vec::new());
    for call in calls {
        let copies = fingerprint(&made(call)).and_then(|digest| places.get(&digest)).into_iter().flatten();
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

/// The project's archive that the `-l` at an index stands for.
fn static_library(call: &Call, index: usize, name: &str, site: &Site) -> Option<PathBuf> {
    let mut before = call.arguments[..index].iter().rev().flat_map(|argument| argument.word.rsplit(','));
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
