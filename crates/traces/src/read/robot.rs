//! Robot Framework's `output.xml`, from 2.x to 7.x.
//!
//! A keyword's status, its times and, from 7.0 on, its arguments come after what it holds, so it is judged at its end.

use std::mem;
use std::path::Path;

use suitelab_formats::{Element, Xml};
use suitelab_model::Result;

use super::clock;
use super::robot_source::Source;
use super::wording::{Wording, joined};
use crate::builder::Builder;
use crate::trace::RobotName;
use crate::{Message, Phase, Sequence};

/// Elements that can hold keywords or log messages and are no keywords.
const CONTROLS: [&str; 12] =
    ["for", "iter", "if", "branch", "try", "while", "group", "variable", "return", "break", "continue", "error"];
/// Before 4.0, control structures were written as keywords of these types.
const CONTROL_TYPES: [&str; 6] = ["for", "foritem", "for iteration", "if", "else if", "else"];
/// Under these keywords, as in a `TRY`, a failure is what the test checks.
const CATCHING: [&str; 4] = [
    "BuiltIn.Run Keyword And Expect Error",
    "BuiltIn.Run Keyword And Ignore Error",
    "BuiltIn.Run Keyword And Return Status",
    "BuiltIn.Run Keyword And Warn On Failure",
];

/// Adds the file's sequences, and gives warnings.
pub(super) fn read(path: &Path, wording: &Wording, include_failed: bool, builder: &mut Builder) -> Result<Vec<String>> {
    let (xml, root) = Xml::open(path, &["robot"], "Robot Framework's output.xml")?;
    let is_version_2 = xml.attribute(&root, "generator")?.is_some_and(|generator| generator.contains("bot 2."));
    let mut walk = Walk {
        xml,
        file: path,
        wording,
        keeps_failed: include_failed,
        is_version_2,
        builder,
        messages: Vec::new(),
        path: String::new(),
        failed: 0,
        untimed: 0,
        unsteady: 0,
        undecided: 0,
        odd_times: 0,
    };
    let mut has_suite = false;
    while let Some(child) = walk.xml.child(&root)? {
        if child.name() == "suite" {
            walk.suite(&child, "")?;
            has_suite = true;
        }
    }
    if !has_suite {
        return Err(walk.xml.error(&root, "<robot> holds no <suite>").help("give Robot Framework's output.xml"));
    }
    let warnings = [
        (walk.failed, "messages of failed keywords, left out unless --include-failed is given"),
        (walk.undecided, "tests, keywords or control structures without a known status, taken as not run"),
        (walk.odd_times, "times that cannot be read, and are passed over"),
        (walk.untimed, "messages without a time"),
        (walk.unsteady, "tests, setups or teardowns whose times are left out because the clock ran backwards"),
    ];
    Ok(warnings.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}")).collect())
}

struct Walk<'a> {
    xml: Xml<'a>,
    file: &'a Path,
    wording: &'a Wording,
    /// Whether a keyword that fails here is a message.
    keeps_failed: bool,
    is_version_2: bool,
    builder: &'a mut Builder,
    /// Those of the open sequence, with times as [`clock::instant`] gives them.
    messages: Vec<Message>,
    /// The open keywords.
    path: String,
    failed: usize,
    untimed: usize,
    unsteady: usize,
    undecided: usize,
    odd_times: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    NotRun,
}

/// What a test, a keyword or a control structure turned out to hold.
struct Content {
    verdict: Verdict,
    span: Option<(f64, f64)>,
    has_keywords: bool,
    arguments: Vec<String>,
    /// The places of its own log messages among the sequence's.
    logs: Vec<(usize, Log)>,
}

struct Log {
    text: String,
    payload: Option<String>,
    instant: Option<f64>,
}

