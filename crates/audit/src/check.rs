//! One printed table beside its recomputation.

use suitelab_model::distinct;
use suitelab_render::{Caption, Cell, Table};

use crate::number::Number;

/// A printed or a recomputed cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(Number),
    Text(String),
    Blank,
}

impl Value {
    pub(crate) fn cell(&self) -> Cell {
        match self {
            Self::Number(number) => Cell::number(number.value, number.digits),
            Self::Text(text) => Cell::text(text),
            Self::Blank => Cell::missing(),
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Number(Number { value, digits }) => format!("{value:.digits$}"),
            Self::Text(text) => text.clone(),
            Self::Blank => "nothing".into(),
        }
    }
}

/// The comparison of one cell.
pub(crate) struct Compared {
    pub printed: Value,
    pub recomputed: Value,
    pub agrees: bool,
}

impl Compared {
    /// The recomputed value shows one more digit, so that a reader can apply the rule.
    pub(crate) fn numbers(printed: impl Into<Option<Number>>, recomputed: impl Into<Option<f64>>) -> Self {
        let (printed, recomputed) = (printed.into(), recomputed.into());
        let digits = printed.map_or(2, |number| number.digits) + 1;
        Self {
            agrees: match (printed, recomputed) {
                (Some(printed), Some(value)) => printed.agrees(value),
                (printed, value) => printed.is_none() && value.is_none(),
            },
            printed: printed.map_or(Value::Blank, Value::Number),
            recomputed: recomputed.map_or(Value::Blank, |value| Value::Number(Number { value, digits })),
        }
    }

    pub(crate) fn counts(printed: Number, count: usize) -> Self {
        let count = Number { value: count as f64, digits: 0 };
        Self { printed: Value::Number(printed), recomputed: Value::Number(count), agrees: printed.value == count.value }
    }

    pub(crate) fn texts(printed: impl Into<String>, recomputed: impl Into<String>) -> Self {
        let (printed, recomputed) = (Value::Text(printed.into()), Value::Text(recomputed.into()));
        Self { agrees: printed == recomputed, printed, recomputed }
    }

    pub(crate) fn marks(printed: bool, recomputed: bool) -> Self {
        Self::texts(u8::from(printed).to_string(), u8::from(recomputed).to_string())
    }

    /// Judges by another rule, which the check's method must state.
    pub(crate) fn agreeing(self, agrees: bool) -> Self {
        Self { agrees, ..self }
    }
}

/// How a check's table is set.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// Each printed column beside its recomputed one.
    Beside,
    /// A 0/1 matrix, with both values only where they differ.
    Marks,
    /// One printed column, and a recomputed one for each way to read it. Each is counted on its own.
    Readings,
    /// As `Beside`, with only the rows that disagree.
    Disagreeing,
    /// As `Beside`, where the remarks explain the cells that disagree, so that the caption need not list them.
    Explained,
}

pub(crate) struct Entry {
    pub row: String,
    pub column: String,
    pub compared: Compared,
}

pub(crate) struct Check {
    /// The anchor, the files' stem, and the name in `cells.csv`.
    pub id: &'static str,
    /// Its number in the thesis.
    pub number: &'static str,
    pub title: &'static str,
    /// What the rows are.
    rows: &'static str,
    method: &'static str,
    layout: Layout,
    pub entries: Vec<Entry>,
    /// Generated sentences that follow the count.
    pub remarks: Vec<String>,
    /// A table that is derived from the comparison.
    pub appendix: Option<(Caption, Table)>,
}

/// The most disagreeing cells that a sentence lists.
const LISTED: usize = 8;

impl Check {
    pub(crate) fn new(id: &'static str, number: &'static str, title: &'static str, rows: &'static str) -> Self {
        let layout = Layout::Beside;
        Self { id, number, title, rows, method: "", layout, entries: Vec::new(), remarks: Vec::new(), appendix: None }
    }

