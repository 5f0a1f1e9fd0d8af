//! What a run sees of the real /tmp, which its private one hides: the subject, and what its tests name or
//! look for.

use std::collections::BTreeSet;
use std::path::Path;

use crate::server::Job;
use crate::{Subject, Test};

pub(crate) const TMP: &str = "/tmp";
/// The working folder's name in the private /tmp. runtime/scratch.c has the same.
pub(crate) const WORK: &str = "suitelab-run";
/// Programs keep temporary files and shared memory there too.
const OTHER_NAMES: [&str; 2] = ["/var/tmp", "/dev/shm"];

/// The folders in /tmp that a run can read but not change.
pub(crate) fn shown_folders(subject: &Subject, jobs: &[Job<'_>]) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = paths(subject, jobs).flat_map(|text| entries(&text, TMP)).collect();
    names.retain(|name| Path::new(TMP).join(name).is_dir());
    names
}

/// The files directly in /tmp that a test names. It gets copies, as one may be where an earlier run left its result.
pub(crate) fn named_files(test: &Test) -> BTreeSet<String> {
    words(test).flat_map(|text| entries(&text, TMP)).filter(|name| Path::new(TMP).join(name).is_file()).collect()
}

/// The other folders that the private /tmp stands in for, unless they hold something that a run needs.
pub(crate) fn other_names(subject: &Subject, jobs: &[Job<'_>]) -> impl Iterator<Item = &'static str> {
    OTHER_NAMES.into_iter().filter(|folder| {
        let mut named = paths(subject, jobs).flat_map(|text| entries(&text, folder));
        Path::new(folder).is_dir() && !named.any(|name| Path::new(folder).join(name).exists())
    })
}

fn paths(subject: &Subject, jobs: &[Job<'_>]) -> impl Iterator<Item = String> {
    let build = subject.flags.iter().chain(&subject.libs).chain(subject.source_flags.values().flatten()).cloned();
    jobs.iter().flat_map(|job| words(job.test)).chain(build).chain([subject.dir.to_string_lossy().into_owned()])
}

fn words(test: &Test) -> impl Iterator<Item = String> {
    let args = test.args.iter().map(|arg| arg.to_string_lossy().into_owned());
    args.chain(test.conditions.env.values().chain(&test.sought).cloned())
}

/// The entries of `folder` that paths in a text lead through, as in `-o/tmp/out` and `/tmp/a:/tmp/b`.
pub(crate) fn entries(text: &str, folder: &str) -> Vec<String> {
    let paths = text.match_indices(folder).filter_map(|(at, _)| text[at + folder.len()..].strip_prefix('/'));
    let names = paths.filter_map(|path| path.split(['/', ':', ',', '"']).next());
    names.filter(|name| !["", ".", "..", WORK].contains(name)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entry_may_begin_as_its_folder_does() {
        assert_eq!(super::entries("-o/tmp/tmp.a1/x:/tmp/b:/tmpfs/c", super::TMP), ["tmp.a1", "b"]);
    }
}
