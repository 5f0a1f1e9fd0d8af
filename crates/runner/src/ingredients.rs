//! What a measurement depends on, in a form that another machine can check.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Subject;
use crate::compiler::Compiler;
use crate::inputs::{Inputs, is_of_the_system, named_by_tests};

/// What a subject's builds and tests read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ingredients {
    /// The compiler as the subject asks for it: its `compiler`, else its database's, else the language.
    pub compiler: String,
    /// The first line of that compiler's `--version`.
    pub version: String,
    /// The [`fingerprint`](crate::fingerprint) of each source, header, library and data file, and of each place where
    /// a new file would hide one. Paths are relative to the subject unless they lie outside it. The system's own files
    /// are left out, unless the subject measures them or a test names them.
    pub files: BTreeMap<PathBuf, Option<String>>,
}

impl Ingredients {
    pub(crate) fn new(subject: &Subject, compiler: &Compiler, inputs: Inputs) -> Self {
        let named = named_by_tests(subject);
        let is_chosen = |file: &Path| {
            subject.files.iter().any(|chosen| file.starts_with(chosen))
                || file.ancestors().any(|above| named.contains(above))
        };
        let portable = |(file, digest): (PathBuf, Option<String>)| {
            let file = Path::new(file.strip_prefix(&subject.dir).unwrap_or(&file).to_str()?);
            (!is_of_the_system(file) || is_chosen(file)).then(|| (file.to_owned(), digest))
        };
        let of_database = subject.database_compiler.as_ref().and_then(|path| path.rsplit('/').next());
        let asked = subject.compiler.as_deref().or(of_database);
        Self {
            compiler: asked.map_or_else(|| format!("{:?}", compiler.language), String::from),
            version: compiler.identity().1.lines().next().unwrap_or_default().to_owned(),
            files: inputs.files.into_iter().filter_map(portable).collect(),
        }
    }
}

impl Subject {
    /// A digest of its settings, tests and faults, which does not depend on where its folder or its compiler is.
    pub fn digest(&self) -> String {
        let placeless = Self { dir: PathBuf::new(), manifest: PathBuf::new(), database_compiler: None, ..self.clone() };
        blake3::hash(format!("{placeless:?}").replace(&*self.dir.to_string_lossy(), "").as_bytes()).to_string()
    }
}
