//! Turns a page into its HTML and the files that it links.

use minijinja::{Environment, Value, context};
use rayon::prelude::*;
use suitelab_model::{Error, Result};

use crate::names::{Names, href};
use crate::page::Block;
use crate::table::{DISAGREES, markdown_text};
use crate::{Caption, Cell, Figure, Format, Link, Page, Section, Table, latex, print};

/// Text longer than this may wrap in its cell.
const LONG_CELL: usize = 28;

pub(crate) fn render(page: &Page) -> Result<Vec<(String, Vec<u8>)>> {
    let mut writer = Writer::default();
    // Tables and figures choose first, so that their anchors do not depend on the headings.
    let blocks: Vec<Vec<Value>> = page.sections.iter().map(|section| writer.blocks(section)).collect::<Result<_>>()?;
    let sections: Vec<Value> = (page.sections.iter().zip(blocks))
        .map(|(section, blocks)| {
            let anchor = section.heading.as_ref().map(|heading| writer.anchors.claim(heading));
            context! { heading => section.heading, anchor, blocks }
        })
        .collect();
    let opening = page.sections.iter().take_while(|section| section.heading.is_none()).count();
    let values = context! {
        title => page.title,
        parent => page.parent.as_ref().map(link),
        warnings => page.warnings,
        lead => page.lead,
        opening => sections[..opening],
        sections => sections[opening..],
        style => Value::from_safe_string(include_str!("../templates/page.css").to_owned()),
        disagrees => DISAGREES,
        has_pdf => page.formats.contains(&Format::Pdf),
        has_png => page.formats.contains(&Format::Png) && !writer.drawings.is_empty(),
    };

    let html = fill(include_str!("../templates/page.html"), values)?;
    writer.files.insert(0, ("index.html".to_owned(), html.into_bytes()));
    // Collected in order, so that the error too is the same on any number of threads.
    let printed: Vec<_> = writer.drawings.par_iter().map(|drawing| drawing.files(&page.formats)).collect();
    for files in printed {
        writer.files.extend(files?);
    }
    Ok(writer.files)
}

pub(crate) fn fill(template: &str, values: Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    // The name's ending makes the template escape every value.
    environment.render_named_str("page.html", template, values).map_err(Error::system)
}

/// A figure that waits to be converted.
struct Drawing {
    heading: String,
    stem: String,
    svg: String,
}

impl Drawing {
    fn files(&self, formats: &[Format]) -> Result<Vec<(String, Vec<u8>)>> {
        let converted = print::convert(&self.svg, formats).map_err(|e| e.context(&self.heading))?;
        let file = |(extension, bytes)| (format!("figures/{}.{extension}", self.stem), bytes);
        Ok(converted.into_iter().map(file).collect())
    }
}

#[derive(Default)]
struct Writer {
    files: Vec<(String, Vec<u8>)>,
    drawings: Vec<Drawing>,
    anchors: Names,
    tables: Names,
    figures: Names,
    listings: Names,
}

impl Writer {
    fn blocks(&mut self, section: &Section) -> Result<Vec<Value>> {
        section.blocks.iter().map(|block| self.block(block)).collect()
    }

    fn block(&mut self, block: &Block) -> Result<Value> {
        Ok(match block {
            Block::Paragraph(text) => context! { kind => "paragraph", text },
            Block::Statement(opening, text) => context! { kind => "paragraph", opening, text },
            Block::List(items) => context! { kind => "list", items },
            Block::Code(text) => context! { kind => "code", text },
            Block::Links(links) => context! { kind => "links", links => Value::from_iter(links.iter().map(link)) },
            Block::Table(caption, table) => self.table(caption, table).map_err(|e| e.context(caption.heading()))?,
            Block::Figure(caption, figure) => self.figure(caption, figure).map_err(|e| e.context(caption.heading()))?,
        })
    }

    fn table(&mut self, caption: &Caption, table: &Table) -> Result<Value> {
        let stem = self.tables.claim(&caption.stem);
        self.files.push((format!("tables/{stem}.csv"), table.to_csv_with(&caption.caveats)?));
        let abridged = table.abridged().map(|(table, remark)| {
            let text = caption.text.iter().cloned().chain([remark]).collect::<Vec<_>>().join(" ");
            (caption.clone().text(text), table)
        });
        let (caption, table) = abridged.as_ref().map_or((caption, table), |(caption, table)| (caption, table));

        let mut markdown = format!("**{}**\n\n{}", markdown_text(&caption.heading()), table.to_markdown()?);
        if let Some(text) = &caption.text {
            markdown += &format!("\nNote: {}\n", markdown_text(text));
        }
        for caveat in &caption.caveats {
            markdown += &format!("\nCaveat: {}\n", markdown_text(caveat));
        }
        self.files.push((format!("tables/{stem}.md"), markdown.into_bytes()));
        self.files.push((format!("tables/{stem}.tex"), latex::render(table, caption, &stem).into_bytes()));

        let numeric = table.numeric_columns();
        let header = table.header.iter().zip(&numeric).map(|(text, numeric)| context! { text, numeric });
        let mut rows = Vec::new();
        for row in &table.rows {
            rows.push(
                row.iter().zip(&numeric).map(|(cell, &numeric)| self.cell(cell, numeric)).collect::<Result<Value>>()?,
            );
        }
        Ok(context! {
            kind => "table",
            caption => self.caption(caption, &stem),
            stem,
            has_notes => table.rows.iter().flatten().any(|cell| !cell.notes.is_empty()),
            header => Value::from_iter(header),
            rows,
        })
    }

    fn cell(&mut self, shown: &Cell, numeric: bool) -> Result<Value> {
        let Some(listing) = &shown.listing else { return Ok(cell(shown, numeric, shown.link.as_deref())) };
        let path = format!("sources/{}.html", self.listings.claim(&listing.title));
        self.files.push((path.clone(), listing.to_html()?.into_bytes()));
        Ok(cell(shown, numeric, Some(&path)))
    }

    fn figure(&mut self, caption: &Caption, figure: &Figure) -> Result<Value> {
        let stem = self.figures.claim(&caption.stem);
        let svg = figure.draw()?;
        self.drawings.push(Drawing { heading: caption.heading(), stem: stem.clone(), svg: svg.text.clone() });
        self.files.push((format!("figures/{stem}.svg"), svg.text.into_bytes()));
        let caption = self.caption(caption, &stem);
        Ok(context! { kind => "figure", caption, stem, width => svg.width, height => svg.height })
    }

    fn caption(&mut self, caption: &Caption, stem: &str) -> Value {
        let Caption { number, title, text, caveats, .. } = caption;
        context! { anchor => self.anchors.claim(stem), number, title, text, caveats, link => caption.link.as_ref().map(link) }
    }
}

fn link(link: &Link) -> Value {
    context! { text => link.text, href => target(&link.target), note => link.note }
}

/// Percent-encoding leaves nothing for HTML to escape.
fn target(path: &str) -> Value {
    Value::from_safe_string(href(path))
}

fn cell(cell: &Cell, numeric: bool, link: Option<&str>) -> Value {
    let text = cell.shown();
    let classes = [
        (numeric, "n"),
        (text.chars().count() > LONG_CELL, "long"),
        (cell.disagrees, "disagrees"),
        (cell.is_printed, "printed"),
    ];
    let classes: Vec<&str> = classes.into_iter().filter(|(applies, _)| *applies).map(|(_, class)| class).collect();
    context! {
        text,
        class => classes.join(" "),
        notes => cell.notes,
        emphasised => cell.emphasised,
        disagrees => cell.disagrees,
        href => link.map(target),
    }
}
