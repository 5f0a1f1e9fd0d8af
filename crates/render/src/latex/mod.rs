//! A table as LaTeX to `\input`: one booktabs float, or several if it is too wide or too long for a page.

mod layout;
mod text;

use layout::{Layout, runs};
use text::{escape, length, paragraph, spell};

use crate::table::DISAGREES;
use crate::{Caption, Cell, Table};

const OPENING: &str = "% Needs \\usepackage{booktabs,graphicx}. Compiles with pdflatex.\n\
                       % A character that pdflatex lacks is spelt as its code point, as in [U+7D20].\n";
/// The lines of a page of the standard article class, less the rules and some to spare.
const PAGE_LINES: usize = 42;
/// A part has room for this many lines of rows, however long its caption is.
const FEWEST_LINES: usize = 8;
/// The characters in a line of a caption or a note.
const CAPTION_WIDTH: usize = 65;
/// The characters of caveats under a table.
const CAVEAT_ROOM: usize = 1500;
/// LaTeX holds only so many floats that wait for a page.
const FLOATS_AT_ONCE: usize = 10;

/// `table` must have passed its check. Its label is `tab:STEM`.
pub(crate) fn render(table: &Table, caption: &Caption, stem: &str) -> String {
    let (layout, numeric) = (Layout::new(table), table.numeric_columns());
    let note = &note(caption);
    let around = (length(&spell(&caption.title)) + length(&spell(note))) / CAPTION_WIDTH + 2;
    let title = paragraph(&caption.title);

    let mut parts = Vec::new();
    for columns in layout.panels(&numeric) {
        let header = header(&layout, &columns);
        let room = PAGE_LINES.saturating_sub(around + header.len()).max(FEWEST_LINES);
        let rows: Vec<_> = table.rows.iter().zip(&layout.rows).map(|(row, lines)| body(row, lines, &columns)).collect();
        // Space tells rows apart where some take several lines. It is half a line high.
        let spaced = rows.iter().any(|lines| lines.len() > 1);
        let blocks: Vec<&[String]> = rows.iter().flat_map(|lines| lines.chunks(room)).collect();
        let half_lines: Vec<usize> = blocks.iter().map(|lines| 2 * lines.len() + usize::from(spaced)).collect();
        let alignment: String = columns.iter().map(|&column| if numeric[column] { 'r' } else { 'l' }).collect();
        for run in runs(&half_lines, 2 * room) {
            let rows: Vec<String> = blocks[run].iter().map(|lines| lines.concat()).collect();
            let rows = rows.join(if spaced { "\\addlinespace\n" } else { "" });
            parts.push(format!(
                "\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}",
                header.concat()
            ));
        }
    }

    let mut latex = OPENING.to_owned();
    for (at, tabular) in parts.iter().enumerate() {
        if at > 0 && at % FLOATS_AT_ONCE == 0 {
            latex += "\\clearpage\n";
        }
        latex += "\\begin{table}[htbp]\n\\centering\n";
        latex += &match at {
            0 => format!("\\caption{{{title}}}\n\\label{{tab:{stem}}}\n"),
            _ => format!("\\addtocounter{{table}}{{-1}}\n\\caption[]{{{title} (continued)}}\n"),
        };
        latex += "\\smallskip\\small\\setlength{\\tabcolsep}{4pt}\n";
        latex += "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n";
        latex += &format!("{tabular}}}\n");
        if at == 0 && !note.is_empty() {
            latex += &format!("\\par\\smallskip\\footnotesize\\raggedright\n{}\n", paragraph(note));
        }
        latex += "\\end{table}\n";
    }
    latex
}

/// The caption's text and its caveats, as many as leave room on the page for the table.
fn note(caption: &Caption) -> String {
    let mut sentences: Vec<String> = caption.text.iter().cloned().collect();
    let mut spent = 0;
    for (at, caveat) in caption.caveats.iter().enumerate() {
        spent += length(caveat);
        if at > 0 && spent > CAVEAT_ROOM {
            let all = caption.caveats.len();
            sentences.push(format!("These are {at} of {all} caveats; the table's Markdown and CSV files have all."));
            break;
        }
        sentences.push(format!("Caveat: {caveat}"));
    }
    sentences.join(" ")
}

/// The headings' lines, which end level.
fn header(layout: &Layout, columns: &[usize]) -> Vec<String> {
    let height = columns.iter().map(|&column| layout.header[column].len()).max().unwrap_or(0);
    let field = |column: usize, up| layout.header[column].iter().nth_back(up).map(|text| escape(text));
    (0..height).rev().map(|up| line(columns.iter().map(|&column| field(column, up)))).collect()
}

/// One row's lines, which start level.
fn body(row: &[Cell], lines: &[Vec<String>], columns: &[usize]) -> Vec<String> {
    let height = columns.iter().map(|&column| lines[column].len()).max().unwrap_or(0);
    let field = |column: usize, down: usize| {
        lines[column].get(down).map(|text| field(&row[column], text, down + 1 == lines[column].len()))
    };
    (0..height).map(|down| line(columns.iter().map(|&column| field(column, down)))).collect()
}

fn field(cell: &Cell, text: &str, last: bool) -> String {
    let mut field = if cell.has_words() { escape(text) } else { escape(&text.replace('-', "−")) };
    if cell.emphasised {
        field = format!("\\textbf{{{field}}}");
    }
    if cell.disagrees && last {
        // The mark takes no width, so that digits stay in line.
        field += &format!("\\rlap{{\\textsuperscript{{{}}}}}", escape(DISAGREES));
    }
    field
}

fn line(fields: impl Iterator<Item = Option<String>>) -> String {
    fields.map(Option::unwrap_or_default).collect::<Vec<_>>().join(" & ") + " \\\\\n"
}
