//! Legends, set in rows above a figure. plotters sets its legend in one column inside a chart, where it hides values
//! and cannot serve several panels.

use super::text::{self, HPos, NORMAL, font};
use super::{Drawn, Element, Pen, Point, Sheet};

#[derive(Default)]
pub(crate) struct Legend {
    /// Each name, its sample and the sample's width.
    entries: Vec<(String, Vec<Element>, f64)>,
}

impl Legend {
    /// The middle of a sample.
    pub(crate) const CENTRE: Point = (0.0, 0.0);
    pub(crate) const SQUARE: [Point; 2] = [(-5.5, -5.5), (5.5, 5.5)];

    /// Adds an entry whose sample is drawn around `CENTRE`.
    pub(crate) fn add(&mut self, name: &str, sample: impl IntoIterator<Item = Element>) {
        self.entries.push((name.to_owned(), sample.into_iter().collect(), 11.0));
    }

    /// Adds an entry for a line, perhaps with a mark on it.
    pub(crate) fn add_line(&mut self, name: &str, pen: Pen, mark: Option<Element>) {
        let sample = pen.line([(-15.0, 0.0), (15.0, 0.0)]).into_iter().chain(mark);
        self.entries.push((name.to_owned(), sample.collect(), 30.0));
    }

    /// Draws the entries that have a name above all that is on the sheet, in rows from zero to `room`.
    pub(crate) fn draw(self, sheet: &Sheet, room: f64) -> Drawn {
        let (mut rows, mut x) = (Vec::new(), f64::INFINITY);
        for (name, sample, width) in self.entries.into_iter().filter(|(name, ..)| !name.trim().is_empty()) {
            let name = text::wrap(&name, NORMAL, room - width - 5.0, 3);
            let length = width + 5.0 + text::width(&name, NORMAL);
            if x + length > room {
                rows.push(Vec::new());
                x = 0.0;
            }
            rows.last_mut().ok_or("a legend starts with a row")?.push((x, name, sample, width));
            x += length + 12.0;
        }
        let mut top = sheet.bounds().top - 8.0;
        for row in rows.into_iter().rev() {
            let height = row.iter().map(|(_, name, ..)| text::height(name, NORMAL)).fold(0.0, f64::max);
            top -= height + 2.5;
            for (x, name, sample, width) in row {
                sheet.draw_at((x + width / 2.0, top + height / 2.0), sample)?;
                sheet.text(&name, (x + width + 5.0, top + height / 2.0), font(NORMAL, HPos::Left))?;
            }
        }
        Ok(())
    }
}
