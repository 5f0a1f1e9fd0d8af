//! Every place where the linker or the loader looked for a library.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use suitelab_model::Result;

use crate::builder::Builder;
use crate::linker::is_shared;
use crate::scratch::no_scratch;

pub(super) fn candidates(builder: &Builder<'_>, program: &Path) -> Result<BTreeSet<PathBuf>> {
    let dir = &builder.subject.dir;
    let mut places = builder.places_linked()?;
    let members: Vec<_> = places.iter().flat_map(|place| thin_members(dir, place).unwrap_or_default()).collect();
    places.extend(members);
    // A static program has no loader, and would run.
    if places.iter().any(|place| is_shared(place) && dir.join(place).is_file()) && !builder.links_statically() {
        places.extend(places_loaded(program)?);
    }
    Ok(places)
}

/// The loader's own trace, as `ldd` asks for it. The program does not start.
fn places_loaded(program: &Path) -> Result<Vec<PathBuf>> {
    let mut command = Command::new(program);
    command.env_clear().envs([("LD_TRACE_LOADED_OBJECTS", "1"), ("LD_DEBUG", "libs")]).stdin(Stdio::null());
    let said = command.output().map_err(no_scratch)?.stderr;
    let tried = |line: &str| Some(PathBuf::from(line.split_once("trying file=")?.1));
    Ok(String::from_utf8_lossy(&said).lines().filter_map(tried).filter(|place| place.is_absolute()).collect())
}

/// The objects of a thin archive, which holds only their names. Meson makes these.
fn thin_members(dir: &Path, archive: &Path) -> Option<Vec<PathBuf>> {
    const HEADER_BYTES: usize = 60;
    let (mut file, mut magic) = (File::open(dir.join(archive)).ok()?, [0; 8]);
    file.read_exact(&mut magic).ok().filter(|()| &magic == b"!<thin>\n")?;
    // Only the table of symbols comes before `//`, the table of names.
    loop {
        let mut header = [0; HEADER_BYTES];
        file.read_exact(&mut header).ok()?;
        let size: u64 = str::from_utf8(&header[48..58]).ok()?.trim().parse().ok()?;
        let mut table = Vec::new();
        file.by_ref().take(size.next_multiple_of(2)).read_to_end(&mut table).ok()?;
        if header.starts_with(b"// ") {
            let member = |line: &str| Some(archive.parent()?.join(line.strip_suffix('/')?));
            return Some(String::from_utf8_lossy(&table).lines().filter_map(member).collect());
        }
    }
}
