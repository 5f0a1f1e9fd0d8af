//! Finding the system's compiler and learning what it can do.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, OnceLock};
use std::{env, fs};

use suitelab_analysis::{Language, Probes};
use suitelab_model::{Error, Result};
use tempfile::TempDir;
use tracing::info;

use crate::Subject;
use crate::build_log::BuildLog;
use crate::runtime::{DIRECT_CALLS, RUNTIME};
use crate::scratch::{build_folder, end_with_this_process, no_scratch};

/// These make undefined and unspecified behaviour the same in every build.
pub(crate) const OPTIONAL_FLAGS: [&str; 3] = ["-fwrapv", "-ffp-contract=off", "-ferror-limit=0"];
const ZERO_LOCALS: &str = "-ftrivial-auto-var-init=zero";

/// A static program forks faster. It would sort its unwind tables at its first exception, in each
/// cell anew, so their registration is cut out and the linker sorts them.
const STATIC_FLAGS: [&str; 2] =
    ["-static", "-Wl,--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info,--gc-sections,-s"];

/// The server's hot loops are in the C library, whose copies are faster than those that gcc writes out. A cell may
/// overwrite the stack's canary, which the server then restores.
const SERVER_FLAGS: [&str; 3] = ["-Og", "-fno-builtin-memcpy", "-fno-stack-protector"];

/// Among a source's own flags, this makes C++ of a `.c` file.
pub(crate) const AS_CPP: &str = "-xc++";

/// A compiler driver, for subjects in one language.
pub(crate) struct Compiler {
    words: Vec<String>,
    version: String,
    pub(crate) language: Language,
    kit: OnceLock<Result<Kit>>,
    /// The commands that found out what it can do, and that compiled its kit.
    pub(crate) log: BuildLog,
}

/// What every build with one compiler shares.
pub(crate) struct Kit {
    pub(crate) compile_flags: Vec<&'static str>,
    pub(crate) fast_link_flags: Vec<&'static str>,
    /// Whether C without a `-std` is C23 or later.
    pub(crate) defaults_to_c23: bool,
    pub(crate) server: PathBuf,
    pub(crate) probes: PathBuf,
    _folder: TempDir,
}

/// The compilers found so far, so that subjects share them.
#[derive(Default)]
pub(crate) struct Compilers(Vec<Arc<Compiler>>);

impl Compilers {
    /// The subject's `compiler`, else `$CXX` or `$CC`, else its database's, else the system's.
    pub(crate) fn find(&mut self, subject: &Subject) -> Result<Arc<Compiler>> {
        let is_c = subject.sources.iter().all(|source| language_of(subject, source) == Language::C);
        let (language, variable, defaults) = match is_c {
            true => (Language::C, "CC", &["cc", "gcc", "clang", "c++", "g++", "clang++"][..]),
            false => (Language::Cpp, "CXX", &["c++", "g++", "clang++"][..]),
        };
        let from_environment = env::var(variable).ok().filter(|name| !name.trim().is_empty());
        let candidates = match (&subject.compiler, &from_environment) {
            (Some(name), _) => vec![command_words(name, &subject.dir)],
            (None, Some(name)) => vec![command_words(name, Path::new("."))],
            (None, None) => {
                let names = subject.database_compiler.as_deref().into_iter().chain(defaults.iter().copied());
                names.map(|name| vec![name.to_owned()]).collect()
            }
        };
        for words in candidates {
            if let Some(known) = self.0.iter().find(|known| known.words == words && known.language == language) {
                return Ok(known.clone());
            }
            let (version, kit, log) = Default::default();
            let mut compiler = Compiler { words, version, language, kit, log };
            if let Ok(output) = compiler.log.run(compiler.command().arg("--version"))
                && output.status.success()
            {
                compiler.version = String::from_utf8_lossy(&output.stdout).into_owned();
                info!(
                    command = compiler.words.join(" "),
                    version = compiler.version.lines().next(),
                    "found a compiler"
                );
                let compiler = Arc::new(compiler);
                self.0.push(compiler.clone());
                return Ok(compiler);
            }
        }
        Err(match (&subject.compiler, from_environment) {
            (Some(name), _) => Error::input(format!("cannot run the compiler \"{name}\""))
                .at(&subject.manifest, line_of_key(&subject.manifest, "compiler"))
                .help("install it, or remove `compiler` to use the system's"),
            (None, Some(name)) => Error::input(format!("cannot run the compiler \"{name}\" that ${variable} names"))
                .at(&subject.manifest, line_of_key(&subject.manifest, "sources"))
                .help(format!("install it, or unset {variable} to use the system's")),
            (None, None) => Error::input(format!("found no compiler; tried {}", defaults.join(", ")))
                .at(&subject.manifest, line_of_key(&subject.manifest, "sources"))
                .help(format!("install g++ or clang, or name a compiler in ${variable} or with `compiler`")),
        })
    }
}

