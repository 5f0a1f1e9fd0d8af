//! The files that Major's mutation analysis leaves in a folder.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use suitelab_model::details::Mutant;
use suitelab_model::{Error, Result};

use super::Imported;
use super::mutation_runs::{Extent, Run, Runs, one_line, some_of};
use super::odd::Odd;
use crate::{Row, Sheet, read_text};

const FULL_MATRIX: &str = "set exportKillMap=\"true\" on Major's junit task";
const ONE_RUN: &str = "give whole files, all from one run of Major";
const ARROW: &str = "|==>";
/// Files are taken to be of different runs if they disagree on several mutants, and on more than one in this many.
const TOLERATED: usize = 20;

type Mutants = BTreeMap<u32, Run>;
/// What makes no sense in the rows of some mutants.
type Problems = BTreeMap<u32, Error>;

/// Reads Major's results. A path is a folder with `killMap.csv`, `testMap.csv` and `mutants.log`, or a file in it.
pub fn major(paths: &[PathBuf]) -> Result<Imported> {
    let (mut runs, mut folders) = (Runs::default(), Vec::new());
    for path in paths {
        let kind = path.metadata().map_err(|error| crate::text::unreadable(path, &error))?;
        let folder = if kind.is_dir() { path } else { path.parent().unwrap_or(path) };
        if !folders.contains(&folder) {
            folders.push(folder);
            add_folder(folder, &mut runs)?;
        }
    }
    runs.finish(FULL_MATRIX)
}

fn add_folder(folder: &Path, runs: &mut Runs) -> Result<()> {
    let (kill_map, cov_map) = (folder.join("killMap.csv"), folder.join("covMap.csv"));
    if !kill_map.exists() {
        let error = Error::input("there is no such file, and only it says which tests kill a mutant");
        return Err(error.in_file(kill_map).help(FULL_MATRIX));
    }
    let tests = read_tests(&folder.join("testMap.csv"), runs)?;
    let mut mutants = read_log(&folder.join("mutants.log"), runs)?;
    let mut odd = BTreeMap::new();
    read_pairs(&kill_map, &tests, &mut mutants, &mut odd, |run, test| run.killers.push(test))?;
    if cov_map.exists() {
        mutants.values_mut().for_each(|run| run.covering = Some(run.killers.clone()));
        read_pairs(&cov_map, &tests, &mut mutants, &mut odd, |run, test| {
            run.covering.get_or_insert_default().push(test)
        })?;
    }
    if let Some(path) = ["kill.csv", "details.csv"].iter().map(|name| folder.join(name)).find(|path| path.exists()) {
        read_statuses(&path, &mut mutants, &mut odd)?;
    }
    let is_one_run = odd.len() <= (mutants.len() / TOLERATED).max(1);
    for (number, problem) in odd {
        if !is_one_run {
            return Err(problem.help(ONE_RUN));
        }
        mutants.remove(&number);
        runs.odd.add(problem);
    }
    mutants.into_values().for_each(|run| runs.add(run));
    runs.end_report(FULL_MATRIX).map_err(|error| error.in_file(kill_map))
}

/// A table, and where the named columns stand in it.
fn table<const N: usize>(path: &Path, names: [&str; N]) -> Result<(Sheet, [usize; N])> {
    let has_all = |header: &[String]| names.iter().all(|name| header.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let sheet = Sheet::read(path, &format!("a header with {}", names.join(" and ")), has_all)?;
    let columns = names.map(|name| sheet.column(name).unwrap_or_default());
    Ok((sheet, columns))
}

/// Its heading differs between versions.
fn status_column(sheet: &Sheet, others: &[usize]) -> Option<usize> {
    (0..sheet.header().len()).find(|column| !others.contains(column) && !sheet.header()[*column].is_empty())
}

fn number(row: &Row, column: usize) -> Result<u32> {
    let cell = row.cell(column);
    cell.parse().map_err(|_| row.error(format!("\"{cell}\" is not the number of a test or a mutant")).help(ONE_RUN))
}

fn mutant<'a>(row: &Row, column: usize, mutants: &'a mut Mutants) -> Result<&'a mut Run> {
    let number = number(row, column)?;
    mutants.get_mut(&number).ok_or_else(|| row.error(format!("mutants.log has no mutant {number}")).help(ONE_RUN))
}

