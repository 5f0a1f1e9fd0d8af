//! Copying, listing and removing a project's files.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use suitelab_model::{Error, Result};

use super::site::OWN;
use crate::subject::{WRITTEN_BY_SUITELAB, has_extension};
use crate::{default_cache, failure_log, fingerprint};

/// Whether a path holds what an earlier build or suitelab has made. CMake and Meson would not build there anew.
fn is_left_over(path: &Path) -> bool {
    let has = |name: &str| path.join(name).exists();
    ["CMakeCache.txt", OWN].iter().any(|name| path.ends_with(name))
        || (path.is_dir()
            && ((has("CMakeCache.txt") && !has("CMakeLists.txt"))
                || (path.ends_with("CMakeFiles") && path.with_file_name("cmake_install.cmake").exists())
                || holds_shards_parts(path)
                || ["meson-private", WRITTEN_BY_SUITELAB].into_iter().any(has)
                || default_cache().is_some_and(|cache| cache.canonicalize().is_ok_and(|cache| cache == path))))
}

/// Whether a folder is the one that the shards of a study write to. They may be doing so now.
fn holds_shards_parts(folder: &Path) -> bool {
    let is_theirs = |name: &str| name == "logs" || name.starts_with('.') || name.ends_with(".json.gz");
    let names = || fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    has_extension(folder, &["parts"]) && names().all(|name| is_theirs(&name.to_string_lossy()))
}

/// Copies the user's folder. Its objects and programs become older than any source, so that `make` builds them again.
pub(super) fn copy_sources(from: &Path, to: &Path) -> Result<()> {
    let copied = || -> io::Result<()> {
        copy(from, to, &|path| !is_left_over(path))?;
        for path in files(to, &|_| true).into_iter().filter(|path| !path.is_symlink()) {
            if has_extension(&path, &["o", "obj", "lo"]) || is_binary(&path) {
                File::open(path)?.set_modified(SystemTime::UNIX_EPOCH)?;
            }
        }
        // A project may come from a store that is read-only.
        allow_changes(to, true)
    };
    copied().map_err(|error| {
        let help = "make every file of the project readable, and set TMPDIR to a folder with room for its build";
        Error::system(format!("cannot copy the project: {error}")).in_file(from).help(help)
    })
}

/// A file's first bytes.
pub(super) fn head(file: &Path, bytes: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = file.is_file().then(|| File::open(file).and_then(|file| file.take(bytes).read_to_end(&mut head)));
    head
}

/// Whether a file is an object, an archive, a library or a program.
pub(super) fn is_binary(file: &Path) -> bool {
    let head = head(file, 8);
    [&b"\x7fELF"[..], b"!<arch>\n", b"!<thin>\n"].iter().any(|start| head.starts_with(start))
}

/// Copies a file, a link, or a folder with the `wanted` paths in it. Times and permissions stay.
pub(super) fn copy(from: &Path, to: &Path, wanted: &dyn Fn(&Path) -> bool) -> io::Result<()> {
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", from.display()));
    let metadata = from.symlink_metadata().map_err(named)?;
    if metadata.is_symlink() {
        return symlink(fs::read_link(from)?, to);
    } else if metadata.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from).map_err(named)? {
            let entry = entry?;
            if wanted(&entry.path()) {
                copy(&entry.path(), &to.join(entry.file_name()), wanted)?;
            }
        }
        fs::set_permissions(to, metadata.permissions())?;
    } else if metadata.is_file() {
        fs::copy(from, to).map_err(named)?;
    } else {
        return Ok(());
    }
    File::open(to)?.set_modified(metadata.modified()?)
}

/// Removes whatever is at a path, also if a test has taken the permissions away.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => allow_changes(path, false).and_then(|()| fs::remove_dir_all(path)),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Lets the owner change the folders from here down. With `only_if_closed`, nothing changes unless the top needs it.
fn allow_changes(folder: &Path, only_if_closed: bool) -> io::Result<()> {
    let mode = folder.metadata()?.permissions().mode();
    if only_if_closed && mode & 0o200 != 0 {
        return Ok(());
    }
    fs::set_permissions(folder, Permissions::from_mode(mode | 0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            allow_changes(&entry.path(), false)?;
        }
    }
    Ok(())
}

/// Whether a path is a project's own, and neither its history nor suitelab's.
pub(super) fn is_content(path: &Path) -> bool {
    !path.ends_with(".git") && !path.ends_with(OWN)
}

/// The files and links below a folder, in order, as far as they and their folders are `wanted`.
pub(super) fn files(folder: &Path, wanted: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).into_iter().flatten().flatten().map(|at| at.path()).collect();
    entries.retain(|path| wanted(path));
    entries.sort();
    let below = |path: PathBuf| if path.is_dir() && !path.is_symlink() { files(&path, wanted) } else { vec![path] };
    entries.into_iter().flat_map(below).collect()
}

/// The user's own files in a project.
pub(super) fn sources(folder: &Path) -> Vec<PathBuf> {
    files(folder, &|path| is_content(path) && !is_left_over(path))
}

/// Whether a file of the user's lies in a folder that is not copied.
pub(super) fn was_left(top: &Path, file: &str) -> bool {
    top.join(file).ancestors().take_while(|path| *path != top).any(is_left_over)
}

/// A digest of the files that would be copied, without the logs that a measurement may leave among them. A `.log` at
/// the top is taken for its redirected output; one further down may be a test's input.
pub(crate) fn digest(folder: &Path) -> String {
    let is_log =
        |path: &Path| (has_extension(path, &["log"]) && path.parent() == Some(folder)) || failure_log::is_ours(path);
    let mut hasher = blake3::Hasher::new();
    for file in sources(folder).into_iter().filter(|file| !is_log(file)) {
        let content = file.is_file().then(|| fingerprint(&file));
        hasher.update(format!("{:?} {content:?}", file.strip_prefix(folder)).as_bytes());
    }
    hasher.finalize().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_measurement_writes_leaves_the_digest_as_it_is() {
        let changes_digest = |file: &str| {
            let dir = tempfile::tempdir().unwrap();
            let (before, file) = (digest(dir.path()), dir.path().join(file));
            fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, "text")).unwrap();
            digest(dir.path()) != before
        };
        let written = ["run.log", "out.parts/shard-1-of-2.json.gz", "out.parts/logs/merge.json"];
        assert_eq!(written.map(changes_digest), [false; 3]);
        assert_eq!(["tests/server.log", "mime.parts/first.txt"].map(changes_digest), [true; 2]);
    }
}