impl Compiler {
    /// The command and the version that it reports.
    pub(crate) fn identity(&self) -> (&[String], &str) {
        (&self.words, &self.version)
    }

    pub(crate) fn command(&self) -> Command {
        Self::command_of(&self.words)
    }

    /// The command of a compiler with these words.
    pub(crate) fn command_of(words: &[String]) -> Command {
        let mut command = Command::new(&words[0]);
        // Its messages are parsed, so they must be in English.
        command.args(&words[1..]).env("LC_ALL", "C").stdin(Stdio::null());
        // Each faulty version is preprocessed anew, and must not differ from the original by its `__TIME__`.
        command.env("SOURCE_DATE_EPOCH", env::var_os("SOURCE_DATE_EPOCH").unwrap_or("0".into()));
        end_with_this_process(&mut command);
        command
    }

    /// Probes the flags and compiles the fork server and the probes, the first time that it is called.
    pub(crate) fn kit(&self, keep: Option<&Path>) -> Result<&Kit> {
        let prepare = || {
            let folder = build_folder(keep, "runtime", &self.log)?;
            let accepts =
                |flags: &[&str]| self.log.run(self.command().args(flags)).is_ok_and(|output| output.status.success());
            let language = language_name(self.language);
            let mut compile_flags = vec!["-O0", "-w", "-D_GLIBCXX_ASSERTIONS", "-fdiagnostics-color=never", "-pipe"];
            let is_known = |flag: &&str| accepts(&[flag, "-Werror", "-fsyntax-only", "-x", language, "/dev/null"]);
            compile_flags.extend(OPTIONAL_FLAGS.into_iter().chain([ZERO_LOCALS]).filter(is_known));
            let mut fast_link_flags = STATIC_FLAGS.to_vec();
            fast_link_flags.extend(cfg!(target_arch = "x86_64").then_some(DIRECT_CALLS));
            // It links in a third of the time.
            if accepts(&["-fuse-ld=gold", "-Wl,--version"]) {
                fast_link_flags.push("-fuse-ld=gold");
            }
            let macros = transcript(&self.log, self.command().args(["-dM", "-E", "-x", "c", "/dev/null"]))?;
            let standard = macros.lines().find_map(|line| line.strip_prefix("#define __STDC_VERSION__ "));
            let defaults_to_c23 = standard.is_some_and(|date| date > "201710L");
            let server = self.compile_support(RUNTIME, &SERVER_FLAGS, &folder.path().join("server"))?;
            let probes = self.compile_support(Probes::RUNTIME, &["-O1"], &folder.path().join("probes"))?;
            Ok(Kit { compile_flags, fast_link_flags, defaults_to_c23, server, probes, _folder: folder })
        };
        self.kit.get_or_init(prepare).as_ref().map_err(Error::clone)
    }

    /// Compiles code of suitelab's own, which is valid as C and as C++, to an object file beside `stem`.
    fn compile_support(&self, code: &str, flags: &[&str], stem: &Path) -> Result<PathBuf> {
        let (source, object) = (stem.with_extension("c"), stem.with_extension("o"));
        fs::write(&source, code).map_err(no_scratch)?;
        let mut command = self.command();
        command.args(flags).args(["-w", "-c", "-x", language_name(self.language)]).arg(&source).arg("-o").arg(&object);
        run(&self.log, &mut command)?.map(|_| object).map_err(|rejection| no_runtime(&rejection))
    }
}