/// The dataset's tests by Major's numbers.
fn read_tests(path: &Path, runs: &mut Runs) -> Result<HashMap<u32, u32>> {
    let (mut tests, mut counts, mut nameless) = (HashMap::new(), BTreeMap::<String, usize>::new(), Vec::new());
    let rows = match unquoted_tests(&read_text(path)?) {
        Some(rows) => rows,
        None => {
            let (sheet, [id, name]) = table(path, ["TestNo", "TestName"])?;
            let cells = |row: Row| Ok((number(&row, id)?, row.cell(name).to_owned()));
            sheet.rows().map(|row| cells(row?)).collect::<Result<_>>()?
        }
    };
    for (id, name) in rows {
        let mut name = test_name(&one_line(&name));
        if name.is_empty() {
            name = format!("test {id}");
            nameless.push(name.clone());
        }
        if tests.insert(id, runs.test(&name)).is_some() {
            return Err(Error::input(format!("two tests have the number {id}")).in_file(path).help(ONE_RUN));
        }
        *counts.entry(name).or_default() += 1;
    }
    if !nameless.is_empty() {
        runs.warnings.push(format!("tests without a name are named by their numbers: {}", some_of(&nameless)));
    }
    let repeated: Vec<String> = counts.into_iter().filter(|(_, count)| *count > 1).map(|(name, _)| name).collect();
    if !repeated.is_empty() {
        runs.warnings.push(format!(
            "a test that testMap.csv lists more than once is one test, with the kills of all its runs: {}",
            some_of(&repeated)
        ));
    }
    Ok(tests)
}

/// The rows of a `testMap.csv` as Major writes it, which quotes nothing: the parameters in a name may hold commas,
/// quotes and line breaks. Nothing for a file that was saved in another form.
fn unquoted_tests(text: &str) -> Option<Vec<(u32, String)>> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let has_times = match lines.next()? {
        "TestNo,TestName" => false,
        "TestNo,TestName,Runtime" => true,
        _ => return None,
    };
    let mut rows: Vec<(u32, String)> = Vec::new();
    for line in lines {
        match line.split_once(',').and_then(|(id, rest)| Some((id.parse().ok()?, rest))) {
            Some((id, rest)) if rows.last().is_none_or(|(last, name)| id == last + 1 || !is_open(name)) => {
                rows.push((id, rest.to_owned()));
            }
            _ => rows.last_mut().filter(|(_, name)| is_open(name))?.1 += &format!(" {line}"),
        }
    }
    let row = |(id, rest): (u32, String)| {
        let name = if has_times { rest.rsplit_once(',')?.0 } else { &rest };
        let is_plain = !name.contains([',', '"']) || name.ends_with(']') && !name.starts_with('"');
        is_plain.then(|| (id, name.to_owned()))
    };
    rows.into_iter().map(row).collect()
}

fn is_open(name: &str) -> bool {
    name.matches('[').count() > name.matches(']').count()
}

/// From `pkg.Class::method` or `pkg.Class[method]`.
fn test_name(name: &str) -> String {
    let bracketed = name.strip_suffix(']').and_then(|name| name.split_once('['));
    match bracketed.filter(|(class, _)| !class.contains("::")).or_else(|| name.split_once("::")) {
        Some((class, method)) => format!("{class}.{method}"),
        None => name.to_owned(),
    }
}

fn read_pairs(
    path: &Path,
    tests: &HashMap<u32, u32>,
    mutants: &mut Mutants,
    odd: &mut Problems,
    add: fn(&mut Run, u32),
) -> Result<()> {
    let (sheet, [test, column]) = table(path, ["TestNo", "MutantNo"])?;
    let status = status_column(&sheet, &[test, column]);
    for row in sheet.rows() {
        let row = row?;
        let test = number(&row, test)?;
        let test =
            tests.get(&test).ok_or_else(|| row.error(format!("testMap.csv has no test {test}")).help(ONE_RUN))?;
        match status.map(|status| row.cell(status).to_uppercase()).as_deref() {
            None | Some("FAIL" | "TIME" | "EXC") => add(mutant(&row, column, mutants)?, *test),
            Some(other) => {
                odd.entry(number(&row, column)?)
                    .or_insert_with(|| row.error(format!("\"{other}\" is not FAIL, TIME or EXC")));
            }
        }
    }
    Ok(())
}

