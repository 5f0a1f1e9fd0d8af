//! A compilation database, `compile_commands.json`: the flags of each source.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use suitelab_formats::read_text;
use suitelab_model::{Error, Result};

use super::flags::settle;
use super::generated::{PRECOMPILED, unity_members, without_precompiling};
use super::paths::{has_extension, relative};
use crate::compiler::AS_CPP;

const SOURCES: [&str; 8] = ["c", "cc", "cp", "cpp", "cxx", "c++", "C", "CPP"];
const OBJECTS: [&str; 3] = ["o", "a", "so"];
const DRIVERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];
/// Sanitizers need their libraries and other limits, which `sanitize = true` provides.
const SANITIZERS: [&str; 5] = ["-fsanitize", "-fno-sanitize", "-shared-libasan", "-static-libasan", "-static-libubsan"];
/// How deep one `@file` may lie within others.
const NESTING: usize = 16;
const REMAKE: &str = "make it again on this machine, with `bear -- make` or `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`";
const GONE: &str = "if the project generates this file, build the project first; if the database is from another \
                    machine, make it again here; or list the files to compile in `sources`";

#[derive(Default)]
pub(super) struct Database {
    pub(super) flags: BTreeMap<String, Vec<String>>,
    /// The compiler of its first C++ source, else of its first C source.
    pub(super) compiler: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// Reads the entries of the `listed` sources, or if none is listed, of all C and C++ files.
pub(super) fn read(path: &Path, dir: &Path, listed: &[String]) -> Result<Database> {
    let mut entries: Vec<Entry> = serde_json::from_str(&read_text(path)?).map_err(|error| {
        Error::input(format!("this is no compilation database: {error}")).at(path, error.line()).help(REMAKE)
    })?;
    entries.iter_mut().for_each(|entry| entry.directory = path.with_file_name(".").join(&entry.directory));
    let listed: BTreeMap<PathBuf, &String> =
        listed.iter().filter_map(|name| Some((dir.join(name).canonicalize().ok()?, name))).collect();
    let headers = entries.iter().filter_map(|entry| Some((entry.precompiled_file()?, entry.source()))).collect();

    let (mut flags, mut compilers) = (BTreeMap::new(), Vec::new());
    for entry in entries.iter().filter(|entry| has_extension(&entry.file, &SOURCES) && entry.makes_an_object()) {
        let about = |error: Error| error.context(format!("the entry of {:?}", entry.file)).in_file(path);
        for source in unity_members(&entry.source()).unwrap_or_else(|| vec![entry.source()]) {
            let real = match source.canonicalize() {
                Ok(real) if listed.is_empty() || listed.contains_key(&real) => real,
                Err(error) if listed.is_empty() => return Err(about(Error::input(error).help(GONE))),
                _ => continue,
            };
            let name = listed.get(&real).map_or_else(|| relative(&real, dir), |name| name.to_string());
            if flags.contains_key(&name) {
                continue;
            }
            let words = without_precompiling(&entry.words().map_err(about)?, &entry.directory, &headers);
            let (compiler, is_named_as_c) = (entry.compiler(), has_extension(name.as_ref(), &["c"]));
            let is_cpp = !is_named_as_c || is_compiled_as_cpp(&words, compiler.as_deref());
            let mut kept = settle(&own_headers_unmarked(words, &entry.directory, dir), &entry.directory, dir);
            kept.extend((is_cpp && is_named_as_c).then(|| AS_CPP.to_owned()));
            flags.insert(name, kept);
            compilers.push((is_cpp, compiler));
        }
    }
    let Some((_, compiler)) = compilers.into_iter().min_by_key(|(is_cpp, _)| !is_cpp) else {
        return Err(Error::input("it has no entry for a C or C++ source of the subject").in_file(path).help(REMAKE));
    };
    Ok(Database { flags, compiler })
}

impl Entry {
    fn source(&self) -> PathBuf {
        self.directory.join(&self.file)
    }

    fn typed(&self) -> Result<Vec<String>> {
        match (&self.arguments, &self.command) {
            (Some(arguments), _) => Ok(arguments.clone()),
            (None, Some(command)) => split(command),
            (None, None) => Err(Error::input("it has neither `arguments` nor `command`").help(REMAKE)),
        }
    }

