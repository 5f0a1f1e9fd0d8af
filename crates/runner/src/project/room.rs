//! A copy of the built project in which one test runs at a time, and which is put back after each.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cell_file::{CellFile, OPEN_FILES};
use super::keeper::Keeper;
use super::layer::Layer;
use super::notices::{CHANGES, Notices};
use super::site::{OWN, Site};
use super::tree;

/// So much of the end of a test's output is read.
const OUTPUT_BYTES: u64 = 16 << 20;

pub(super) struct Room {
    pub(super) keeper: Keeper,
    pub(super) cell: CellFile,
    /// Where this process finds the copy.
    pub(super) top: PathBuf,
    /// The list of the layer that is in place.
    pub(super) list: PathBuf,
    /// What tests know as their temporary folder, and where it really is.
    pub(super) seen_tmp: String,
    tmp: PathBuf,
    /// The folders of the real /tmp that are shown in it.
    shown: BTreeSet<String>,
    pristine: PathBuf,
    layer: Layer,
    output: File,
    notices: Notices,
    /// What has changed since the copy was last put back.
    changed: BTreeSet<PathBuf>,
}

impl Room {
    /// Without mounts, the project runs only where it was built, so that is the one room.
    pub(super) fn new(site: &Site, pristine: &Path, shown: &BTreeSet<String>) -> io::Result<Self> {
        let folder = site.fresh_path("room");
        let (top, tmp) = (if site.is_mounted() { folder.join("top") } else { site.built.clone() }, folder.join("tmp"));
        fs::create_dir_all(&tmp)?;
        if site.is_mounted() {
            tree::copy(pristine, &top, &|_| true)?;
        }
        let [cell, output] = ["cell", "output"].map(|name| top.join(OWN).join(name));
        [&cell, &output].into_iter().try_for_each(|file| tree::remove(file))?;
        let (cell, output) =
            (CellFile::create(&cell)?, File::options().read(true).write(true).create_new(true).open(output)?);
        let mut command = Command::new(&site.support.keeper);
        command.arg("keep").args([&top, site.mount_point(), &tmp]).args(shown);
        let (keeper, mut notices) = (Keeper::start(command)?, Notices::new()?);
        notices.watch_below(&top)?;
        notices.watch(&tmp, CHANGES)?;
        let seen_tmp = if site.is_mounted() { "/tmp".into() } else { tmp.to_string_lossy().into_owned() };
        let (shown, pristine, (list, layer, changed)) = (shown.clone(), pristine.to_owned(), Default::default());
        Ok(Self { keeper, cell, top, list, seen_tmp, tmp, shown, pristine, layer, output, notices, changed })
    }

    /// Puts a layer's files in the place of the last one's.
    pub(super) fn install(&mut self, list: &Path, layer: Layer) -> io::Result<()> {
        let (old, new) = (&self.layer.files, &layer.files);
        let differing = old.keys().chain(new.keys()).filter(|file| old.get(*file) != new.get(*file));
        self.changed.extend(differing.map(|file| self.top.join(file)));
        (self.list, self.layer) = (list.to_owned(), layer);
        self.put_back()
    }

    pub(super) fn is_unchanged(&mut self) -> io::Result<bool> {
        self.changed.append(&mut self.notices.take()?);
        Ok(self.changed.is_empty())
    }

    /// Undoes what a test has done to the files.
    pub(super) fn put_back(&mut self) -> io::Result<()> {
        if self.is_unchanged()? {
            return Ok(());
        }
        let mut changed = std::mem::take(&mut self.changed);
        // These two are mounted, and so stay themselves.
        for (folder, model) in [(&self.top, &self.pristine), (&self.tmp, &self.tmp.with_file_name(""))] {
            if changed.remove(folder) {
                fs::set_permissions(folder, model.metadata()?.permissions())?;
                let names = [folder, &self.pristine].into_iter().flat_map(fs::read_dir).flatten().flatten();
                changed.extend(names.map(|entry| folder.join(entry.file_name())).filter(|at| tree::is_content(at)));
            }
        }
        let mut last: Option<&PathBuf> = None;
        for path in &changed {
            if !last.is_some_and(|above| path.starts_with(above)) {
                self.restore(path)?;
                last = Some(path);
            }
        }
        self.notices.take().map(drop)
    }

