//! Finding and reading the files that a manifest names.

use std::fmt::Display;
use std::fs;
use std::path::{Component, Path, PathBuf};

use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};
use toml::Spanned;

use super::load::{MANIFEST, placed};
use super::pool::check_bytes;

/// One spelling for `a.c` and `./a.c`, since paths are compared as text.
pub(super) fn normal(name: &str) -> String {
    let parts = Path::new(name).components().filter(|part| *part != Component::CurDir);
    parts.collect::<PathBuf>().to_string_lossy().into_owned()
}

pub(super) fn existing(file: &TomlFile, dir: &Path, names: &[Spanned<String>]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for name in names {
        if is_pattern(name.get_ref()) && !dir.join(name.get_ref()).exists() {
            let mut paths = placed(file, name, matches(dir, name.get_ref()))?;
            if !paths.is_empty() {
                paths.retain(|path| !found.contains(path));
                found.append(&mut paths);
                continue;
            }
        }
        let path = placed(file, name, find_file(dir, name.get_ref()))?;
        if found.contains(&path) {
            return placed(file, name, Err(Error::input(format!("\"{path}\" is listed twice")).help("list it once")));
        }
        found.push(path);
    }
    Ok(found)
}

/// The `files` to measure, each a file, a folder or a pattern.
pub(super) fn measured_files(file: &TomlFile, dir: &Path, names: &[Spanned<String>]) -> Result<Vec<String>> {
    let check = |name: &str| match dir.join(name).is_dir() || (is_pattern(name) && !matches(dir, name)?.is_empty()) {
        true => Ok(normal(name)),
        false => find_file(dir, name),
    };
    names.iter().map(|name| placed(file, name, check(name.get_ref()))).collect()
}

pub(super) fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?', '['])
}

/// Whether a path in its `normal` spelling stays in the folder that it starts from.
pub(super) fn is_inside(path: &str) -> bool {
    !path.contains('\0') && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// The `normal` spelling of a path in a test's working folder.
pub(super) fn inside(name: &str) -> Result<String> {
    Some(normal(name)).filter(|path| !path.is_empty() && is_inside(path)).ok_or_else(|| {
        Error::input(format!("{name:?} is no path inside the test's working folder"))
            .help("use a relative path without `..`, such as \"inputs/a.txt\"")
    })
}

pub(super) fn find_file(dir: &Path, name: &str) -> Result<String> {
    if dir.join(name).is_file() {
        return Ok(normal(name));
    }
    let folder = Path::new(name).parent().unwrap_or(Path::new(""));
    let mut neighbours: Vec<String> = (fs::read_dir(dir.join(folder)).into_iter().flatten().flatten())
        .filter(|entry| entry.path().is_file() && entry.file_name() != MANIFEST)
        .map(|entry| folder.join(entry.file_name()).to_string_lossy().into_owned())
        .collect();
    neighbours.sort();
    if neighbours.is_empty() {
        return Err(Error::input(format!("no file \"{name}\"")).help(format!("paths start from {}", dir.display())));
    }
    Err(Error::unknown("file", name, neighbours))
}

pub(super) fn read(dir: &Path, name: &str) -> Result<Vec<u8>> {
    let path = dir.join(find_file(dir, name)?);
    let unreadable = |error| Error::input(format!("cannot read \"{name}\": {error}")).help("check its permissions");
    let size = fs::metadata(&path).map_err(unreadable)?.len();
    check_bytes(usize::try_from(size).unwrap_or(usize::MAX))?;
    fs::read(&path).map_err(unreadable)
}

pub(super) fn find_folder(dir: &Path, name: &str) -> Result<String> {
    if name.is_empty() || !dir.join(name).is_dir() {
        return Err(Error::input(format!("no folder \"{name}\"")).help(format!("paths start from {}", dir.display())));
    }
    Ok(name.to_owned())
}

/// The way from `dir` to `path`, both canonical. It stays absolute if they share only the root.
pub(super) fn relative(path: &Path, dir: &Path) -> String {
    let shared = dir.ancestors().filter(|above| above.parent().is_some()).enumerate();
    let mut ways =
        shared.filter_map(|(up, above)| Some(Path::new(&"../".repeat(up)).join(path.strip_prefix(above).ok()?)));
    let way = normal(&ways.next().as_deref().unwrap_or(path).to_string_lossy());
    if way.is_empty() { ".".into() } else { way }
}

/// The paths that a shell's pattern matches in `dir`, from there.
pub(crate) fn matches(dir: &Path, pattern: &str) -> Result<Vec<String>> {
    let refuse = |error: &dyn Display| Error::input(format!("\"{pattern}\": {error}")).help("check the pattern");
    let whole = Path::new(&glob::Pattern::escape(&dir.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy()).map_err(|error| refuse(&error.msg))?;
    let mut found = Vec::new();
    for path in paths {
        let path = path.map_err(|error| refuse(&error))?;
        if !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            found.push(normal(&path.strip_prefix(dir).unwrap_or(&path).to_string_lossy()));
        }
    }
    Ok(found)
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found == *extension))
}
