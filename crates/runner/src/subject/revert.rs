//! A real fault: today's code without the commit that fixed it.

use std::path::Path;

use suitelab_model::{Error, Result};

use super::faults::CODE;
use super::paths::{has_extension, read};
use crate::git::git;
use crate::roles::{self, Role};

/// The code files that a commit has changed, each with that change undone. The tests that it brought stay.
pub(super) fn reverted(dir: &Path, commit: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let resolve = |name: String| {
        let found = git(dir, &["rev-parse", "--verify", "--end-of-options", &name]).map_err(|error| {
            let help = "name a commit of the subject's git repository that has a parent; in a shallow clone, run \
                        `git fetch --unshallow`";
            error.context(format!("cannot find the commit \"{commit}\" with its parent")).help(help)
        });
        found.map(|found| String::from_utf8_lossy(&found).trim().to_owned())
    };
    let fix = resolve(format!("{commit}^{{commit}}"))?;
    let parent = resolve(format!("{fix}^"))?;
    let listed =
        git(dir, &["diff", "--name-only", "--no-renames", "--relative", "--diff-filter=M", "-z", &parent, &fix])?;
    let listed = String::from_utf8_lossy(&listed);
    let is_code = |file: &&str| has_extension(file.as_ref(), &CODE) && roles::by_path(file) != Role::Test;
    let undo = |file: &str| {
        let [fixed, faulty] =
            [&fix, &parent].map(|version| git(dir, &["cat-file", "blob", &format!("{version}:./{file}")]));
        let refuse = || {
            Error::input(format!("the commit \"{commit}\" cannot be reverted in {file}, which has changed there since"))
                .help("revert it by hand, and give the result as a `patch`")
        };
        let today = read(dir, file).map_err(|_| refuse())?;
        Ok((file.to_owned(), diffy::merge_bytes(&fixed?, &today, &faulty?).map_err(|_| refuse())?))
    };
    listed.split_terminator('\0').filter(is_code).map(undo).collect()
}
