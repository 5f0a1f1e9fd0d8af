//! The files behind a user's own techniques.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use suitelab_experiment::Study;
use suitelab_formats::decode_text;
use suitelab_runner::{find_program, fingerprint, is_of_the_system};

use super::part::Fingerprints;

/// The endings of code, which a technique reads and does not write.
const CODE: &str = "py R r sh bash pl pm rb js mjs cjs ts jl lua m awk tcl php java class jar so";
/// A larger file is no script, and is not searched for the names of others.
const SCRIPT_BYTES: u64 = 1 << 20;

/// What each `command` and its options name, and the code that this names in turn.
pub(super) fn scripts(study: &Study) -> Fingerprints {
    let folder = study.file.path().with_file_name(".");
    let mut pending = Vec::new();
    for technique in &study.techniques {
        let Some(words) = &technique.command else { continue };
        let values: Vec<String> = technique.options.values().map(ToString::to_string).collect();
        pending.extend(words.first().and_then(|program| find_program(program)));
        for word in words.iter().chain(&values) {
            let value = word.split_once('=').map(|(_, value)| value).filter(|value| !value.ends_with(".log"));
            pending.extend([word.as_str()].into_iter().chain(value).map(PathBuf::from));
            // A word may be a module, a class path or a line for a shell.
            pending.extend(code_named_in(word, &folder, Path::new("")));
            let folders = word.split(':').filter(|name| !matches!(*name, "" | "/") && folder.join(name).is_dir());
            pending.extend(folders.flat_map(|name| code_under(&folder, Path::new(name))));
        }
    }
    let (mut files, mut seen) = (Fingerprints::new(), BTreeSet::new());
    while let Some(file) = pending.pop() {
        let Ok(real) = folder.join(&file).canonicalize() else { continue };
        let is_foreign = file.is_absolute() && is_of_the_system(&real);
        if !real.is_file() || is_foreign || file.to_str().is_none() || !seen.insert(real.clone()) {
            continue;
        }
        if real.metadata().is_ok_and(|metadata| metadata.len() <= SCRIPT_BYTES)
            && let Ok(bytes) = fs::read(&real)
            && (is_code(&real) || bytes.starts_with(b"#!"))
        {
            let beside = file.parent().unwrap_or(Path::new(""));
            pending.extend(code_named_in(&decode_text(&bytes), &folder, beside));
        }
        files.insert(file, fingerprint(&real));
    }
    files
}

/// The code that a text names, by path or as a module, in the study's `folder` or `beside` the text's own file.
fn code_named_in(text: &str, folder: &Path, beside: &Path) -> Vec<PathBuf> {
    let names: BTreeSet<&str> = text.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)).collect();
    let mut found = Vec::new();
    for name in names.into_iter().filter(|name| name.contains(char::is_alphanumeric)) {
        // `$HERE/lib.sh` leaves `HERE/lib.sh`, and `import a.b` runs `a` too.
        let tail = name.split_once('/').map_or(name, |(_, tail)| tail.trim_start_matches('/'));
        let module = name.trim_start_matches(['.', '/']).split('.').next().unwrap_or(name);
        for start in BTreeSet::from([Path::new(""), beside]) {
            let modules = ["py", "pm", "rb", "js", "lua", "m", "class"].map(|ending| format!("{module}.{ending}"));
            let files = [name, tail].into_iter().chain(modules.iter().map(String::as_str)).map(|file| start.join(file));
            found.extend(files.filter(|file| is_code(&folder.join(file))));
            if !module.is_empty() && is_imported(text, module) {
                found.extend(code_under(folder, &start.join(module)));
            }
        }
    }
    found
}

/// Whether the text uses this name as Python does a package.
fn is_imported(text: &str, name: &str) -> bool {
    ["import", "from", "-m"].iter().any(|keyword| text.contains(&format!("{keyword} {name}")))
        || text.starts_with(&format!("{name}."))
}

/// The code in a folder and below it, as paths from the study's `folder`. A Python environment is left out.
fn code_under(folder: &Path, inner: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder.join(inner)).into_iter().flatten().flatten() {
        let (path, is_hidden) = (inner.join(entry.file_name()), entry.file_name().as_encoded_bytes().starts_with(b"."));
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(has_ending_of_code(&path).then_some(path));
        } else if !is_hidden && !["pyvenv.cfg", ".suitelab-files"].iter().any(|mark| entry.path().join(mark).exists()) {
            found.extend(code_under(folder, &path));
        }
    }
    found.sort();
    found
}

fn is_code(file: &Path) -> bool {
    let Ok(metadata) = file.metadata() else { return false };
    let is_program = file.extension().is_none() && metadata.permissions().mode() & 0o111 != 0;
    metadata.is_file() && (is_program || has_ending_of_code(file))
}

fn has_ending_of_code(file: &Path) -> bool {
    file.extension().is_some_and(|found| CODE.split(' ').any(|ending| found == ending))
}