    /// The arguments after the compiler and any launcher, with each `@file` read, and without inputs and sanitizers.
    fn words(&self) -> Result<Vec<String>> {
        let typed = self.typed()?.into_iter().skip_while(|word| !word.starts_with(['-', '@'])).collect();
        let (mut words, mut last) = (expanded(typed, &self.directory, NESTING)?, String::new());
        words.retain(|word| {
            let is_value = ["-o", "-MT", "-MQ", "-D", "-include", "-Xclang"]
                .contains(&&*std::mem::replace(&mut last, word.clone()));
            let is_input = !word.starts_with('-')
                && [&SOURCES[..], &OBJECTS].iter().any(|kinds| has_extension(word.as_ref(), kinds));
            is_value || !(word == "--" || is_input || SANITIZERS.iter().any(|start| word.starts_with(start)))
        });
        Ok(words)
    }

    /// The gcc or clang that it runs, unless that compiles for another machine.
    fn compiler(&self) -> Option<String> {
        let is_native_driver = |word: &String| {
            let parts: Vec<&str> = word.rsplit('/').next().unwrap_or_default().split('-').collect();
            let target = parts.iter().position(|part| DRIVERS.contains(part)).map(|driver| &parts[..driver]);
            target
                .is_some_and(|target| target.is_empty() || target[0] == env::consts::ARCH && target.contains(&"linux"))
        };
        let word = self.typed().ok()?.into_iter().take_while(|word| !word.starts_with('-')).find(is_native_driver)?;
        Some(if word.contains('/') { self.directory.join(word).to_string_lossy().into_owned() } else { word })
    }

    fn precompiled_file(&self) -> Option<PathBuf> {
        let output = self.typed().ok()?.into_iter().skip_while(|word| word != "-o").nth(1)?;
        Some(self.directory.join(output)).filter(|output| has_extension(output, &PRECOMPILED))
    }

    /// CMake also lists what it precompiles: its own header, and the modules of the standard library.
    fn makes_an_object(&self) -> bool {
        let is_module = |word: &String| word == "-fmodule-only" || word == "--precompile";
        self.precompiled_file().is_none() && !self.typed().is_ok_and(|words| words.iter().any(is_module))
    }
}

fn split(text: &str) -> Result<Vec<String>> {
    shlex::split(text).ok_or_else(|| Error::input("a quote is not closed").help(REMAKE))
}

fn expanded(typed: Vec<String>, from: &Path, nesting: usize) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for word in typed {
        match word.strip_prefix('@') {
            // CMake's list of the modules that a source imports. Only a build writes it.
            Some(file) if file.ends_with(".modmap") => {}
            Some(_) if nesting == 0 => return Err(Error::input(format!("{word} includes itself")).help(REMAKE)),
            Some(file) => {
                let text = read_text(&from.join(file))
                    .map_err(|error| error.help("build the project first, which writes this file"))?;
                words.extend(expanded(split(&text)?, from, nesting - 1)?);
            }
            None => words.push(word),
        }
    }
    Ok(words)
}

fn is_compiled_as_cpp(words: &[String], compiler: Option<&str>) -> bool {
    let at = words.iter().rposition(|word| word.starts_with("-x"));
    match at.and_then(|at| if words[at] == "-x" { words.get(at + 1).map(String::as_str) } else { words[at].get(2..) }) {
        Some(language) => language == "c++",
        None => compiler.and_then(|path| path.rsplit('/').next()).is_some_and(|name| name.contains("++")),
    }
}

/// Turns `-isystem` into a last `-I` for the subject's own folders. A project uses it there to silence warnings, and it
/// would keep those headers from being measured. What lies in the build folder, such as a download, stays as it is.
fn own_headers_unmarked(words: Vec<String>, from: &Path, dir: &Path) -> Vec<String> {
    let build = from.ancestors().find(|above| above.join("CMakeCache.txt").exists()).unwrap_or(from).canonicalize();
    let is_own = |folder: &str| {
        let is_built =
            |real: &Path| build.as_ref().is_ok_and(|build| !dir.starts_with(build) && real.starts_with(build));
        from.join(folder).canonicalize().is_ok_and(|real| real.starts_with(dir) && !is_built(&real))
    };
    let (mut kept, mut own) = (Vec::new(), Vec::new());
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        let folder = match word.strip_prefix("-isystem") {
            Some("") => words.next_if(|folder| is_own(folder)),
            folder => folder.filter(|folder| is_own(folder)).map(String::from),
        };
        match folder {
            Some(folder) => own.push(format!("-I{folder}")),
            None => kept.push(word),
        }
    }
    [kept, own].concat()
}