impl Walk<'_> {
    fn suite(&mut self, suite: &Element, prefix: &str) -> Result<()> {
        let name = format!("{prefix}{}", self.name(suite)?);
        let mut source = None;
        while let Some(child) = self.xml.child(suite)? {
            match child.name() {
                "suite" => self.suite(&child, &format!("{name}."))?,
                "test" => self.test(&child, suite, &name, &mut source)?,
                "kw" => {
                    let (phase, words) = match self.kind(&child)?.as_str() {
                        "teardown" => (Phase::SuiteTeardown, "suite teardown"),
                        _ => (Phase::SuiteSetup, "suite setup"),
                    };
                    let span = self.step(&child, phase)?.span;
                    if !self.messages.is_empty() {
                        self.close(format!("{name} ({words})"), None, span);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// `source` is the suite's file, which is read for its first test.
    fn test(&mut self, test: &Element, suite: &Element, suite_name: &str, source: &mut Option<Source>) -> Result<()> {
        let file = self.xml.attribute(suite, "source").ok().flatten().unwrap_or_default();
        let source = source.get_or_insert_with(|| Source::find(&file, self.file));
        let (name, line) = (self.name(test)?, self.xml.attribute(test, "line")?.and_then(|line| line.parse().ok()));
        let written = source.written(&name, line);
        let robot_name =
            RobotName { written: format!("{suite_name}.{}", written.unwrap_or(&name)), is_checked: written.is_some() };
        let span = self.step(test, Phase::Body)?.span;
        self.close(format!("{suite_name}.{name}"), Some(robot_name), span);
        Ok(())
    }

    /// Ends a sequence, which is a test if it has a `robot_name`.
    fn close(&mut self, name: String, robot_name: Option<RobotName>, span: Option<(f64, f64)>) {
        let mut messages = mem::take(&mut self.messages);
        messages.shrink_to_fit();
        self.untimed += messages.iter().filter(|message| message.time.is_none()).count();
        let is_steady = clock::rebase(&mut messages, span.map(|(start, _)| start));
        self.unsteady += usize::from(!is_steady);
        let seconds = span.filter(|_| is_steady).and_then(clock::seconds);
        self.builder.sequences.push(Sequence { name, is_test: robot_name.is_some(), seconds, messages, robot_name });
    }

    /// Reads a test, a keyword or a control structure, and adds its messages. In the answer, a keyword has itself.
    fn step(&mut self, element: &Element, phase: Phase) -> Result<Content> {
        let is_keyword = element.name() == "kw" && !CONTROL_TYPES.contains(&self.kind(element)?.as_str());
        let name = if is_keyword { self.keyword_name(element)? } else { String::new() };
        let outside = self.path.len();
        if is_keyword {
            self.path.extend([if outside == 0 { "" } else { " > " }, &name]);
        }
        let catches = CATCHING.contains(&&*name) || (element.name() == "branch" && self.kind(element)? == "try");
        let keeps_failed = self.keeps_failed;
        self.keeps_failed |= catches;
        let mut content = self.content(element, phase)?;
        self.keeps_failed = keeps_failed;
        let is_message = is_keyword && !content.has_keywords && !self.wording.takes_logs();
        match content.verdict {
            Verdict::NotRun => {}
            Verdict::Failed if !keeps_failed => self.failed += content.logs.len() + usize::from(is_message),
            _ if is_message => {
                let text = joined(&name, content.arguments.iter().map(String::as_str));
                let message = self.message(&self.wording.masked(&text), None, phase, content.span);
                self.messages.push(message);
            }
            _ => self.add_logs(&content, phase),
        }
        self.path.truncate(outside);
        content.has_keywords |= is_keyword;
        Ok(content)
    }

    fn content(&mut self, element: &Element, phase: Phase) -> Result<Content> {
        let (mut status, mut has_keywords, mut arguments, mut logs) = (None, false, Vec::new(), Vec::new());
        while let Some(child) = self.xml.child(element)? {
            match child.name() {
                "status" => status = self.verdict(&child)?.zip(Some(self.span(&child)?)),
                "arg" => arguments.push(self.xml.text(&child)?),
                "arguments" => {
                    while let Some(argument) = self.xml.child(&child)? {
                        arguments.push(self.xml.text(&argument)?);
                    }
                }
                "msg" if self.wording.takes_logs() => {
                    if let Some((text, payload)) = self.wording.logged(&self.xml.text(&child)?) {
                        let instant = self.time(&child, &["time", "timestamp"], clock::instant)?;
                        logs.push((self.messages.len(), Log { text, payload, instant }));
                    }
                }
                tag if tag == "kw" || CONTROLS.contains(&tag) => {
                    // A keyword's own setup or teardown stays in the phase of that keyword.
                    let phase = match (element.name(), self.kind(&child)?.as_str()) {
                        ("test", "setup") => Phase::Setup,
                        ("test", "teardown") => Phase::Teardown,
                        _ => phase,
                    };
                    has_keywords |= self.step(&child, phase)?.has_keywords;
                }
                _ => {}
            }
        }
        self.undecided += usize::from(status.is_none());
        let (verdict, span) = status.unwrap_or((Verdict::NotRun, None));
        Ok(Content { verdict, span, has_keywords, arguments, logs })
    }

    /// A leaf keyword's time is divided among its log messages, at the moments when they were logged. Those of any
    /// other take no time, since it belongs to the keywords between them.
    fn add_logs(&mut self, content: &Content, phase: Phase) {
        let Some(&(first, _)) = content.logs.first() else { return };
        let mut inner = self.messages.split_off(first).into_iter();
        let mut taken = first;
        let moment = |log: &Log| match content.span {
            Some((start, end)) => log.instant.map(|instant| instant.min(end).max(start)),
            None => log.instant,
        };
        for (index, (place, log)) in content.logs.iter().enumerate() {
            self.messages.extend(inner.by_ref().take(place - taken));
            taken = *place;
            let time = match content.span {
                Some((start, end)) if !content.has_keywords => {
                    let end = content.logs.get(index + 1).map_or(Some(end), |(_, next)| moment(next));
                    (if index == 0 { Some(start) } else { moment(log) }).zip(end)
                }
                _ => moment(log).map(|moment| (moment, moment)),
            };
            let message = self.message(&log.text, log.payload.as_deref(), phase, time);
            self.messages.push(message);
        }
        self.messages.extend(inner);
    }

    fn message(&mut self, text: &str, payload: Option<&str>, phase: Phase, time: Option<(f64, f64)>) -> Message {
        let path = (!self.path.is_empty()).then(|| self.builder.paths.number(&self.path));
        let payload = payload.map(|payload| self.builder.payloads.number(payload));
        Message { id: self.builder.texts.number(text), path, payload, phase, time }
    }

    fn name(&self, element: &Element) -> Result<String> {
        Ok(self.xml.attribute(element, "name")?.unwrap_or_default().into_owned())
    }

    fn kind(&self, element: &Element) -> Result<String> {
        Ok(self.xml.attribute(element, "type")?.unwrap_or_default().to_ascii_lowercase())
    }

    /// `Library.Name`, which up to 2.8 is the name itself, after the variables that the keyword assigns.
    fn keyword_name(&self, keyword: &Element) -> Result<String> {
        let name = self.name(keyword)?;
        let owner = self.xml.attribute(keyword, "owner")?.or(self.xml.attribute(keyword, "library")?);
        Ok(match (owner, name.split_once("} = ")) {
            (Some(owner), _) if !owner.is_empty() => format!("{owner}.{name}"),
            (_, Some((_, called))) if self.is_version_2 && name.starts_with(['$', '@']) => called.to_owned(),
            _ => name,
        })
    }

    fn verdict(&self, status: &Element) -> Result<Option<Verdict>> {
        Ok(match &*self.xml.attribute(status, "status")?.unwrap_or_default() {
            // A keyword that skips its test did run.
            "PASS" | "SKIP" => Some(Verdict::Passed),
            "FAIL" => Some(Verdict::Failed),
            "NOT RUN" | "NOT_RUN" | "NOT SET" => Some(Verdict::NotRun),
            _ => None,
        })
    }

    fn span(&mut self, status: &Element) -> Result<Option<(f64, f64)>> {
        let Some(start) = self.time(status, &["start", "starttime"], clock::instant)? else { return Ok(None) };
        let end = match self.time(status, &["elapsed"], clock::elapsed)? {
            Some(elapsed) => Some(start + elapsed),
            None => self.time(status, &["endtime"], clock::instant)?,
        };
        Ok(end.map(|end| (start, end)))
    }

    /// The first of these attributes that has a value.
    fn time(&mut self, element: &Element, names: &[&str], parse: fn(&str) -> Option<f64>) -> Result<Option<f64>> {
        for name in names {
            if let Some(text) = self.xml.attribute(element, name)?.filter(|text| !["", "N/A"].contains(&&**text)) {
                let time = parse(&text);
                self.odd_times += usize::from(time.is_none());
                return Ok(time);
            }
        }
        Ok(None)
    }
}
