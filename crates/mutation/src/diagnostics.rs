//! Finds the schemata's tags in what gcc and clang print.

use suitelab_analysis::files_of_errors;

/// A line marker's file name, which makes the compiler say whose text it rejects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tag {
    /// A mutant's own code, and the code that joins it to its site.
    Arm(usize),
    /// The code around the original, at the site of this first mutant.
    Site(usize),
}

impl Tag {
    pub(crate) fn marker(self) -> String {
        let (kind, index) = match self {
            Self::Arm(index) => ("arm", index),
            Self::Site(index) => ("site", index),
        };
        format!("\n# 1 \"__sl_{kind}_{index}\"\n")
    }

    fn of(file: &str) -> Option<Self> {
        let (kind, index) = file.strip_prefix("__sl_")?.split_once('_')?;
        let index = index.parse().ok()?;
        match kind {
            "arm" => Some(Self::Arm(index)),
            "site" => Some(Self::Site(index)),
            _ => None,
        }
    }
}

/// For each error, the tags of its place and of the places that instantiated the template it is in.
pub(crate) fn errors(stderr: &str) -> Vec<Vec<Tag>> {
    files_of_errors(stderr).into_iter().map(|files| files.into_iter().filter_map(Tag::of).collect()).collect()
}

/// The first mutant of each site that the compiler met while it evaluated a constant. It quotes the call that failed.
pub(crate) fn evaluated_sites(stderr: &str) -> impl Iterator<Item = usize> {
    stderr.split("'__sl_at(").skip(1).filter_map(|call| call.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}