/// Checks the kill map against each mutant's status. A mutant without one was not analysed.
fn read_statuses(path: &Path, mutants: &mut Mutants, odd: &mut Problems) -> Result<()> {
    let (sheet, [column]) = table(path, ["MutantNo"])?;
    let missing = || sheet.header_error("the column of statuses is missing").help(ONE_RUN);
    let status = status_column(&sheet, &[column]).ok_or_else(missing)?;
    let may_be_killed =
        |run: &&mut Run| run.killers.is_empty() && run.covering.as_ref().is_none_or(|tests| !tests.is_empty());
    mutants.values_mut().filter(may_be_killed).for_each(|run| run.extent = Extent::NotRun);
    for row in sheet.rows() {
        let row = row?;
        let (run, status) = (mutant(&row, column, mutants)?, row.cell(status).to_uppercase());
        let problem = match (status.as_str(), run.killers.len()) {
            ("FAIL" | "TIME" | "EXC", 1..) | ("LIVE" | "UNCOV", 0) => {
                run.extent = Extent::Complete;
                continue;
            }
            ("TIME" | "EXC", 0) => {
                run.extent = Extent::CutShort;
                continue;
            }
            ("FAIL" | "LIVE" | "UNCOV", killers) => {
                format!("the status is {status}, but killMap.csv lists {killers} killers")
            }
            _ => format!("\"{status}\" is not FAIL, TIME, EXC, LIVE or UNCOV"),
        };
        odd.entry(number(&row, column)?).or_insert_with(|| row.error(problem));
    }
    Ok(())
}

fn read_log(path: &Path, runs: &mut Runs) -> Result<Mutants> {
    // Source text can hold line breaks, so an entry goes on until the next one starts.
    let mut entries: Vec<(usize, String)> = Vec::new();
    for (text, line) in read_text(path)?.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let mut fields = text.trim_start().split(':');
        let is_operator = |field: &str| field.len() == 3 && field.bytes().all(|byte| byte.is_ascii_uppercase());
        let starts = fields.next().is_some_and(is_number)
            && (fields.next().is_some_and(is_operator) || log_entry(text.trim()).is_some());
        match entries.last_mut() {
            Some((_, entry)) if !starts => *entry += &format!("\n{text}"),
            _ => entries.push((line, text.to_owned())),
        }
    }
    let (mut mutants, mut illegible) = (Mutants::new(), Odd::default());
    for (line, entry) in entries {
        let wrong = |problem: &str| Error::input(problem).at(path, line);
        let (number, mutant) = match log_entry(entry.trim()) {
            Some(found) => found,
            None => {
                let problem = wrong("the line is not NUMBER:OPERATOR:FROM:TO:METHOD:LINE:BEFORE |==> AFTER");
                let Some(number) = entry.split(':').next().and_then(|number| number.trim().parse().ok()) else {
                    return Err(problem.help("give the mutants.log of Major's compiler"));
                };
                illegible.add(problem);
                (number, Mutant { mutant: format!("M{number}"), ..Mutant::default() })
            }
        };
        if mutants.insert(number, Run { mutant, extent: Extent::Complete, ..Run::default() }).is_some() {
            return Err(wrong(&format!("two mutants have the number {number}")).help(ONE_RUN));
        }
    }
    runs.warnings.extend(illegible.warning("mutants with an odd entry keep their kills, and have no place"));
    Ok(mutants)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Colons in source text are not escaped, so the method is found as the name that stands before a number.
fn log_entry(entry: &str) -> Option<(u32, Mutant)> {
    let (head, replacement) = entry.split_once(ARROW)?;
    let fields: Vec<&str> = head.split(':').collect();
    let class = |at: usize| fields[at].split('@').next().unwrap_or_default();
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "._$".contains(it));
    let at = (4..fields.len().saturating_sub(2)).find(|&at| is_name(class(at)) && is_number(fields[at + 1]))?;
    // Later versions put the offset in the file after the line.
    let has_offset = fields.len() > at + 3 && is_number(fields[at + 2]);
    let number = fields[0].parse().ok()?;
    let mutant = Mutant {
        mutant: format!("M{number}"),
        operator: fields[1].to_owned(),
        file: class(at).split('$').next()?.replace('.', "/") + ".java",
        line: fields[at + 1].parse().ok()?,
        function: fields[at].replace('@', "."),
        original: fields[at + 2 + usize::from(has_offset)..].join(":").trim().to_owned(),
        replacement: replacement.trim().to_owned(),
        ..Mutant::default()
    };
    Some((number, mutant))
}
