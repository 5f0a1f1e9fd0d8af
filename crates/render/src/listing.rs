//! A source file with notes beside its lines, as a page of its own.

use minijinja::{Value, context};
use suitelab_model::Result;

use crate::html::fill;

/// An annotated source file. [`Cell::listing`](crate::Cell::listing) puts it on a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub(crate) title: String,
    lead: Vec<String>,
    lines: Vec<ListingLine>,
}

/// A line of a [`Listing`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListingLine {
    /// The code.
    pub text: String,
    /// How many tests run it; nothing if it is not counted.
    pub tests: Option<usize>,
    /// How many of its mutants are killed.
    pub killed: usize,
    /// How many mutants it has.
    pub mutants: usize,
    /// What stands under it.
    pub notes: Vec<Note>,
}

/// A remark under a line, which opens to its details if it has any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    kind: NoteKind,
    summary: String,
    details: Vec<String>,
}

/// What a [`Note`] reports. Each kind has its own sign and colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// Branches that no test takes.
    Branches,
    /// Mutants that tests reach and do not kill.
    Survived,
    /// Mutants that no test reaches.
    NotReached,
    /// Code that was not measured.
    Skipped,
}

impl NoteKind {
    /// In the order of the index.
    const ALL: [Self; 4] = [Self::Survived, Self::NotReached, Self::Branches, Self::Skipped];

    /// Its class in the style sheet, its sign and its heading in the index.
    fn look(self) -> [&'static str; 3] {
        match self {
            Self::Survived => ["alive", "◆", "Surviving mutants"],
            Self::NotReached => ["unreached", "○", "Mutants not reached"],
            Self::Branches => ["partly", "◐", "Partly covered branches"],
            Self::Skipped => ["skipped", "■", "Code not measured"],
        }
    }
}

impl Note {
    /// Each of the details is set as code, and may have several lines.
    pub fn new(kind: NoteKind, summary: impl Into<String>, details: Vec<String>) -> Self {
        Self { kind, summary: summary.into(), details }
    }

    fn value(&self) -> Value {
        let [class, sign, _] = self.kind.look();
        context! { class, sign, summary => self.summary, details => self.details }
    }
}

impl Listing {
    /// `lead` holds the paragraphs above the lines, which are numbered from 1.
    pub fn new(title: impl Into<String>, lead: Vec<String>, lines: Vec<ListingLine>) -> Self {
        Self { title: title.into(), lead, lines }
    }

    pub(crate) fn to_html(&self) -> Result<String> {
        let line = |ListingLine { text, tests, killed, mutants, notes }: &ListingLine| {
            let text = text.replace(|letter: char| letter.is_control() && letter != '\t', "\u{fffd}");
            context! { text, tests, killed, mutants, notes => Value::from_iter(notes.iter().map(Note::value)) }
        };
        let index = NoteKind::ALL.map(|kind| {
            let [class, sign, heading] = kind.look();
            let noted =
                self.lines.iter().zip(1usize..).filter(|(line, _)| line.notes.iter().any(|note| note.kind == kind));
            context! { class, sign, heading, lines => Value::from_iter(noted.map(|(_, number)| number)) }
        });
        let values = context! {
            title => self.title,
            lead => self.lead,
            index,
            lines => Value::from_iter(self.lines.iter().map(line)),
            style => Value::from_safe_string(include_str!("../templates/listing.css").to_owned()),
        };
        fill(include_str!("../templates/listing.html"), values)
    }
}