pub(crate) fn no_runtime(rejection: &Rejection) -> Error {
    Error::system(format!("cannot compile suitelab's runtime:\n{}", rejection.excerpt()))
        .help("measuring needs Linux with glibc, and gcc or clang with the C library's headers")
}

/// What a compiler said when it refused a program.
#[derive(Clone, Debug)]
pub(crate) struct Rejection(pub(crate) String);

impl Rejection {
    /// The file and the line of each error.
    pub(crate) fn errors(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.lines().filter(|line| line.contains("error: ")).filter_map(place)
    }

    /// The first place in the subject's own files that has an error, or else that led to one.
    pub(crate) fn own_place(&self) -> Option<(&str, usize)> {
        let is_own = |(file, _): &(&str, usize)| !file.starts_with(['/', '<']) && !file.contains("from ");
        self.errors().chain(self.0.lines().filter_map(place)).find(is_own)
    }

    /// The first lines, indented.
    pub(crate) fn excerpt(&self) -> String {
        const LINES: usize = 12;
        self.0.lines().take(LINES).map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
    }
}

fn place(message: &str) -> Option<(&str, usize)> {
    let (file, rest) = message.split_once(':')?;
    Some((file, rest.split_once(':')?.0.parse().ok()?))
}

/// What came of a step of a build, unless the machine failed.
pub(crate) type Verdict<T> = std::result::Result<T, Rejection>;

/// Runs a compiler and returns what it printed.
pub(crate) fn run(log: &BuildLog, command: &mut Command) -> Result<Verdict<Vec<u8>>> {
    let Output { status, stdout, stderr } = output(log, command)?;
    if status.success() {
        return Ok(Ok(stdout));
    }
    let rejection = Rejection(String::from_utf8_lossy(&stderr).into_owned());
    // Taking these for errors in the program would make sound mutants invalid.
    let breakdowns = ["No space left", "quota exceeded", "signal terminated", "due to signal", "memory exhausted"];
    let is_breakdown = |line: &str| !line.starts_with(' ') && breakdowns.iter().any(|words| line.contains(words));
    if status.code().is_none() || rejection.0.lines().any(is_breakdown) {
        let error = Error::system(format!("the compiler broke down ({status}):\n{}", rejection.excerpt()));
        return Err(error.help("free some memory and disk space, and run again"));
    }
    Ok(Err(rejection))
}

/// All that a compiler printed, on both streams, whether or not it succeeded.
pub(crate) fn transcript(log: &BuildLog, command: &mut Command) -> Result<String> {
    let Output { stdout, stderr, .. } = output(log, command)?;
    Ok(String::from_utf8_lossy(&[stdout, stderr].join(&b'\n')).into_owned())
}

fn output(log: &BuildLog, command: &mut Command) -> Result<Output> {
    log.run(command).map_err(|error| Error::system(format!("cannot run the compiler: {error}")))
}

pub(crate) fn language_of(subject: &Subject, source: &str) -> Language {
    let is_forced = subject.source_flags.get(source).is_some_and(|flags| flags.iter().any(|flag| flag == AS_CPP));
    if source.ends_with(".c") && !is_forced { Language::C } else { Language::Cpp }
}

/// The name that `-x` takes.
pub(crate) fn language_name(language: Language) -> &'static str {
    match language {
        Language::C => "c",
        Language::Cpp => "c++",
    }
}

/// The line of a manifest that sets `key`, or the first.
pub(crate) fn line_of_key(manifest: &Path, key: &str) -> usize {
    let sets_key = |line: &str| line.split_once('=').is_some_and(|(name, _)| name.trim() == key);
    fs::read_to_string(manifest).ok().and_then(|text| text.lines().position(sets_key)).map_or(1, |index| index + 1)
}

/// A command such as `ccache g++`. A path in it starts at `base`.
fn command_words(command: &str, base: &Path) -> Vec<String> {
    let resolve = |word: &str| match std::path::absolute(base.join(word)) {
        Ok(path) if word.contains('/') && path.is_file() => Some(path.to_string_lossy().into_owned()),
        _ => None,
    };
    match resolve(command) {
        Some(path) => vec![path],
        None if command.trim().is_empty() => vec![String::new()],
        None => command.split_whitespace().map(|word| resolve(word).unwrap_or_else(|| word.to_owned())).collect(),
    }
}
