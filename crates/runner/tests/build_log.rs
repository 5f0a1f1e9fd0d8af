//! The log of a failed measurement, and build folders that are kept.

#[allow(dead_code)]
mod fixture;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fixture::{measure_one, subject};
use suitelab_model::{ErrorKind, Silent};
use suitelab_runner::{Options, measure};
use tempfile::TempDir;

const MANIFEST: &str = "name = 'a/b'\nsources = ['it is.c']\ndefines = ['WORDS=\"$HOME; x\"']\ntests = [{}]";
const SOUND: &str = "int puts(const char *);\nint main(int n, char **v) { if (n < 2) puts(WORDS); }";
const UNLINKED: &str = "void nowhere(void);\nint main(void) { nowhere(); }";

fn program(source: &str) -> TempDir {
    subject(MANIFEST, &[("it is.c", source)])
}

fn logging_to(log: &Path) -> Options {
    let mut options = Options::default();
    options.log = Some(log.to_owned());
    options
}

/// The subject's own folder among the kept ones.
fn kept_folder(keep: &Path) -> PathBuf {
    let mut folders = fs::read_dir(keep).unwrap().map(|entry| entry.unwrap().path());
    folders.find(|folder| folder.file_name().unwrap().to_string_lossy().starts_with("a_b-")).unwrap()
}

#[test]
fn the_log_is_that_of_the_first_subject_that_fails_and_goes_with_the_next_run() {
    let (out, programs) = (TempDir::new().unwrap(), [SOUND, UNLINKED, "int main(void) { misspelt; }"].map(program));
    let path = out.path().join("results/out.log");
    let dirs = programs.each_ref().map(|dir| dir.path().to_owned());
    let error = measure(&dirs, &logging_to(&path), &Silent).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert!(error.to_string().contains(&format!("\n  log: {} has", path.display())), "{error}");
    let log = fs::read_to_string(&path).unwrap();
    assert!(log.contains("# exit status: 1\n") && log.contains("nowhere") && !log.contains("misspelt"), "{log}");

    measure_one(&programs[0], &logging_to(&path)).unwrap();
    assert!(!path.exists());
}

#[test]
fn a_users_file_of_the_logs_name_stays() {
    let out = TempDir::new().unwrap();
    let [own, link, free, target] = ["out.log", "out.log.1", "out.log.2", "target"].map(|name| out.path().join(name));
    fs::write(&own, "my notes").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let error = measure_one(&program(UNLINKED), &logging_to(&own)).unwrap_err();
    assert!(error.to_string().contains("out.log.2 has") && free.exists(), "{error}");

    measure_one(&program(SOUND), &logging_to(&own)).unwrap();
    assert_eq!(fs::read_to_string(own).unwrap(), "my notes");
    assert!(link.is_symlink() && !target.exists() && !free.exists());
}

#[test]
fn a_log_that_cannot_be_written_does_not_hide_the_error() {
    let dir = program(UNLINKED);
    let error = measure_one(&dir, &logging_to(&dir.path().join("it is.c/out.log"))).unwrap_err().to_string();
    assert!(error.contains("does not link") && error.contains("log: cannot write"), "{error}");
}

#[test]
fn the_logged_commands_build_a_kept_folder_again_though_the_cache_has_the_subject() {
    let (dir, out, mut options) = (program(SOUND), TempDir::new().unwrap(), Options::default());
    options.cache = Some(out.path().join("cache"));
    let cached = measure_one(&dir, &options).unwrap();
    options.keep = Some(out.path().join("kept here"));
    assert_eq!(measure_one(&dir, &options).unwrap(), cached);
    assert_eq!(
        fs::read_dir(out.path().join("cache")).unwrap().flatten().filter(|it| it.file_name() != "cells").count(),
        1
    );

    let folder = kept_folder(&out.path().join("kept here"));
    let log = fs::read_to_string(folder.join("build.log")).unwrap();
    let plain = log.lines().find_map(|line| line.strip_prefix("# The plain build is ")).unwrap();
    let built = fs::read(plain).unwrap();
    for file in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        if file.extension().is_none_or(|extension| extension == "o") {
            fs::remove_file(file).unwrap();
        }
    }
    Command::new("bash").arg(folder.join("build.log")).output().unwrap();
    assert!(fs::read(plain).unwrap() == built);
}

#[test]
fn the_command_that_failed_fails_again_in_a_kept_folder() {
    let (dir, out) = (program("int main(void) { misspelt; }"), TempDir::new().unwrap());
    let mut options = logging_to(&out.path().join("out.log"));
    options.keep = Some(out.path().join("kept"));
    measure_one(&dir, &options).unwrap_err();
    let log = fs::read_to_string(out.path().join("out.log")).unwrap();
    let last = log.lines().rfind(|line| line.starts_with("(cd ")).unwrap();
    let again = Command::new("bash").args(["-c", last]).output().unwrap();
    assert!(String::from_utf8_lossy(&again.stderr).contains("misspelt"), "{again:?}");
    assert!(fs::read_to_string(kept_folder(&out.path().join("kept")).join("build.log")).unwrap().contains(last));
}
