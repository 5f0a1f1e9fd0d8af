//! The keys of a manifest that say what to compile, and how.

use std::collections::BTreeMap;
use std::path::Path;

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};

use super::load::{line_of, placed};
use super::manifest::Manifest;
use super::paths::{existing, find_file, find_folder};
use super::{database, flags};

#[derive(Default)]
pub(super) struct Program {
    pub(super) sources: Vec<String>,
    pub(super) includes: Vec<String>,
    pub(super) flags: Vec<String>,
    pub(super) source_flags: BTreeMap<String, Vec<String>>,
    pub(super) database_compiler: Option<String>,
}

impl Program {
    pub(super) fn read(typed: &Manifest, file: &TomlFile, dir: &Path) -> Result<Self> {
        let mut sources = existing(file, dir, typed.sources.as_ref().map_or(&[], |names| names.get_ref()))?;
        let mut database = database::Database::default();
        if let Some(name) = &typed.compile_commands {
            let path = dir.join(placed(file, name, find_file(dir, name.get_ref()))?);
            database = database::read(&path, dir, &sources)?;
        }
        let (source_flags, database_compiler) = (database.flags, database.compiler);
        if typed.sources.is_none() {
            sources.extend(source_flags.keys().cloned());
        }
        if sources.is_empty() {
            let line = typed.sources.as_ref().map_or(1, |names| line_of(file, names));
            return Err(Error::input("`sources` is empty or missing")
                .at(file.path(), line)
                .help("list the files to compile, such as sources = [\"main.c\"], or give `compile_commands`"));
        }

        let includes = typed.includes.iter().map(|name| placed(file, name, find_folder(dir, name.get_ref())));
        let includes: Vec<String> = includes.collect::<Result<_>>()?;
        let mut words = typed.flags.clone();
        words.extend(includes.iter().map(|folder| format!("-I{folder}")));
        for define in &typed.defines {
            let text = define.get_ref();
            let name = text.split(['=', '(']).next().unwrap_or_default();
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                let error = Error::input(format!("{text:?} defines no macro")).help("write \"NAME\" or \"NAME=value\"");
                return placed(file, define, Err(error));
            }
            words.push(format!("-D{text}"));
        }
        Ok(Self { sources, includes, flags: flags::settle(&words, dir, dir), source_flags, database_compiler })
    }
}
