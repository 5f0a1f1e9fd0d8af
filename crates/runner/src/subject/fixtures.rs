//! The files that a run finds in its folder. Tests share them, so each is held once.

use std::collections::{BTreeMap, HashMap};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use suitelab_model::{Error, Result};

use super::paths::{inside, is_pattern, matches, normal, read};
use super::pool::check_bytes;

/// A folder with this file is a dataset or a result, which would change with each measurement.
pub(crate) const WRITTEN_BY_SUITELAB: &str = ".suitelab-files";

/// What a test's file holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Content {
    pub(crate) digest: blake3::Hash,
    /// Its type and permissions, as `stat` gives them.
    pub(crate) mode: u32,
    pub(crate) bytes: Arc<[u8]>,
}

impl Content {
    pub(crate) fn folder() -> Self {
        Self { mode: libc::S_IFDIR | 0o755, ..Vec::new().into() }
    }

    fn link(target: PathBuf) -> Self {
        Self { mode: libc::S_IFLNK | 0o777, ..target.into_os_string().into_encoded_bytes().into() }
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.mode & libc::S_IFMT == libc::S_IFDIR
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self { digest: blake3::hash(&bytes), mode: libc::S_IFREG | 0o644, bytes: bytes.into() }
    }
}

impl std::ops::Deref for Content {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Caches are keyed by this text, which would be long with the bytes in it.
impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:o} {}", self.mode, self.digest)
    }
}

/// Copies of the subject's files and folders, by their paths in it.
#[derive(Clone, Default)]
pub struct Fixtures {
    digest: Option<blake3::Hash>,
    pub(crate) files: Arc<BTreeMap<String, Content>>,
}

impl Fixtures {
    /// Whether a file of this name would stand in the place of one of their folders, or inside one of their files.
    pub(super) fn clash_with(&self, name: &str) -> bool {
        let folder = format!("{name}/");
        let is_folder = |path: &str| self.files.get(path).map(Content::is_folder);
        is_folder(name) == Some(true)
            || self.files.range(folder.clone()..).next().is_some_and(|(path, _)| path.starts_with(&folder))
            || name.match_indices('/').any(|(at, _)| is_folder(&name[..at]) == Some(false))
    }
}

impl PartialEq for Fixtures {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Fixtures {}

impl fmt::Debug for Fixtures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.digest.fmt(f)
    }
}

/// Reads the fixtures of one subject.
pub(super) struct Reader {
    dir: PathBuf,
    contents: HashMap<String, Content>,
    sets: HashMap<Vec<String>, Fixtures>,
    /// The size of all that it has read.
    pub(super) bytes: usize,
}

impl Reader {
    pub(super) fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), contents: HashMap::new(), sets: HashMap::new(), bytes: 0 }
    }

    /// Each name is a file, a folder or a pattern.
    pub(super) fn read(&mut self, names: Vec<String>) -> Result<Fixtures> {
        if let Some(known) = self.sets.get(&names) {
            return Ok(known.clone());
        }
        let mut files = BTreeMap::new();
        for name in &names {
            let paths = match is_pattern(name) && !self.dir.join(name).exists() {
                true => matches(&self.dir, name)?,
                false => vec![normal(name)],
            };
            if paths.is_empty() {
                let error = Error::input(format!("nothing matches \"{name}\""));
                return Err(error.help(format!("patterns start from {}", self.dir.display())));
            }
            for path in paths {
                self.add(if path.is_empty() { path } else { inside(&path)? }, &mut Vec::new(), &mut files)?;
            }
        }
        // Where a name leads through a link, that link is copied as a folder.
        let is_entered = |name: &str| {
            files.range(format!("{name}/")..).next().is_some_and(|(next, _)| Path::new(next).starts_with(name))
        };
        let entered: Vec<String> = files.keys().filter(|name| is_entered(name)).cloned().collect();
        files.extend(entered.into_iter().map(|name| (name, Content::folder())));
        let digest = (!files.is_empty()).then(|| blake3::hash(format!("{files:?}").as_bytes()));
        Ok(self.sets.entry(names).or_insert(Fixtures { digest, files: Arc::new(files) }).clone())
    }

    /// `above` holds the real paths of the folders on the way here, so that a circle of links ends.
    fn add(&mut self, path: String, above: &mut Vec<PathBuf>, files: &mut BTreeMap<String, Content>) -> Result<()> {
        let whole = self.dir.join(&path);
        let unreadable = |error| Error::input(format!("cannot read \"{path}\": {error}")).help("check its permissions");
        if !whole.is_dir() {
            if !self.contents.contains_key(&path) {
                let mut content = Content::from(read(&self.dir, &path)?);
                // Only the owner's rights are kept, as the others' depend on the umask of a checkout.
                let mode = fs::metadata(&whole).map_err(unreadable)?.permissions().mode();
                content.mode = libc::S_IFREG | 0o444 | (mode & 0o200) | if mode & 0o100 != 0 { 0o111 } else { 0 };
                self.bytes += content.len();
                check_bytes(self.bytes)?;
                self.contents.insert(path.clone(), content);
            }
            files.insert(path.clone(), self.contents[&path].clone());
            return Ok(());
        }
        let real = whole.canonicalize().map_err(unreadable)?;
        if above.contains(&real) {
            return Ok(());
        }
        above.push(real);
        for entry in fs::read_dir(&whole).map_err(unreadable)? {
            let name = entry.map_err(unreadable)?.file_name();
            let child = whole.join(&name);
            let inner = Path::new(&path).join(&name).to_string_lossy().into_owned();
            // The copy of this folder holds what such a link leads to.
            let stays_inside = |target: &PathBuf| target.components().all(|step| matches!(step, Component::Normal(_)));
            if let Some(target) = fs::read_link(&child).ok().filter(stays_inside) {
                files.insert(inner, Content::link(target));
                continue;
            }
            let is_wanted_folder = child.is_dir() && name != ".git" && !child.join(WRITTEN_BY_SUITELAB).exists();
            if child.is_file() || is_wanted_folder {
                self.add(inner, above, files)?;
            }
        }
        above.pop();
        files.extend((!path.is_empty()).then(|| (path, Content::folder())));
        Ok(())
    }
}
