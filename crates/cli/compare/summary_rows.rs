//! Rows such as "Total" and "Mean", which sum up the subjects and are none themselves.

use suitelab_model::Result;
use suitelab_stats::{Quartiles, variance};

use super::source::Row;

/// Words that mark a summary, unless subjects follow and the numbers are not a summary's.
const SUMMARIES: &str = "total totals subtotal mean means average averages avg overall geomean \
                         sd std stdev stddev deviation variance";
/// Words that are also the names of programs.
const AMBIGUOUS: &str = "sum median min max minimum maximum count all";
/// A longer run of such names at a table's end is data, such as the rows of the technique "total".
const LONGEST_FOOTER: usize = 50;
/// This many rows of each fate get a warning of their own.
const NAMED_ROWS: usize = 20;

pub(super) struct Record<'a> {
    /// Its place among all records, with the summaries.
    pub place: usize,
    row: &'a Row<'a>,
    /// The cells of text that name the row.
    pub labels: Vec<String>,
    /// An error here matters only if the row is a subject.
    pub values: Result<Vec<Option<f64>>>,
}

/// Whether the name is one of a summary, such as "Total".
pub(super) fn is_summary_name(name: &str) -> bool {
    has_word(name, SUMMARIES) || has_word(name, AMBIGUOUS)
}

/// Names such as `mean_filter` and `k-means` are one word.
fn has_word(name: &str, words: &str) -> bool {
    let name = name.to_lowercase();
    let mut parts = name.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
    parts.any(|part| words.split(' ').any(|word| word == part))
}

impl<'a> Record<'a> {
    /// A row that is named by the text in its columns `labels`.
    pub(super) fn new(place: usize, row: &'a Row, labels: &[usize], values: Result<Vec<Option<f64>>>) -> Self {
        let labels = labels.iter().filter(|&&column| row.is_text(column)).map(|&column| row.cell(column).to_owned());
        Self { place, row, labels: labels.collect(), values }
    }

    pub(super) fn remark(&self, message: String) -> String {
        self.row.error(message).to_string()
    }

    fn label_with(&self, words: &str) -> Option<&String> {
        self.labels.iter().find(|label| has_word(label, words))
    }

    /// Whether one of the `statistics` of the rows above gives each of this row's numbers, to its last digit.
    fn sums_up(&self, above: &[Column], statistics: &[Statistic]) -> bool {
        let Ok(values) = &self.values else { return false };
        let gives = |statistic: &Statistic, column: &Column, value: f64| {
            let decimals = value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len().min(9));
            let slack = 0.500_001 * 0.1_f64.powi(decimals as i32);
            column.cells.len() > 1 && statistic(column).is_some_and(|found| (found - value).abs() <= slack)
        };
        let filled = || above.iter().zip(values).filter_map(|(column, value)| Some((column, (*value)?)));
        filled().count() > 0
            && statistics.iter().any(|statistic| filled().all(|(column, value)| gives(statistic, column, value)))
    }
}

/// The numbers of the subjects so far. Any row may be set against their sum, so it is kept up to date.
#[derive(Clone, Default)]
struct Column {
    cells: Vec<f64>,
    sum: f64,
}

type Statistic = fn(&Column) -> Option<f64>;

const USUAL: [Statistic; 2] = [|column| Some(column.sum / column.cells.len() as f64), |column| Some(column.sum)];
const RARER: [Statistic; 5] = [
    |column| Some(Quartiles::new(&column.cells).ok()?.median),
    |column| column.cells.iter().copied().reduce(f64::min),
    |column| column.cells.iter().copied().reduce(f64::max),
    |column| variance(&column.cells).map(f64::sqrt),
    |column| Some(column.cells.len() as f64),
];

/// The subjects' rows, which have `width` numbers each. Rows that are left out, or are kept in doubt, get warnings.
pub(super) fn without_summaries<'a>(
    records: Vec<Record<'a>>,
    width: usize,
    warnings: &mut Vec<String>,
) -> Vec<Record<'a>> {
    let is_plain = |record: &Record| record.label_with(SUMMARIES).or(record.label_with(AMBIGUOUS)).is_none();
    let has_numbers = |record: &Record| record.values.as_ref().is_ok_and(|values| values.iter().any(Option::is_some));
    let last_plain = records.iter().rposition(|record| is_plain(record) && has_numbers(record));
    let (mut kept, mut above): (Vec<Record>, _) = (Vec::new(), vec![Column::default(); width]);
    let (all, mut in_footer, mut doubtful, mut left_out) = (records.len(), false, 0, 0);
    for (index, record) in records.into_iter().enumerate() {
        let clear = record.label_with(SUMMARIES);
        let at_end = last_plain.is_some_and(|last| index > last && all - last <= LONGEST_FOOTER);
        let summary = if let Some(label) = clear.or(record.label_with(AMBIGUOUS)) {
            let summary = (at_end && (clear.is_some() || in_footer || record.sums_up(&above, &RARER)))
                || record.sums_up(&above, &USUAL);
            in_footer |= summary && at_end;
            let so_far = if summary { &mut left_out } else { &mut doubtful };
            *so_far += 1;
            if *so_far <= NAMED_ROWS {
                warnings.push(record.remark(if summary {
                    format!("left out the row \"{label}\" as a summary; rename it if it is a subject")
                } else {
                    format!("took the row \"{label}\" as a subject; remove it if it is a summary")
                }));
            }
            summary
        } else if Some(index) == last_plain && kept.len() > 2 && record.sums_up(&above, &USUAL) {
            let unnamed = record.labels.is_empty() && kept.iter().all(|subject| !subject.labels.is_empty());
            let action = if unnamed { "it was left out" } else { "it was kept, so remove it if it is a summary" };
            warnings.push(record.remark(format!("the row equals the sum or the mean of those above; {action}")));
            unnamed
        } else {
            false
        };
        if !summary {
            for (column, value) in above.iter_mut().zip(record.values.iter().flatten()) {
                column.cells.extend(value);
                column.sum += value.unwrap_or(0.0);
            }
            kept.push(record);
        }
    }
    for (rows, fate) in [(left_out, "left out as summaries"), (doubtful, "taken as subjects")] {
        warnings.extend((rows > NAMED_ROWS).then(|| format!("{rows} rows with such names were {fate} in all")));
    }
    kept
}
