//! The records between `SF:` and `end_of_record`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::branches::{Listed, Numbering};
use crate::import::coverage::{Coverage, Point};

/// What is wrong with a record.
pub(super) enum Fault {
    /// It cannot be read, for a reason that follows its text in a message.
    Odd(&'static str),
    /// Its checksum differs from an earlier one.
    OtherVersion,
}

impl From<&'static str> for Fault {
    fn from(why: &'static str) -> Self {
        Self::Odd(why)
    }
}

type Parsed<T = ()> = Result<T, Fault>;

/// The extensions of files that Clang compiles.
const UNITS: [&str; 7] = [".c", ".cc", ".cpp", ".cxx", ".C", ".m", ".mm"];

/// A function's first line, and its last if that is known.
type Span = (u32, Option<u32>);

/// What outlasts a section.
#[derive(Default)]
pub(super) struct Notes {
    warnings: Vec<String>,
    warned: HashSet<&'static str>,
    /// By file and line; line 0 holds the file's `VER:`.
    checksums: HashMap<(String, u32), String>,
    /// Whether functions came as `FN:`, and as `FNL:`.
    function_forms: [bool; 2],
    pub(super) numbering: Numbering,
}

impl Notes {
    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    pub(super) fn warn_once(&mut self, kind: &'static str, warning: impl FnOnce() -> String) {
        if self.warned.insert(kind) {
            self.warn(warning());
        }
    }

    pub(super) fn into_warnings(mut self) -> Vec<String> {
        if self.function_forms == [true; 2] {
            self.warn("FN: and FNL: records are mixed, so a function may count twice; use one version of lcov".into());
        }
        self.warnings
    }

    fn same_source(&mut self, file: &str, line: u32, checksum: &str) -> Parsed {
        let known = self.checksums.entry((file.to_owned(), line)).or_insert_with(|| checksum.to_owned());
        (known == checksum).then_some(()).ok_or(Fault::OtherVersion)
    }
}

/// One test's counts in one source file.
#[derive(Default)]
pub(super) struct Section<'a> {
    file: String,
    test: Option<u32>,
    /// Whether any count is above zero.
    ran: bool,
    lines: usize,
    branches: Listed,
    /// By name: the lines of `FN:` and the counts of `FNDA:`, which pair up in order if a name is repeated.
    functions: BTreeMap<&'a str, (Vec<Span>, Vec<bool>)>,
    /// The lines of `FNL:`, by index.
    leaders: HashMap<u32, Span>,
}

impl<'a> Section<'a> {
    pub(super) fn new(file: String, test: Option<u32>) -> Self {
        Self { file, test, ..Self::default() }
    }

    pub(super) fn record(&mut self, tag: &str, value: &'a str, coverage: &mut Coverage, notes: &mut Notes) -> Parsed {
        match tag {
            "DA" => self.line(value, coverage, notes),
            "BRDA" => self.branch(value, coverage, notes),
            "MCDC" => self.condition(value, coverage, notes),
            "FN" | "FNDA" | "FNL" | "FNA" => self.function(tag, value, coverage, notes),
            "VER" => notes.same_source(&self.file, 0, value),
            "LF" | "LH" | "BRF" | "BRH" | "FNF" | "FNH" | "MCF" | "MCH" => {
                let total = whole(value)? as usize;
                // Some tools write the total before the lines.
                if tag == "LF" && self.lines > 0 && total != self.lines {
                    let (file, lines) = (&self.file, self.lines);
                    notes.warn_once("total", || format!("a section of {file} says LF:{total} but lists {lines} lines"));
                }
                Ok(())
            }
            _ => Err("is no record of lcov 1.x or 2.x".into()),
        }
    }

    fn line(&mut self, value: &str, coverage: &mut Coverage, notes: &mut Notes) -> Parsed {
        let [line, rest] = fields(value).ok_or("is not DA:LINE,COUNT")?;
        let (line, mut count) = (whole(line)?, rest);
        if let Some([first, checksum]) = fields(rest) {
            notes.same_source(&self.file, line, checksum)?;
            count = first;
        }
        self.lines += 1;
        let hit = self.hit(count, notes)?;
        self.branches.entry(line).or_default();
        coverage.add(Point::line(&self.file, line), self.test.filter(|_| hit));
        Ok(())
    }

    fn branch(&mut self, value: &str, coverage: &mut Coverage, notes: &mut Notes) -> Parsed {
        const FORM: &str = "is not BRDA:LINE,BLOCK,BRANCH,COUNT";
        let [line, marked, rest] = fields(value).ok_or(FORM)?;
        // A branch may be an expression with commas.
        let (branch, count) = rest.rsplit_once(',').ok_or(FORM)?;
        let block = marked.trim_start_matches(['e', 'f', 'U']);
        // A block is only a label: gcovr 7.2 writes `None`.
        let (line, branch) = (whole(line)?, branch.trim());
        self.branches.entry(line).or_default().insert((block.to_owned(), branch.to_owned()));
        let hit = count.trim() != "-" && self.hit(count, notes)?;
        if !marked.contains('U') {
            let label = &format!("B{block}.{branch}");
            let text = &format!("{}branch {branch}", if marked.contains('e') { "exception " } else { "" });
            let point = Point { criterion: "branch", label, text, ..Point::line(&self.file, line) };
            coverage.add(point, self.test.filter(|_| hit));
        }
        Ok(())
    }

