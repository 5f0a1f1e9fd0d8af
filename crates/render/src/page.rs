//! A page's contents: sections of paragraphs, lists, tables and figures.

use suitelab_model::Result;

use crate::{Figure, Format, Table};

/// One HTML page with the files of its tables and figures.
#[derive(Clone, Debug)]
pub struct Page {
    pub(crate) title: String,
    pub(crate) parent: Option<Link>,
    pub(crate) warnings: Vec<String>,
    pub(crate) lead: Vec<String>,
    pub(crate) sections: Vec<Section>,
    pub(crate) formats: Vec<Format>,
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            parent: None,
            warnings: Vec::new(),
            lead: Vec::new(),
            sections: Vec::new(),
            formats: vec![Format::Pdf, Format::Png],
        }
    }

    /// Links back to the page above this one.
    pub fn parent(&mut self, link: Link) -> &mut Self {
        self.parent = Some(link);
        self
    }

    /// Adds a warning. Warnings come before everything but the title.
    pub fn warning(&mut self, text: impl Into<String>) -> &mut Self {
        self.warnings.push(text.into());
        self
    }

    /// Adds a paragraph before the table of contents.
    pub fn lead(&mut self, text: impl Into<String>) -> &mut Self {
        self.lead.push(text.into());
        self
    }

    /// Adds a section.
    pub fn section(&mut self, section: Section) -> &mut Self {
        self.sections.push(section);
        self
    }

    /// Chooses the formats in which figures are written beside SVG. A new page has all of them.
    pub fn formats(&mut self, formats: impl IntoIterator<Item = Format>) -> &mut Self {
        self.formats = formats.into_iter().collect();
        self
    }

    /// The page's files by relative path: `index.html`, then `tables/STEM.{csv,md,tex}` and `figures/STEM.svg` in
    /// the page's order, each table with its listings as `sources/STEM.html`, then `figures/STEM.{pdf,png}`. The
    /// page links no PNG, so it can be published without these large files.
    pub fn render(&self) -> Result<Vec<(String, Vec<u8>)>> {
        crate::html::render(self)
    }
}

/// A heading and the blocks under it.
#[derive(Clone, Debug)]
pub struct Section {
    pub(crate) heading: Option<String>,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Paragraph(String),
    Statement(String, String),
    List(Vec<String>),
    Code(String),
    Links(Vec<Link>),
    Table(Caption, Table),
    Figure(Caption, Figure),
}

impl Section {
    /// A section that the table of contents lists. Its anchor is its heading, made safe as a stem is.
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: Some(heading.into()), blocks: Vec::new() }
    }

    /// A section without a heading. At the start of a page it comes before the table of contents.
    pub fn untitled() -> Self {
        Self { heading: None, blocks: Vec::new() }
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// Adds a paragraph for each text.
    pub fn paragraphs(&mut self, texts: impl IntoIterator<Item = String>) -> &mut Self {
        texts.into_iter().fold(self, Self::paragraph)
    }

    /// Adds a paragraph whose opening words are bold.
    pub fn statement(&mut self, opening: impl Into<String>, text: impl Into<String>) -> &mut Self {
        self.push(Block::Statement(opening.into(), text.into()))
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.push(Block::List(items.into_iter().map(Into::into).collect()))
    }

    /// Adds source code or a command.
    pub fn code(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Code(text.into()))
    }

    /// Adds a list of links to other pages and files.
    pub fn links(&mut self, links: impl IntoIterator<Item = Link>) -> &mut Self {
        self.push(Block::Links(links.into_iter().collect()))
    }

    /// Adds a table.
    pub fn table(&mut self, caption: Caption, table: Table) -> &mut Self {
        self.push(Block::Table(caption, table))
    }

    /// Adds a figure.
    pub fn figure(&mut self, caption: Caption, figure: impl Into<Figure>) -> &mut Self {
        self.push(Block::Figure(caption, figure.into()))
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}

/// What a table or figure is called, on the page and on disk.
#[derive(Clone, Debug)]
pub struct Caption {
    pub(crate) stem: String,
    pub(crate) title: String,
    pub(crate) number: Option<String>,
    pub(crate) text: Option<String>,
    pub(crate) caveats: Vec<String>,
    pub(crate) link: Option<Link>,
}

impl Caption {
    /// `stem` names the files and the anchor. It is lowered, whatever is not an ASCII letter, a digit, `_` or an
    /// inner `.` becomes `-`, and a stem already taken gets `-2`, `-3` and so on.
    pub fn new(stem: impl Into<String>, title: impl Into<String>) -> Self {
        Self { stem: stem.into(), title: title.into(), number: None, text: None, caveats: Vec::new(), link: None }
    }

    /// The label before the title, such as "Table 4.12 (a)".
    #[must_use]
    pub fn number(mut self, number: impl Into<String>) -> Self {
        self.number = Some(number.into());
        self
    }

    /// The sentences that say how to read it.
    #[must_use]
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.text = Some(text.into());
        self
    }

    /// The limits of its numbers. Each of a table's files repeats them, the CSV in a last column.
    #[must_use]
    pub fn caveats(mut self, caveats: Vec<String>) -> Self {
        self.caveats = caveats;
        self
    }

    /// A link, on the page only, before those to the files.
    #[must_use]
    pub fn link(mut self, link: Link) -> Self {
        self.link = Some(link);
        self
    }

    /// The number and the title on one line.
    pub(crate) fn heading(&self) -> String {
        self.number.as_ref().map_or_else(|| self.title.clone(), |number| format!("{number}: {}", self.title))
    }
}

/// A link to another page or file.
#[derive(Clone, Debug)]
pub struct Link {
    pub(crate) text: String,
    pub(crate) target: String,
    pub(crate) note: Option<String>,
}

impl Link {
    /// `target` is a relative path as on disk, not yet percent-encoded; what follows its last `#` is an anchor.
    pub fn new(text: impl Into<String>, target: impl Into<String>) -> Self {
        Self { text: text.into(), target: target.into(), note: None }
    }

    /// Says what is there, after the link.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.note = Some(note.into());
        self
    }
}
