//! The layout of a C program from the Software-artifact Infrastructure Repository, such as the Siemens programs.

use std::path::Path;

use suitelab_model::Result;
use toml::Spanned;

use super::manifest::Manifest;
use super::paths::matches;

const SOURCES: &str = "source.alt/source.orig";
const VERSIONS: &str = "versions.alt/versions.orig/v*";
const UNIVERSE: &str = "testplans.alt/universe";
const INPUTS: &str = "inputs";

/// Whether a folder holds a program in SIR's layout, which needs no `subject.toml`.
pub fn has_sir_layout(dir: &Path) -> bool {
    dir.join(SOURCES).is_dir() && dir.join(UNIVERSE).is_file()
}

/// Fills in from the layout what a manifest that names no sources leaves open.
pub(super) fn complete(typed: &mut Manifest, dir: &Path) -> Result<()> {
    if typed.sources.is_some() || typed.compile_commands.is_some() || !has_sir_layout(dir) {
        return Ok(());
    }
    let implied = |text: &str| Spanned::new(0..0, text.to_owned());
    let sources = matches(dir, &format!("{SOURCES}/*.c"))?;
    typed.sources = Some(Spanned::new(0..0, sources.iter().map(|source| implied(source)).collect()));
    typed.universe.get_or_insert_with(|| implied(UNIVERSE));
    if dir.join(INPUTS).is_dir() {
        typed.universe_dir.get_or_insert_with(|| implied(INPUTS));
    }
    if !matches(dir, VERSIONS)?.is_empty() {
        typed.versions.get_or_insert_with(|| implied(VERSIONS));
    }
    Ok(())
}
