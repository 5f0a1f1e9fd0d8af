//! Compiling a project's units again with other texts, and repeating the links that hold them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use suitelab_analysis::Language;
use suitelab_model::{Error, Result};

use super::arguments::{Argument, after_preprocessing};
use super::frameworks::WRAPPED;
use super::layer::Layer;
use super::record::{Compile, Input, Link, Object, Record};
use super::site::{OWN, Site};
use super::support::LIBRARY;
use crate::build_log::BuildLog;
use crate::compiler::{Compiler, OPTIONAL_FLAGS, Verdict, language_name, no_runtime, run};
use crate::encoding::{to_bytes, to_text};
use crate::scratch::no_scratch;

/// In a project's own build, a local without a value holds what was on the stack. Zero would hide that: a null pointer
/// may be freed, and an empty string printed.
const PATTERN_LOCALS: &str = "-ftrivial-auto-var-init=pattern";

type Made = Result<Verdict<PathBuf>>;

pub(super) struct Replay {
    pub(super) site: Site,
    pub(super) record: Record,
    /// By link, the index in [`WRAPPED`] of each function whose calls go to suitelab.
    pub(super) wrapped: BTreeMap<usize, Vec<usize>>,
    /// Those of [`OPTIONAL_FLAGS`] and [`PATTERN_LOCALS`] that each compiler knows.
    optional: HashMap<String, Vec<&'static str>>,
    /// The files that are made, each named after all that goes into it.
    made: Mutex<HashMap<String, Arc<OnceLock<Made>>>>,
}

impl Replay {
    pub(super) fn new(site: Site, record: Record, log: &BuildLog) -> Self {
        let compilers: BTreeSet<&String> = record.compiles.iter().map(|compile| &compile.compiler).collect();
        let known = |compiler: &String| {
            let knows = |flag: &&str| {
                let mut command = site.command(&site.place, compiler);
                command.args([flag, "-Werror", "-fsyntax-only", "-x", "c", "/dev/null"]);
                log.run(&mut command).is_ok_and(|output| output.status.success())
            };
            (compiler.clone(), OPTIONAL_FLAGS.into_iter().chain([PATTERN_LOCALS]).filter(knows).collect())
        };
        let optional = compilers.into_iter().map(known).collect();
        Self { site, record, wrapped: BTreeMap::new(), optional, made: Mutex::default() }
    }

    fn command(&self, folder: &Path, compiler: &str, flags: impl IntoIterator<Item = String>) -> Command {
        let mut command = self.site.command(folder, compiler);
        // Its messages are parsed.
        command.env("LC_ALL", "C").args(flags).args(["-w", "-fdiagnostics-color=never"]);
        command
    }

    fn source_command(&self, compile: &Compile, mode: &str) -> Command {
        let mut command =
            self.command(&compile.folder, &compile.compiler, compile.flags.iter().flat_map(Argument::words));
        command.args([mode, "-x", language_name(compile.language), &compile.source]);
        command
    }

    /// A compile's source, from the project's top if it lies inside.
    pub(super) fn source(&self, compile: usize) -> String {
        let seen = self.record.compiles[compile].folder.join(&self.record.compiles[compile].source);
        self.site.inside(&seen).unwrap_or_else(|| text_of(&self.site.real(&seen)))
    }

    pub(super) fn preprocess(&self, compile: usize, log: &BuildLog) -> Result<Verdict<String>> {
        Ok(run(log, &mut self.source_command(&self.record.compiles[compile], "-E"))?.map(|text| to_text(&text)))
    }

    /// Makes a file once, however many ask for it. Its name follows from the `key` and does not depend on the run.
    fn once(&self, key: &str, extension: &str, make: impl FnOnce(&Path) -> Result<Verdict<Vec<u8>>>) -> Made {
        let name = format!("{}{extension}", blake3::hash(self.site.placeless(key).as_bytes()));
        let slot = self.made.lock().unwrap_or_else(PoisonError::into_inner).entry(name.clone()).or_default().clone();
        let path = self.site.path(&name);
        slot.get_or_init(|| Ok(make(&path)?.map(|_| path))).clone()
    }

    /// Compiles a preprocessed text as the build compiled a source. With `extra` flags the object is the caller's own.
    pub(super) fn compile(&self, compile: usize, text: &str, extra: &[&str], log: &BuildLog) -> Made {
        let Compile { folder, compiler, flags, language, .. } = &self.record.compiles[compile];
        let flags = after_preprocessing(flags);
        let make = |object: &Path| {
            let source = object.with_extension(if *language == Language::C { "i" } else { "ii" });
            fs::write(&source, to_bytes(text)).map_err(no_scratch)?;
            let kind = if *language == Language::C { "cpp-output" } else { "c++-cpp-output" };
            let mut command = self.command(folder, compiler, flags.clone());
            command.args(&self.optional[compiler]).args(extra).args(["-pipe", "-c", "-x", kind]).arg(&source);
            let verdict = run(log, command.arg("-o").arg(object));
            if !self.site.is_kept {
                fs::remove_file(source).map_err(no_scratch)?;
            }
            verdict
        };
        if extra.is_empty() {
            return self.once(&format!("{compiler} {language:?} {flags:?} {text}"), ".o", make);
        }
        let object = self.site.fresh_path("trial").with_extension("o");
        Ok(make(&object)?.map(|_| object))
    }

