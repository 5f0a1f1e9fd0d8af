//! One name for each file in the line markers of a project's units, however a command has spelled it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use suitelab_analysis::{Marker, normal_path};

use super::site::Site;
use super::tree;
use crate::fingerprint;

/// The project's files, as the user has them.
pub(super) struct Naming {
    /// The files of the copy that the build has made or changed.
    pub(super) generated: BTreeSet<String>,
    /// The user's file behind each that the build has merely copied.
    pub(super) copies: BTreeMap<String, String>,
}

impl Naming {
    /// Finds out which of some files of the built copy are the user's.
    pub(super) fn new(site: &Site, files: BTreeSet<&String>) -> Self {
        let content = |top: &Path, file: &str| fingerprint(&top.join(file));
        let is_new = |file: &&String| {
            let own = content(&site.original, file);
            // A source that the user's own, earlier build has left is no more the user's than a new one.
            !file.starts_with('/')
                && (own.is_none() || own != content(&site.built, file) || tree::was_left(&site.original, file))
        };
        let mut generated: BTreeSet<String> = files.into_iter().filter(is_new).cloned().collect();
        let names: BTreeSet<_> = generated.iter().filter_map(|file| Path::new(file).file_name()).collect();
        let mut own = HashMap::new();
        for file in tree::sources(&site.original)
            .iter()
            .filter(|file| file.file_name().is_some_and(|name| names.contains(name)))
        {
            let inside = file.strip_prefix(&site.original).unwrap_or(file).to_string_lossy().into_owned();
            own.entry((file.file_name().map(ToOwned::to_owned), fingerprint(file))).or_insert(inside);
        }
        let source = |file: &String| {
            let key = (Path::new(file).file_name().map(ToOwned::to_owned), content(&site.built, file));
            Some((file.clone(), own.get(&key)?.clone()))
        };
        let copies: BTreeMap<String, String> = generated.iter().filter_map(source).collect();
        generated.retain(|file| !copies.contains_key(file));
        Self { generated, copies }
    }

    /// The text with each copy named after its source.
    pub(super) fn undo_copies(&self, text: String) -> String {
        if self.copies.is_empty() {
            return text;
        }
        rewrite(&text, |marker| marker.file = self.copies.get(&marker.file).unwrap_or(&marker.file).clone())
    }
}

/// The output of a preprocessor that ran in a folder, with the project's files named from its top. Also returns its
/// files that are no system headers. None of the project's is one, even if the build calls it so.
pub(super) fn from_the_top(text: &str, folder: &Path, site: &Site) -> (String, BTreeSet<String>) {
    let (mut names, mut own, mut adopted) = (HashMap::new(), BTreeSet::new(), BTreeSet::new());
    let name = |spelled: &str| {
        let real = site.real(&folder.join(spelled));
        let linked = real.canonicalize().unwrap_or_else(|_| real.clone());
        let inside = [&linked, &real]
            .into_iter()
            .flat_map(|path| [&site.built, &site.original].map(|top| path.strip_prefix(top)));
        inside.flatten().next().map_or_else(|| normal_path(&real), Path::to_owned).to_string_lossy().into_owned()
    };
    let text = rewrite(text, |marker| {
        if marker.file.starts_with('<') || marker.file.ends_with('/') {
            return;
        }
        marker.file = names.entry(marker.file.clone()).or_insert_with_key(|spelled| name(spelled)).clone();
        if marker.enters && marker.system && !marker.file.starts_with('/') {
            adopted.insert(marker.file.clone());
        }
        marker.system &= !adopted.contains(&marker.file);
        own.extend((!marker.system).then(|| marker.file.clone()));
    });
    (text, own)
}

fn rewrite(text: &str, mut change: impl FnMut(&mut Marker)) -> String {
    let mut rewritten = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match Marker::parse(line) {
            Some(mut marker) => {
                change(&mut marker);
                rewritten += &format!("{marker}\n");
            }
            None => rewritten += line,
        }
    }
    rewritten
}