    fn restore(&mut self, path: &Path) -> io::Result<()> {
        let Ok(inside) = path.strip_prefix(&self.top) else {
            return if self.shown.iter().any(|name| path.ends_with(name)) { Ok(()) } else { tree::remove(path) };
        };
        if inside == Path::new(OWN) {
            return Ok(());
        }
        tree::remove(path)?;
        let source = self.pristine.join(inside);
        if source.symlink_metadata().is_ok() {
            tree::copy(&source, path, &|_| true)?;
        }
        for (file, source) in self.layer.files.iter().filter(|(file, _)| Path::new(file).starts_with(inside)) {
            tree::remove(&self.top.join(file))?;
            tree::copy(source, &self.top.join(file), &|_| true)?;
        }
        self.notices.watch_below(path)
    }

    pub(super) fn output_bytes(&self) -> io::Result<u64> {
        Ok(self.output.metadata()?.len())
    }

    /// What the test has printed, on both streams.
    pub(super) fn output(&self) -> io::Result<Vec<u8>> {
        let bytes = self.output_bytes()?;
        let mut output = vec![0; bytes.min(OUTPUT_BYTES) as usize];
        self.output.read_exact_at(&mut output, bytes.saturating_sub(OUTPUT_BYTES)).map(|()| output)
    }

    pub(super) fn cut_output(&self, bytes: u64) -> io::Result<()> {
        self.output.set_len(bytes)
    }

    /// How many files a process has open for reading, unless a copy of it would share anything else with it that either
    /// can change, beside the output and the cell.
    pub(super) fn files_in_reading(&self, process: u64) -> io::Result<Option<usize>> {
        let about = PathBuf::from(format!("/proc/{process}"));
        let own = self.output.metadata()?.ino();
        let is_output = |fd: u32| about.join(format!("fd/{fd}")).metadata().is_ok_and(|file| file.ino() == own);
        let is_shared = |line: &str| line.contains("w-s ") && !line.ends_with(&format!("{OWN}/cell"));
        let Ok(open) = fs::read_dir(about.join("fd")) else { return Ok(None) };
        let open = open.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let has_no_input = fs::read_link(about.join("fd/0")).is_ok_and(|input| input == Path::new("/dev/null"));
        let files: Vec<u32> = open.filter(|&fd| fd > 2 || (fd == 0 && !has_no_input)).collect();
        let is_private = files.iter().all(|&fd| fd < OPEN_FILES && is_only_read(&about, fd))
            && [1, 2].into_iter().all(is_output)
            && fs::read(about.join("timers")).unwrap_or_default().is_empty()
            && fs::read(about.join("maps")).is_ok_and(|maps| !String::from_utf8_lossy(&maps).lines().any(is_shared));
        Ok(is_private.then_some(files.len()))
    }
}

/// Whether a process has an ordinary file open under this number, for reading and without a lock.
fn is_only_read(about: &Path, fd: u32) -> bool {
    let (link, state) = (about.join(format!("fd/{fd}")), fs::read_to_string(about.join(format!("fdinfo/{fd}"))));
    let state = state.unwrap_or_default();
    let flags = state.lines().find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
    flags.is_some_and(|flags| flags & libc::O_ACCMODE == libc::O_RDONLY)
        && !state.contains("lock:")
        && link.metadata().is_ok_and(|file| file.is_file())
        && fs::read_link(link).is_ok_and(|path| !path.starts_with("/proc") && !path.starts_with("/sys"))
}
