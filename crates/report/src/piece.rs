use std::sync::Arc;

use suitelab_render::{Figure, Table};

/// One table or figure. An exhibit gives several where it repeats for subjects, suites or fault sets.
pub(crate) struct Piece {
    /// The title where the study gives none.
    pub title: String,
    /// How to read it.
    pub reading: String,
    /// What tells it from the exhibit's other pieces.
    pub about: Vec<String>,
    /// The names of the hypotheses whose tests it shows.
    pub hypotheses: Vec<String>,
    /// Whether a paper's values stand beside ours.
    pub has_printed: bool,
    /// Paragraphs that stand before it and say what it shows.
    pub findings: Vec<String>,
    /// The one subject that it shows, where its exhibit selects several.
    pub subject: Option<Arc<str>>,
    /// The limits of its numbers, which its files repeat.
    pub caveats: Vec<String>,
    pub content: Content,
}

pub(crate) enum Content {
    Table(Table),
    Figure(Figure),
    /// Why the results do not justify the table or figure.
    Withheld(String),
}

impl Piece {
    fn new(title: String, reading: String, content: Content) -> Self {
        Self {
            title,
            reading,
            about: Vec::new(),
            hypotheses: Vec::new(),
            has_printed: false,
            findings: Vec::new(),
            subject: None,
            caveats: Vec::new(),
            content,
        }
    }

    pub(crate) fn table(title: impl Into<String>, reading: impl Into<String>, table: Table) -> Self {
        Self::new(title.into(), reading.into(), Content::Table(table))
    }

    pub(crate) fn figure(title: impl Into<String>, reading: impl Into<String>, figure: impl Into<Figure>) -> Self {
        Self::new(title.into(), reading.into(), Content::Figure(figure.into()))
    }

    pub(crate) fn withheld(title: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::new(title.into(), String::new(), Content::Withheld(reason.into()))
    }

    pub(crate) fn caveats(mut self, caveats: impl IntoIterator<Item = String>) -> Self {
        self.caveats.extend(caveats);
        self
    }

    /// Says, before what is said already, which of several this one shows.
    pub(crate) fn about(mut self, what: Option<impl Into<String>>) -> Self {
        self.about.splice(..0, what.map(Into::into));
        self
    }
}

/// `name`, unless it is the only one of `among` and so goes without saying.
pub(crate) fn one_of<T>(among: &[T], name: impl Into<String>) -> Option<String> {
    (among.len() > 1).then(|| name.into())
}
