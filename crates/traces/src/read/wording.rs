//! The text by which messages are compared.

use std::borrow::Cow;

use regex::{Captures, Regex};
use suitelab_model::{Error, Result, canonical_name};

use super::ReadOptions;

pub(super) struct Wording {
    pattern: Option<Pattern>,
    ignore_payload: bool,
    masks: Vec<Regex>,
}

/// A regular expression and the numbers of two of its groups.
struct Pattern {
    regex: Regex,
    id: usize,
    payload: Option<usize>,
}

impl Wording {
    pub(super) fn new(options: &ReadOptions) -> Result<Self> {
        let pattern = options.pattern.as_deref().map(Pattern::new).transpose()?;
        let masks = options.masks.iter().map(|mask| compile(mask, "mask")).collect::<Result<_>>()?;
        Ok(Self { pattern, ignore_payload: options.ignore_payload, masks })
    }

    pub(super) fn takes_logs(&self) -> bool {
        self.pattern.is_some()
    }

    pub(super) fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        // A mask such as `\d*` also matches between any two letters.
        let stand_in = |found: &Captures| if found[0].is_empty() { "" } else { "<*>" };
        self.masks.iter().fold(canonical_name(text), |text, mask| match mask.replace_all(&text, stand_in) {
            Cow::Owned(changed) => changed.into(),
            Cow::Borrowed(_) => text,
        })
    }

    /// For a log message that matches: the text to compare, and the payload if it is no part of that.
    pub(super) fn logged(&self, log: &str) -> Option<(String, Option<String>)> {
        let pattern = self.pattern.as_ref()?;
        let log = canonical_name(log);
        let groups = pattern.regex.captures(&log)?;
        let id = groups.get(pattern.id)?.as_str();
        let payload = pattern.payload.and_then(|group| groups.get(group)).filter(|payload| !payload.is_empty());
        let payload = payload.map(|payload| self.masked(payload.as_str()));
        let id = self.masked(id);
        Some(match payload {
            Some(payload) if !self.ignore_payload => (joined(&id, [&*payload]), None),
            payload => (joined(&id, []), payload.map(Cow::into_owned)),
        })
    }
}

impl Pattern {
    fn new(pattern: &str) -> Result<Self> {
        let regex = compile(pattern, "pattern")?;
        let named = |name| regex.capture_names().position(|group| group == Some(name));
        let (id, payload) = match (named("id"), named("payload")) {
            (Some(id), payload) => (id, payload),
            (None, Some(_)) => {
                let error = Error::input("the pattern has a group \"payload\" and no group \"id\"");
                return Err(error.help("name both, as in 'sent (?<id>\\w+) (?<payload>.*)'"));
            }
            (None, None) if regex.captures_len() > 3 => {
                let error = Error::input("the pattern has more than two groups");
                return Err(error.help("name two of them (?<id>...) and (?<payload>...)"));
            }
            (None, None) => (usize::from(regex.captures_len() > 1), Some(2)),
        };
        Ok(Self { regex, id, payload })
    }
}

fn compile(expression: &str, what: &str) -> Result<Regex> {
    Regex::new(&canonical_name(expression)).map_err(|error| {
        Error::input(format!("the {what} is no regular expression: {error}"))
            .help("write a backslash before a bracket or another sign that stands for itself")
    })
}

/// Cells as in Robot Framework's pipe-separated format, so that one cell never reads as two.
pub(super) fn joined<'a>(first: &str, others: impl IntoIterator<Item = &'a str>) -> String {
    let escaped = |cell: &str| cell.replace(" | ", " \\| ");
    others.into_iter().fold(escaped(first), |text, cell| text + " | " + &escaped(cell))
}
