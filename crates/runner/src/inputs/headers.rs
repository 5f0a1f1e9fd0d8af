//! Every place where the preprocessor may have looked for a header.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use suitelab_model::Result;

use crate::builder::Builder;

/// It also matches `__has_include`, `#embed` and the assembler's `.incbin`, whose files leave no line marker.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)(include_next|include|embed|incbin)[ \t(\\]*(["<])([^">\\\n\x00]+)\\?[">]"#).expect("valid")
});
/// `#include MACRO`
static COMPUTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)#[ \t]*include[ \t]+[A-Z_a-z]\w*[ \t]*[(/\r\n]").expect("valid"));

/// Each header's name in each folder that is searched for it, whether or not a file is there.
pub(super) fn candidates(builder: &Builder<'_>, included: &BTreeSet<PathBuf>) -> Result<BTreeSet<PathBuf>> {
    let dir = &builder.subject.dir;
    let mut folders = search_path(builder)?;
    let (mut names, mut places) = (BTreeSet::new(), BTreeSet::new());
    for file in included {
        let text = fs::read(dir.join(file)).unwrap_or_default();
        let beside = file.parent().unwrap_or(Path::new(""));
        for found in NAMED.captures_iter(&text) {
            let name = PathBuf::from(OsStr::from_bytes(&found[3]));
            if &found[2] == b"\"" {
                places.insert(if &found[1] == b"incbin" { name.clone() } else { beside.join(&name) });
            }
            names.insert(name);
        }
        if !super::is_of_the_system(file) && COMPUTED.is_match(&text) {
            folders.insert(beside.to_owned());
        }
    }
    // A name that a macro or `-include` gave shows only in the path where it was found.
    for folder in &folders {
        names.extend(included.iter().filter_map(|file| Some(file.strip_prefix(folder).ok()?.to_owned())));
    }
    places.extend(folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))));
    places.retain(|place| !dir.join(place).is_dir());
    Ok(places)
}

/// The folders that `cc -v` lists for any source, with those that do not exist yet.
fn search_path(builder: &Builder<'_>) -> Result<BTreeSet<PathBuf>> {
    let mut folders = BTreeSet::new();
    for said in builder.preprocessor_reports()? {
        let absent = said.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
        let list = said.lines().skip_while(|line| !line.ends_with("search starts here:"));
        let present = list.take_while(|line| *line != "End of search list.").filter_map(|line| line.strip_prefix(' '));
        folders.extend(absent.map(|quoted| quoted.trim_matches('"')).chain(present).map(PathBuf::from));
    }
    Ok(folders)
}