    fn condition(&mut self, value: &str, coverage: &mut Coverage, notes: &mut Notes) -> Parsed {
        const FORM: &str = "is not MCDC:LINE,SIZE,t or f,COUNT,INDEX,EXPRESSION";
        let [line, marked, sense, count, index, expression] = fields(value).ok_or(FORM)?;
        let (line, size, index) = (whole(line)?, whole(marked.trim_start_matches('U'))?, whole(index)?);
        let (letter, truth) = match sense {
            "t" => ('T', true),
            "f" => ('F', false),
            _ => return Err(FORM.into()),
        };
        let hit = self.hit(count, notes)?;
        if !marked.starts_with('U') {
            let (label, text) = (&format!("C{size}.{index}{letter}"), &format!("{expression} is {truth}"));
            let point = Point { criterion: "mcdc", label, text, ..Point::line(&self.file, line) };
            coverage.add(point, self.test.filter(|_| hit));
        }
        Ok(())
    }

    fn function(&mut self, tag: &str, value: &'a str, coverage: &mut Coverage, notes: &mut Notes) -> Parsed {
        let [first, rest] = fields(value).ok_or("lacks a field")?;
        match tag {
            "FN" => {
                // The last line is optional, and a demangled name has commas of its own.
                let ended = fields(rest).and_then(|[end, name]| Some((Some(whole(end).ok()?), name)));
                let (end, name) = ended.unwrap_or((None, rest));
                self.functions.entry(name).or_default().0.push((whole(first)?, end));
                notes.function_forms[0] = true;
            }
            "FNDA" => {
                let hit = self.hit(first, notes)?;
                self.functions.entry(rest).or_default().1.push(hit);
            }
            "FNL" => {
                let (start, end) = fields(rest).map_or((rest, None), |[start, end]| (start, Some(end)));
                self.leaders.insert(whole(first)?, (whole(start)?, end.map(whole).transpose()?));
                notes.function_forms[1] = true;
            }
            _ => {
                let [count, function] = fields(rest).ok_or("is not FNA:INDEX,COUNT,NAME")?;
                let (line, last_line) =
                    *self.leaders.get(&whole(first)?).ok_or("has an index that no FNL: before it declares")?;
                let hit = self.hit(count, notes)?;
                // Aliases, such as a template's instances, are one function; their index and set differ by section.
                let point =
                    Point { criterion: "function", label: "FN", function, last_line, ..Point::line(&self.file, line) };
                coverage.add(point, self.test.filter(|_| hit));
            }
        }
        Ok(())
    }

    /// Whether a count means coverage. Large ones come in floating-point notation.
    fn hit(&mut self, count: &str, notes: &mut Notes) -> Parsed<bool> {
        let count = count.trim().parse::<f64>().ok().filter(|count| count.is_finite());
        let count = count.ok_or("has a count that is no number")?;
        if count < 0.0 {
            notes.warn_once("negative", || {
                format!("negative counts, as in {}, are taken as 0; compile with -fprofile-update=atomic", self.file)
            });
        }
        self.ran |= count > 0.0;
        Ok(count > 0.0)
    }

    /// Returns the functions that have a count but no line.
    pub(super) fn finish(self, coverage: &mut Coverage, notes: &mut Notes) -> Vec<&'a str> {
        notes.numbering.add(&self.file, self.branches);
        for (&name, (lines, hits)) in &self.functions {
            let name = lasting_name(name);
            for (index, &(line, last_line)) in lines.iter().enumerate() {
                let hit = if lines.len() == hits.len() { hits[index] } else { hits.contains(&true) };
                let point = Point {
                    criterion: "function",
                    label: name,
                    function: name,
                    last_line,
                    ..Point::line(&self.file, line)
                };
                coverage.add(point, self.test.filter(|_| hit));
            }
        }
        if self.ran && self.test.is_none() {
            notes.warn_once("unnamed", || {
                format!("counts without a TN: beside named ones, as for {}, belong to no test", self.file)
            });
        }
        self.functions.into_iter().filter(|(_, (lines, _))| lines.is_empty()).map(|(name, _)| name).collect()
    }
}

/// A function's name without the part that differs from test to test. llvm-cov puts the compiled file before a
/// static function, as in `test.c:f`, and Node.js numbers the anonymous functions that a run has met.
fn lasting_name(name: &str) -> &str {
    if name.strip_prefix("anonymous_").is_some_and(|number| whole(number).is_ok()) {
        return "anonymous";
    }
    let is_unit = |unit: &str| UNITS.iter().any(|extension| unit.ends_with(extension));
    name.split_once([':', ';']).filter(|(unit, _)| is_unit(unit)).map_or(name, |(_, own)| own)
}

/// The first fields; the last one takes the rest.
fn fields<const N: usize>(value: &str) -> Option<[&str; N]> {
    let mut parts = value.splitn(N, ',').map(str::trim);
    let mut fields = [""; N];
    for field in &mut fields {
        *field = parts.next()?;
    }
    Some(fields)
}

fn whole(field: &str) -> Parsed<u32> {
    field.parse().map_err(|_| "has a line, index or total that is no whole number below 2^32".into())
}
