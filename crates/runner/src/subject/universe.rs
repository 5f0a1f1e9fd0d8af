//! A universe file: one test a line, with its arguments and its `< input` as a shell takes them.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use suitelab_model::{Error, Result};

use super::Test;
use super::paths::{matches, normal, read};
use super::pool::Pool;
use super::shell::{self, Word};
use crate::caveats::some_of;
use crate::set_aside::{Aside, Cause};

/// Adds the tests of `text`, which is the file `path`. They name their files from `folder`.
/// A line that cannot be run is set aside, unless that leaves none.
pub(super) fn extend(pool: &mut Pool<'_>, text: &[u8], path: &Path, folder: &Path, manifest_line: usize) -> Result<()> {
    let before = pool.tests.len();
    let (mut first_error, mut with_wildcards) = (None, Vec::new());
    // The lines stay bytes, since the program must get its arguments as they are written.
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    for (number, line) in (1..).zip(text.split(|byte| *byte == b'\n')) {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if line.contains(&0) {
            let error = Error::input("the line holds a NUL byte").at(path, number);
            return Err(error.help("save the file as UTF-8 or Latin-1, not UTF-16"));
        }
        let (name, universe) = (format!("t{number}"), String::from_utf8_lossy(line).trim().to_owned());
        match test(line, folder) {
            Ok(None) => {}
            Ok(Some((test, has_wildcard))) => {
                with_wildcards.extend(has_wildcard.then(|| name.clone()));
                let test = Test { name, universe, line: manifest_line, ..test };
                pool.push(test, &[]).map_err(|error| error.at(path, number))?;
            }
            Err(error) => {
                let reason = format!("its line of the universe cannot be run: {}", error.message());
                pool.set_aside.push(Aside::test(&name, &universe, Cause::Unreadable, reason));
                first_error.get_or_insert(error.at(path, number));
            }
        }
    }
    if pool.tests.len() == before {
        let is_empty = || Error::input("the universe has no test").in_file(path).help("write one test a line");
        return Err(first_error.unwrap_or_else(is_empty));
    }
    if !with_wildcards.is_empty() {
        pool.caveats.push(format!(
            "An unquoted wildcard reaches the program as typed, where a shell in the folder of the inputs would put \
             names of files: {}. If files are meant, write their names out.",
            some_of(&with_wildcards)
        ));
    }
    Ok(())
}

/// The line's test, if it has one, and whether a shell in `folder` would replace one of its words by names of files.
fn test(line: &[u8], folder: &Path) -> Result<Option<(Test, bool)>> {
    let line = shell::parse(line)?;
    if line.args.is_empty() && line.stdin.is_none() {
        return Ok(None);
    }
    let mut test = Test::default();
    if let Some(word) = line.stdin {
        let name = String::from_utf8_lossy(&word.text);
        if name != "/dev/null" {
            test.stdin =
                read(folder, &name).map_err(|error| match folder.join(&*name).with_file_name(".").is_dir() {
                    true => error,
                    false => error.help("set `universe_dir` to the folder that the universe's paths start from"),
                })?;
        }
    }
    let mut patterns = line.args.iter().filter_map(|word| word.pattern.as_ref());
    let has_wildcard = patterns.any(|pattern| matches(folder, pattern).is_ok_and(|found| !found.is_empty()));
    for word in line.args {
        let argument = argument(word, folder, &mut test.files)?;
        test.args.push(argument);
    }
    Ok(Some((test, has_wildcard)))
}

/// The argument to pass. If it names a file, alone or after `=`, that file joins `files`.
fn argument(word: Word, folder: &Path, files: &mut Vec<(String, Vec<u8>)>) -> Result<OsString> {
    let Ok(text) = str::from_utf8(&word.text) else { return Ok(OsString::from_vec(word.text)) };
    let mut splits = [0].into_iter().chain(text.find('=').map(|at| at + 1)).map(|at| text.split_at(at));
    let Some((option, name)) = splits.find(|(_, name)| folder.join(name).is_file()) else { return Ok(text.into()) };
    // A run must stay inside its working folder, so each step out of it becomes a step into it.
    let steps: Vec<&str> = name.split('/').map(|step| if step == ".." { "__" } else { step }).collect();
    let inside = format!("{}{}", if name.starts_with('/') { "_" } else { "" }, steps.join("/"));
    let file = (normal(&inside), read(folder, name)?);
    if !files.contains(&file) {
        files.push(file);
    }
    Ok(format!("{option}{inside}").into())
}
