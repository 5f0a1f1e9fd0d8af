//! Preprocessing and compiling one subject.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use suitelab_analysis::{Language, Scope, Unit};
use suitelab_model::{Error, Result};
use tempfile::TempDir;
use tracing::info;

use crate::build_log::BuildLog;
use crate::compiler::{Compiler, Kit, Rejection, Verdict, language_name, language_of, line_of_key, run, transcript};
use crate::encoding::{to_bytes, to_text};
use crate::exit_status::with_exit_status;
use crate::linker::Linkage;
use crate::namesakes::Namesakes;
use crate::scratch::{build_folder, no_scratch};
use crate::test_code::LeftOut;
use crate::{Options, Subject};

/// Old C does all this. Newer compilers call it an error, which `-w` does not silence.
const OLD_C_FLAGS: [&str; 8] = [
    "-Wno-implicit-int",
    "-Wno-declaration-missing-parameter-type",
    "-Wno-implicit-function-declaration",
    "-Wno-int-conversion",
    "-Wno-return-type",
    "-Wno-return-mismatch",
    "-Wno-incompatible-pointer-types",
    "-Wno-incompatible-function-pointer-types",
];

/// C23 refuses much old C, such as a `bool` of its own or arguments to a function declared with `()`.
const BEFORE_C23: &str = "-std=gnu17";
/// Old C defines one global in several files.
const COMMON_GLOBALS: &[&str] = &["-fcommon"];
/// Old C expects code for each `inline` function. So does new C that is only ever built with optimization.
const EMITTED_INLINES: &[&str] = &["-fcommon", "-fgnu89-inline"];

/// `-fwrapv` would hide signed overflow from the sanitizer.
const SANITIZER_FLAGS: [&str; 3] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-wrapv"];

