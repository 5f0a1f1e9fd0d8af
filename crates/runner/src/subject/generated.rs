//! The files that CMake and Meson generate to compile faster: unity sources and precompiled headers.
//!
//! Both name the project's files by absolute paths, and CMake's header makes system headers of them. So the
//! project's own files take their place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::paths::has_extension;

pub(super) const PRECOMPILED: [&str; 2] = ["gch", "pch"];

/// The sources that a unity source includes, if this is one.
pub(super) fn unity_members(source: &Path) -> Option<Vec<PathBuf>> {
    let (folder, stem) = (source.parent()?, source.file_stem()?.to_str()?);
    let is_of_cmake = folder.ends_with("Unity") && has_extension(folder.parent()?, &["dir"]);
    let is_of_meson = has_extension(folder, &["p"]) && stem.trim_end_matches(char::is_numeric).ends_with("-unity");
    (is_of_cmake || is_of_meson).then(|| included_names(source).iter().map(|name| folder.join(name)).collect())
}

/// The arguments of a command that runs in `from`, with plain `-include`s for its precompiled headers.
///
/// `headers` has the header from which the database makes each precompiled file.
pub(super) fn without_precompiling(words: &[String], from: &Path, headers: &BTreeMap<PathBuf, PathBuf>) -> Vec<String> {
    let folders: Vec<&str> = words.iter().filter_map(|word| word.strip_prefix("-I")).chain([""]).collect();
    // GCC looks for `NAME.gch` wherever it would look for `NAME`.
    let header_behind = |name: &str| {
        let mut places = folders.iter().map(|folder| from.join(folder).join(format!("{name}.gch")));
        places.find_map(|place| headers.get(&place)).filter(|_| !from.join(name).is_file()).cloned()
    };
    let (mut kept, mut forced) = (Vec::new(), Vec::new());
    let mut words = words.iter().map(String::as_str).peekable();
    while let Some(mut word) = words.next() {
        if word == "-Xclang" {
            word = words.next_if(|next| ["-include", "-include-pch"].contains(next)).unwrap_or(word);
        }
        if !["-include", "-include-pch"].contains(&word) {
            kept.push(word.to_owned());
            continue;
        }
        let Some(name) = words.find(|next| *next != "-Xclang") else { break };
        let path = from.join(name);
        let header = match word {
            "-include" => header_behind(name).or_else(|| path.is_file().then_some(path)),
            _ => [Some(path.with_extension("")), headers.get(&path).cloned()]
                .into_iter()
                .flatten()
                .find(|header| header.is_file()),
        };
        match header {
            Some(header) if header.file_stem().is_some_and(|stem| stem == "cmake_pch") => {
                forced.extend(included_names(&header))
            }
            Some(header) => forced.push(header.to_string_lossy().into_owned()),
            None => forced.push(name.to_owned()),
        }
    }
    kept.extend(suitelab_model::distinct(forced).into_iter().flat_map(|header| ["-include".to_owned(), header]));
    kept
}

/// The name in each `#include` of a generated file.
fn included_names(file: &Path) -> Vec<String> {
    let name = |line: &str| Some(line.strip_prefix("#include")?.trim().trim_matches(['"', '<', '>']).to_owned());
    fs::read_to_string(file).unwrap_or_default().lines().filter_map(name).collect()
}