    pub(crate) fn method(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    pub(crate) fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub(crate) fn add(&mut self, row: impl Into<String>, column: impl Into<String>, compared: Compared) {
        self.entries.push(Entry { row: row.into(), column: column.into(), compared });
    }

    pub(crate) fn disagreeing(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.compared.agrees)
    }

    /// The cells that agree and all cells: of each reading, or else of the whole table.
    pub(crate) fn counts(&self) -> Vec<(Option<&str>, usize, usize)> {
        let readings = match self.layout {
            Layout::Readings => self.columns().into_iter().map(Some).collect(),
            _ => vec![None],
        };
        let count = |reading: Option<_>| {
            let entries = self.entries.iter().filter(|entry| reading.is_none_or(|it| it == entry.column));
            (reading, entries.clone().filter(|entry| entry.compared.agrees).count(), entries.count())
        };
        readings.into_iter().map(count).collect()
    }

    /// What was found, in sentences.
    fn finding(&self) -> String {
        let count = |(reading, agree, all): (Option<&str>, usize, usize)| match reading {
            Some(reading) => format!("{reading}, {agree} of {all} agree."),
            None => format!("{agree} of {all} cells agree."),
        };
        let mut sentences: Vec<String> = self.counts().into_iter().map(count).collect();
        let describe = |Entry { row, column, compared }: &Entry| {
            let (printed, recomputed) = (compared.printed.words(), compared.recomputed.words());
            format!("{row}, {column}: printed {printed}, recomputed {recomputed}.")
        };
        if self.layout == Layout::Beside && self.disagreeing().count() <= LISTED {
            sentences.extend(self.disagreeing().map(describe));
        }
        sentences.extend(self.remarks.iter().cloned());
        sentences.join(" ")
    }

    pub(crate) fn caption(&self) -> Caption {
        let reading = match self.layout {
            Layout::Marks => " Where the two differ, a cell reads printed → recomputed.",
            Layout::Disagreeing => " Only the rows with a disagreeing cell are shown.",
            _ => "",
        };
        Caption::new(self.id, self.title).number(self.number).text(format!(
            "{}{reading} {}",
            self.method,
            self.finding()
        ))
    }

    pub(crate) fn table(&self) -> Table {
        let columns = self.columns();
        let mut header = vec![self.rows.to_owned()];
        header.extend((self.layout == Layout::Readings).then(|| "Printed".to_owned()));
        for column in &columns {
            match self.layout {
                Layout::Marks | Layout::Readings => header.push(column.to_string()),
                _ => header.extend([format!("{column}, printed"), format!("{column}, recomputed")]),
            }
        }
        let mut table = Table::new(header);
        for row in distinct(self.entries.iter().map(|entry| entry.row.as_str())) {
            if self.layout == Layout::Disagreeing && self.disagreeing().all(|entry| entry.row != row) {
                continue;
            }
            let entries: Vec<&Entry> = self.entries.iter().filter(|entry| entry.row == row).collect();
            let mut cells = vec![Cell::text(row)];
            cells.extend((self.layout == Layout::Readings).then(|| entries[0].compared.printed.cell()));
            for &column in &columns {
                cells.extend(self.cells(entries.iter().find(|entry| entry.column == column).map(|it| &it.compared)));
            }
            table.row(cells);
        }
        table
    }

    fn cells(&self, compared: Option<&Compared>) -> Vec<Cell> {
        let absent = Compared::numbers(None, None);
        let Compared { printed, recomputed, agrees } = compared.unwrap_or(&absent);
        match self.layout {
            Layout::Marks if *agrees => vec![printed.cell()],
            Layout::Marks => vec![Cell::text(format!("{}→{}", printed.words(), recomputed.words())).disagrees(true)],
            Layout::Readings => vec![recomputed.cell().disagrees(!agrees)],
            _ => vec![printed.cell().disagrees(!agrees), recomputed.cell().disagrees(!agrees)],
        }
    }

    fn columns(&self) -> Vec<&str> {
        distinct(self.entries.iter().map(|entry| entry.column.as_str()))
    }
}

/// Names for a sentence or a cell.
pub(crate) fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