/// Builds one subject in a temporary folder, which lasts as long as the builder unless it is to be kept.
pub(crate) struct Builder<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) compiler: &'a Compiler,
    pub(crate) kit: &'a Kit,
    pub(crate) log: &'a BuildLog,
    pub(crate) linkage: Linkage,
    pub(crate) namesakes: Namesakes,
    /// What is measured. A plain subject's tests leave it once its [units](Self::units) are known.
    pub(crate) scope: Scope,
    pub(crate) left_out: LeftOut,
    /// What this subject's C needs beyond the compiler's defaults. Its own flags come later, and so override these.
    dialect: Vec<&'static str>,
    folder: TempDir,
    is_kept: bool,
    names: AtomicUsize,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(
        subject: &'a Subject,
        compiler: &'a Compiler,
        options: &Options,
        log: &'a BuildLog,
    ) -> Result<Self> {
        let (keep, is_kept) = (options.keep.as_deref(), options.keep.is_some());
        let (kit, folder) = (compiler.kit(keep)?, build_folder(keep, &subject.name, log)?);
        let (linkage, namesakes, left_out, dialect, names) = Default::default();
        let (root, files, functions) = (subject.dir.clone(), subject.files.clone(), subject.functions.clone());
        let scope = subject
            .built()
            .map_or(Scope { root, files, functions, ..Scope::default() }, |project| project.scope().clone());
        let mut builder =
            Self { subject, compiler, kit, log, linkage, namesakes, scope, left_out, dialect, folder, is_kept, names };
        // The default comes first, since C23 such as `auto x = 0.5` is also old C with another meaning.
        let errors = if kit.defaults_to_c23 && subject.project.is_none() { builder.errors_in_c()? } else { 0 };
        if errors > 0 {
            builder.dialect.push(BEFORE_C23);
            if builder.errors_in_c()? >= errors {
                builder.dialect.clear();
            } else {
                info!(subject = subject.name, "it does not compile as C23, so it gets {BEFORE_C23}");
            }
        }
        Ok(builder)
    }

    fn language(&self, source: usize) -> Language {
        language_of(self.subject, &self.subject.sources[source])
    }

    /// How many errors the compiler finds in the sources that are C.
    fn errors_in_c(&self) -> Result<usize> {
        let count = |source: usize| {
            let mut command = self.source_command(&self.subject.dir, source, |_| true);
            let verdict = run(self.log, command.args(["-fsyntax-only", "-x", "c"]).arg(&self.subject.sources[source]))?;
            Ok(verdict.err().map_or(0, |rejection| rejection.errors().count().max(1)))
        };
        let sources = (0..self.subject.sources.len()).into_par_iter();
        Ok(in_order(sources.filter(|&source| self.language(source) == Language::C).map(count))?.iter().sum())
    }

    /// A path in the builder's folder that nothing has used.
    pub(crate) fn fresh_path(&self) -> PathBuf {
        self.folder.path().join(format!("{:08}", self.names.fetch_add(1, Ordering::Relaxed)))
    }

    /// The compiler with the `first` flags, the subject's and the engine's.
    pub(crate) fn command<'f>(&self, first: impl Iterator<Item = &'f String>) -> Command {
        let mut command = self.compiler.command();
        command.current_dir(&self.subject.dir).args(suitelab_model::distinct(first)).args(&self.subject.flags);
        command.args(&self.kit.compile_flags).args(self.sanitizers());
        command
    }

    fn sanitizers(&self) -> &'static [&'static str] {
        if self.subject.sanitize { &SANITIZER_FLAGS } else { &[] }
    }

    /// The command for one source, with its own flags first so that the subject's can override them.
    /// It runs in `root`, since relative paths keep the subject's folder out of `__FILE__` and of messages.
    fn source_command(&self, root: &Path, source: usize, keep: impl Fn(&str) -> bool) -> Command {
        let is_c = self.language(source) == Language::C;
        let own = self.subject.source_flags.get(&self.subject.sources[source]).into_iter().flatten();
        // clang refuses the other language's standard.
        let fits = |flag: &&String| !flag.starts_with("-std=") || flag.contains("++") != is_c;
        let mut command = self.compiler.command();
        command.args(if is_c { &self.dialect[..] } else { &[] });
        command.current_dir(root).args(own.chain(&self.subject.flags).filter(fits).filter(|flag| keep(flag)));
        command.args(&self.kit.compile_flags).args(self.sanitizers()).args(if is_c { &OLD_C_FLAGS[..] } else { &[] });
        command
    }

    /// What `cc -v` says of the preprocessor, once for each language and set of flags.
    pub(crate) fn preprocessor_reports(&self) -> Result<Vec<String>> {
        let subject = self.subject;
        let setting =
            |source| (language_name(self.language(source)), subject.source_flags.get(&subject.sources[source]));
        let examples: BTreeMap<_, usize> = (0..subject.sources.len()).map(|source| (setting(source), source)).collect();
        in_order(examples.into_par_iter().map(|((language, _), source)| {
            let mut command = self.source_command(&subject.dir, source, |_| true);
            transcript(self.log, command.args(["-v", "-E", "-o", "/dev/null", "-x", language, "/dev/null"]))
        }))
    }

    /// The subject's sources, preprocessed and parsed.
    pub(crate) fn units(&mut self) -> Result<Vec<Unit>> {
        if let Some(project) = self.subject.built() {
            return Ok(project.units());
        }
        let parse = |source| self.parse(&self.subject.dir, source)?.map_err(|rejection| self.refuse(&rejection));
        let units = in_order((0..self.subject.sources.len()).into_par_iter().map(parse))?;
        self.scope.check(&units).map_err(|error| error.in_file(self.subject.dir.join("subject.toml")))?;
        self.left_out = LeftOut::of(self.subject, &units);
        self.scope = self.left_out.narrow(self.scope.clone(), &units);
        if self.scope.unmeasured.is_empty() {
            return Ok(units);
        }
        in_order(units.par_iter().map(|unit| Unit::parse(unit.text().to_owned(), unit.language(), &self.scope)))
    }

    /// Preprocesses and parses one source of the subject, or of a copy of it in `root`.
    pub(crate) fn parse(&self, root: &Path, source: usize) -> Result<Verdict<Unit>> {
        let subject = self.subject;
        let mut command = self.source_command(root, source, |_| true);
        let (language, source) = (self.language(source), &subject.sources[source]);
        let text = match run(self.log, command.args(["-E", "-x", language_name(language)]).arg(source))? {
            Ok(text) => to_text(&text),
            Err(rejection) => return Ok(Err(rejection)),
        };
        Unit::parse(text, language, &Scope { root: root.to_owned(), ..self.scope.clone() }).map(Ok)
    }

    /// Compiles a preprocessed text of the `unit`th source to an object file.
    pub(crate) fn compile(&self, text: &str, unit: usize) -> Result<Verdict<PathBuf>> {
        self.compile_with(text, unit, &[])
    }

    /// As [`Self::compile`], with `flags` after all others.
    pub(crate) fn compile_with(&self, text: &str, unit: usize, flags: &[&str]) -> Result<Verdict<PathBuf>> {
        if let Some(project) = self.subject.built() {
            return project.compile(text, unit, flags, self.log);
        }
        let language = self.language(unit);
        let source = self.fresh_path().with_extension(if language == Language::C { "i" } else { "ii" });
        let object = source.with_extension("o");
        let text = if language == Language::C { with_exit_status(text) } else { text.into() };
        fs::write(&source, to_bytes(&text)).map_err(no_scratch)?;
        // Without `-x`, a C++ driver would take C for C++.
        let kind = if language == Language::C { "cpp-output" } else { "c++-cpp-output" };
        // The preprocessor has converted the text already.
        let mut command = self.source_command(&self.subject.dir, unit, |flag| !flag.starts_with("-finput-charset"));
        let verdict = run(self.log, command.args(flags).args(["-c", "-x", kind]).arg(&source).arg("-o").arg(&object));
        if !self.is_kept {
            fs::remove_file(&source).map_err(no_scratch)?;
        }
        let verdict = verdict?;
        if verdict.is_ok() && object.exists() {
            self.namesakes.rename_in(self.log, &object)?;
        }
        Ok(verdict.map(|_| object))
    }

    /// Compiles one text a unit.
    pub(crate) fn compile_all(
        &self,
        units: &[Unit],
        text: impl Fn(usize) -> String + Sync,
    ) -> Result<Verdict<Vec<PathBuf>>> {
        let compile = |unit| self.compile(&text(unit), unit);
        Ok(in_order((0..units.len()).into_par_iter().map(compile))?.into_iter().collect())
    }

    /// Builds the subject as it is. Every later build is compiled and linked in the way that worked here.
    pub(crate) fn plain(&mut self, units: &[Unit]) -> Result<PathBuf> {
        let objects = self.plain_objects(units, &[])?;
        let rejection = match self.link_plain(&objects, &[])? {
            Ok(program) => return Ok(program),
            Err(rejection) => rejection,
        };
        if units.iter().any(|unit| unit.language() == Language::C)
            && let Ok(program) = self.plain_as_old_c(units)?
        {
            return Ok(program);
        }
        Err(Error::input(format!("the subject does not link:\n{}", rejection.excerpt()))
            .at(&self.subject.manifest, line_of_key(&self.subject.manifest, "sources"))
            .help(
                "list one program's source files in `sources`, one with `main` among them, and libraries in `libs`; \
                 a library that was built with sanitizers needs `sanitize = true`",
            ))
    }

    fn plain_objects(&mut self, units: &[Unit], dialect: &[&'static str]) -> Result<Vec<PathBuf>> {
        self.dialect.extend(dialect);
        self.namesakes = Namesakes::default();
        let objects = self.compile_all(units, |unit| units[unit].text().to_owned())?;
        let objects = objects.map_err(|rejection| self.refuse(&rejection))?;
        self.namesakes = Namesakes::of(self.log, &objects)?;
        objects.iter().try_for_each(|object| self.namesakes.rename_in(self.log, object))?;
        Ok(objects)
    }

    /// Builds C that does not link by today's rules.
    fn plain_as_old_c(&mut self, units: &[Unit]) -> Result<Verdict<PathBuf>> {
        info!(subject = self.subject.name, "it does not link, so it is tried as old C");
        let objects = self.plain_objects(units, COMMON_GLOBALS)?;
        if let Ok(program) = self.link_plain(&objects, &[])? {
            return Ok(Ok(program));
        }
        // Each source that includes an `inline` function will define it. Nothing else, such as `main`, may be repeated.
        let repeats_nothing = self.link_plain(&objects, &["-Wl,--unresolved-symbols=ignore-all"])?.is_ok();
        let objects = self.plain_objects(units, EMITTED_INLINES)?;
        self.link_plain(&objects, if repeats_nothing { &["-Wl,--allow-multiple-definition"] } else { &[] })
    }

    fn refuse(&self, rejection: &Rejection) -> Error {
        let error = Error::input(format!("the subject does not compile:\n{}", rejection.excerpt()));
        let manifest = &self.subject.manifest;
        match rejection.own_place() {
            Some((file, line)) => error.at(self.subject.manifest.with_file_name(file), line),
            None => error.at(manifest, line_of_key(manifest, "flags")),
        }
        .help("mend the source, or give the compiler what it needs with `flags` in subject.toml")
    }

    /// The error for a subject that compiles as it is, but not with suitelab's additions.
    pub(crate) fn cannot_instrument(&self, additions: &str, rejection: &Rejection) -> Error {
        let error = Error::system(format!("the subject does not compile with {additions}:\n{}", rejection.excerpt()));
        match rejection.own_place() {
            Some((file, line)) => error.at(self.subject.manifest.with_file_name(file), line),
            None => error.in_file(&self.subject.manifest),
        }
        .help("this is a fault in suitelab; meanwhile, leave that code out with `files` or `functions` in subject.toml")
    }
}

/// Collects results. Unlike rayon's own way, it fails with the first error in order, not in time.
pub(crate) fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