    /// The programs of some `links`, with other `objects` for some compiles, and a runtime with the `probes`.
    pub(super) fn layer(
        &self,
        links: &BTreeSet<usize>,
        objects: &BTreeMap<usize, &Path>,
        probes: Option<&Path>,
        log: &BuildLog,
    ) -> Made {
        let runtime: Vec<&Path> = [&*self.site.support.runtime].into_iter().chain(probes).collect();
        let library = self.library(&runtime, log)?;
        let mut files = BTreeMap::from([(format!("{OWN}/{LIBRARY}"), library.clone())]);
        for (index, link) in links.iter().map(|index| (index, &self.record.links[*index])) {
            let wrapped = self.wrapped.get(index).map_or(&[][..], Vec::as_slice);
            if wrapped.is_empty() && !link.compiles().any(|compile| objects.contains_key(&compile)) {
                continue;
            }
            let mut additions: Vec<String> = wrapped.iter().map(|&at| format!("-Wl,--wrap={}", WRAPPED[at])).collect();
            additions.extend(wrapped.iter().map(|&at| text_of(&self.site.support.choosers[at])));
            match link.words().any(|word| word.starts_with("-static") && !word.starts_with("-static-lib")) {
                true => additions.extend(runtime.iter().map(|object| text_of(object))),
                // It may stand before the objects that need it.
                false => additions.extend([
                    "-Wl,--push-state,--no-as-needed".into(),
                    text_of(&library),
                    "-Wl,--pop-state".into(),
                ]),
            }
            match self.link(link, additions, objects, log)? {
                Ok(program) => files.extend(link.outputs.iter().map(|output| (output.clone(), program.clone()))),
                Err(rejection) => return Ok(Err(rejection)),
            }
        }
        Layer { files }.write(&self.site).map(Ok)
    }

    /// The runtime's library. Programs ask for it by its path in the copy.
    fn library(&self, objects: &[&Path], log: &BuildLog) -> Result<PathBuf> {
        let names: Vec<_> = objects.iter().map(|object| object.file_name()).collect();
        let made = self.once(&format!("{names:?}"), ".so", |library| {
            let mut command = Compiler::command_of(&self.site.support.compiler);
            command.args(["-shared", "-Xlinker", "-soname", "-Xlinker"]).arg(self.site.place.join(OWN).join(LIBRARY));
            run(log, command.args(objects).arg("-o").arg(library))
        });
        made?.map_err(|rejection| no_runtime(&rejection))
    }

    fn link(&self, link: &Link, mut words: Vec<String>, objects: &BTreeMap<usize, &Path>, log: &BuildLog) -> Made {
        let changed: Vec<_> = link.compiles().filter_map(|compile| objects.get(&compile)?.file_name()).collect();
        let names: Vec<_> = words.iter().map(|word| word.rsplit('/').next()).collect();
        self.once(&format!("{:?} {changed:?} {names:?}", link.outputs), "", |program| {
            for input in &link.inputs {
                words.push(match input {
                    Input::Word(word) => word.clone(),
                    Input::Object(object) => text_of(&self.object(object, objects, log)?),
                    Input::Archive { name, file, members } => {
                        text_of(&self.archive(name, file, members, objects, log)?)
                    }
                });
            }
            run(log, self.command(&link.folder, &link.compiler, words).arg("-o").arg(program))
        })
    }

    fn object(&self, object: &Object, objects: &BTreeMap<usize, &Path>, log: &BuildLog) -> Result<PathBuf> {
        let other = object.compile.and_then(|compile| objects.get(&compile)).map(|file| file.to_path_buf());
        let (None, Some(index)) = (other.as_ref().or(object.file.as_ref()), object.compile) else {
            return Ok(other.or_else(|| object.file.clone()).unwrap_or_default());
        };
        let compile = &self.record.compiles[index];
        let make = |object: &Path| run(log, self.source_command(compile, "-c").arg("-o").arg(object));
        self.once(&format!("as it is: {index}"), ".o", make)?.map_err(|rejection| {
            Error::input(format!("{} does not compile again after the build:\n{}", compile.source, rejection.excerpt()))
                .help("use a build that keeps its generated sources")
        })
    }

    fn archive(
        &self,
        name: &str,
        file: &Path,
        members: &[Object],
        objects: &BTreeMap<usize, &Path>,
        log: &BuildLog,
    ) -> Result<PathBuf> {
        if !members.iter().any(|member| member.compile.is_some_and(|compile| objects.contains_key(&compile))) {
            return Ok(file.to_owned());
        }
        let members = members.iter().map(|member| self.object(member, objects, log)).collect::<Result<Vec<_>>>()?;
        // It keeps its name, which a linker's option may give.
        let made = self.once(&format!("{name} {members:?}"), "", |folder| {
            fs::create_dir(folder).map_err(no_scratch)?;
            run(log, Command::new("ar").arg("qcs").arg(folder.join(name)).args(&members))
        });
        let failed = |said: String| Error::system(format!("ar failed:\n{said}")).help("install GNU binutils");
        made?.map(|folder| folder.join(name)).map_err(|rejection| failed(rejection.excerpt()))
    }
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
