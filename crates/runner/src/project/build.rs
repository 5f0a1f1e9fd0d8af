//! Running a project's own build behind wrappers that note what the compilers do.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use regex::Regex;
use suitelab_model::words::shell_word;
use suitelab_model::{Error, Result};

use super::site::{OWN, Site};
use crate::build_log::BuildLog;
use crate::compiler::line_of_key;
use crate::scratch::no_scratch;
use crate::{Subject, printable};

static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\w+-(\w+-)?linux-\w+-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?$").expect("valid")
});
/// A line of CMakeCache.txt with an option that would build the tests, and is off.
static TEST_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mi)^((?:\w*_)?(?:build|enable|with|unit)?test(?:s|ing)?):BOOL=(?:OFF|FALSE|NO|0)$").expect("valid")
});
/// An error shows so many of a build's last lines.
const SHOWN_LINES: usize = 20;

/// The wrappers of one copy.
pub(super) struct Recorder<'a> {
    site: &'a Site,
    subject: &'a Subject,
    log: &'a BuildLog,
    variables: Vec<(&'static str, String)>,
    /// The calls so far, one folder each.
    calls: PathBuf,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(site: &'a Site, subject: &'a Subject, log: &'a BuildLog) -> Result<Self> {
        let path = env::var("PATH").unwrap_or_default();
        let mut compilers = BTreeMap::new();
        for entry in env::split_paths(&path).filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if COMPILER.is_match(&name) && entry.path().is_file() {
                compilers.entry(name).or_insert(entry.path());
            }
        }
        let wrappers = site.place.join(OWN).join("bin");
        let mut variables = vec![("PATH", format!("{}:{path}", wrappers.display()))];
        variables.extend(["CCACHE_DISABLE", "SCCACHE_NO_CACHE"].map(|name| (name, "1".to_owned())));
        for variable in ["CC", "CXX"] {
            let value = env::var(variable).unwrap_or_default();
            let (first, rest) = value.trim().split_once(' ').unwrap_or((value.trim(), ""));
            if let Some((_, name)) = first.rsplit_once('/') {
                compilers.insert(name.to_owned(), std::path::absolute(first).map_err(no_scratch)?);
                variables.push((variable, format!("{name} {rest}").trim().to_owned()));
            }
        }

        // Inside the copy, the wrappers can keep a file by a hard link.
        let record = site.place.join(OWN).join("record");
        fs::create_dir(site.real(&wrappers)).and_then(|()| fs::create_dir(site.real(&record))).map_err(no_scratch)?;
        for (name, compiler) in compilers {
            let [compiler, record] = [&compiler, &record].map(|path| shell_word(&path.to_string_lossy()));
            let head = format!("#!/bin/sh\ncompiler={compiler} record={record} PATH={}\n", shell_word(&path));
            let file = site.real(&wrappers).join(name);
            fs::write(&file, head + include_str!("support/wrapper.sh")).map_err(no_scratch)?;
            fs::set_permissions(file, fs::Permissions::from_mode(0o755)).map_err(no_scratch)?;
        }
        Ok(Self { site, subject, log, variables, calls: site.real(&record) })
    }

    pub(super) fn calls(&self) -> &Path {
        &self.calls
    }

    /// Runs a line of the shell at the top of the copy.
    pub(super) fn run(&self, line: &str) -> Result<()> {
        let mut command = self.site.command(&self.site.place, "/bin/sh");
        command.args(["-c", &format!("exec 1>&2\n{line}")]).envs(self.variables.iter().cloned());
        let output = self.log.run(&mut command).map_err(no_scratch)?;
        if output.status.success() {
            return Ok(());
        }
        let lines: Vec<&[u8]> = output.stderr.trim_ascii_end().split(|byte| *byte == b'\n').collect();
        let shown = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| printable(line));
        let shown: String = shown.map(|line| format!("\n    {line}")).collect();
        let error = Error::input(format!("the project's own build fails ({}):{shown}", output.status));
        Err(at_key(self.subject, "build", error).help(format!(
            "install what it needs, or give a line that builds it and its tests as `build` under [project] in \
             subject.toml; suitelab ran: {line}"
        )))
    }

    /// The build of a project that names none, with these further `options` for CMake.
    pub(super) fn usual_build(&self, options: &[String]) -> String {
        let folder = self.build_folder();
        if !self.site.built.join("CMakeLists.txt").is_file() {
            return format!("meson setup {folder} && meson compile -C {folder}");
        }
        let options: String = options.iter().map(|name| format!(" -D{name}=ON")).collect();
        // CMake 4 refuses projects that ask for less than 3.5.
        format!(
            "cmake -S . -B {folder} -DBUILD_TESTING=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5{options} && cmake --build {folder}"
        )
    }

    /// Runs that build on all threads. Some projects build only one step at a time, so that is tried next.
    pub(super) fn run_usual(&self, line: &str) -> Result<()> {
        if !line.starts_with("cmake") {
            return self.run(line);
        }
        let parallel = format!("{line} --parallel {}", rayon::current_num_threads());
        self.run(&parallel).or_else(|_| self.run(&format!("{line} --clean-first")))
    }

    /// CMake's options that are off and seem to switch the tests on.
    pub(super) fn test_options(&self) -> Vec<String> {
        let cache = fs::read(self.site.built.join(self.build_folder()).join("CMakeCache.txt")).unwrap_or_default();
        let cache = String::from_utf8_lossy(&cache);
        let names = TEST_OPTION.captures_iter(&cache).map(|found| found[1].to_owned());
        let is_negative = |word: &str| ["no", "disable", "skip", "without"].contains(&&*word.to_lowercase());
        names.filter(|name| !name.split('_').any(is_negative)).collect()
    }

    fn build_folder(&self) -> &'static str {
        if self.site.original.join("build").is_file() { "_build" } else { "build" }
    }
}

/// Gives an error the line of a key in subject.toml, or the project's folder if there is no such file.
pub(super) fn at_key(subject: &Subject, key: &str, error: Error) -> Error {
    match subject.manifest.ends_with("subject.toml") {
        true => error.at(&subject.manifest, line_of_key(&subject.manifest, key)),
        false => error.in_file(&subject.manifest),
    }
}
