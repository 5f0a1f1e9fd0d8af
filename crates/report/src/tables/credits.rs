//! Whose programs the subjects are.

use suitelab_model::Result;
use suitelab_render::Cell;

use super::{headed, row};
use crate::piece::Piece;
use crate::scope::Scope;
use crate::words::capitalized;

kinds! {
    /// Each subject's package, version, licence and credit, from the notes of its dataset.
    Kind::table("credits", Once(draw)).takes(&[Key::Subjects]);
}

const TITLE: &str = "Credits";
const NOTES: [&str; 4] = ["package", "version", "licence", "credit"];

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    let is_noted = |key: &&str| scope.subjects.iter().any(|subject| subject.dataset.provenance.contains_key(*key));
    let keys: Vec<&str> = NOTES.into_iter().filter(is_noted).collect();
    if keys.is_empty() {
        return Ok(vec![Piece::withheld(TITLE, "no dataset notes a package, a version, a licence or a credit")]);
    }
    let mut table = headed(&["Subject"], keys.iter().map(|key| capitalized(key)));
    for subject in &scope.subjects {
        table.row(row(&[&subject.name], keys.iter().map(|key| Cell::from(subject.dataset.provenance.get(*key)))));
    }
    Ok(vec![Piece::table(TITLE, "Where each measured program comes from, and who wrote it.", table)])
}
