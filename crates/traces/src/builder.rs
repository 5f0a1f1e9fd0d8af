//! A trace, put together message by message.

use std::collections::HashMap;

use suitelab_model::canonical_name;

use crate::{Message, Phase, Sequence, Trace};

impl Trace {
    /// A trace from (test, message, seconds that it took). A test's messages follow each other without a pause, in
    /// its body; those of different tests may alternate.
    ///
    /// ```
    /// use suitelab_traces::Trace;
    ///
    /// let trace = Trace::from_messages([("t1", "a", Some(2.0)), ("t2", "b", None), ("t1", "b", Some(0.5))]);
    /// assert_eq!(trace.texts, ["a", "b"]);
    /// assert_eq!(trace.sequences[0].messages[1].time, Some((2.0, 2.5)));
    /// assert_eq!(trace.sequences[0].seconds, Some(2.5));
    /// assert_eq!(trace.sequences[1].seconds, None);
    /// ```
    pub fn from_messages<T: AsRef<str>, M: AsRef<str>>(
        messages: impl IntoIterator<Item = (T, M, Option<f64>)>,
    ) -> Self {
        let (mut builder, mut tests) = (Builder::default(), Tests::default());
        for (test, text, seconds) in messages {
            tests.push(&mut builder, test.as_ref(), text.as_ref(), seconds);
        }
        builder.finish()
    }
}

/// Numbers for texts, each of which is kept once, in its canonical Unicode form.
#[derive(Default)]
pub(crate) struct Numbering(HashMap<Box<str>, u32>);

impl Numbering {
    pub(crate) fn number(&mut self, text: &str) -> u32 {
        let text = &*canonical_name(text);
        self.0.get(text).copied().unwrap_or_else(|| {
            let number = self.0.len() as u32;
            self.0.insert(text.into(), number);
            number
        })
    }

    fn into_texts(self) -> Vec<String> {
        let mut texts = vec![String::new(); self.0.len()];
        self.0.into_iter().for_each(|(text, number)| texts[number as usize] = text.into());
        texts
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    pub(crate) texts: Numbering,
    pub(crate) paths: Numbering,
    pub(crate) payloads: Numbering,
    pub(crate) sequences: Vec<Sequence>,
}

impl Builder {
    pub(crate) fn finish(self) -> Trace {
        let (texts, paths, payloads) = (self.texts.into_texts(), self.paths.into_texts(), self.payloads.into_texts());
        Trace { texts, paths, payloads, sequences: self.sequences }
    }
}

/// The tests of one list of messages by name, each with its place and its clock.
#[derive(Default)]
pub(crate) struct Tests(HashMap<String, (usize, f64)>);

impl Tests {
    pub(crate) fn push(&mut self, builder: &mut Builder, test: &str, text: &str, seconds: Option<f64>) {
        let (place, clock) = self.0.entry(canonical_name(test).into_owned()).or_insert_with(|| {
            builder.sequences.push(Sequence {
                name: test.into(),
                is_test: true,
                seconds: Some(0.0),
                ..Sequence::default()
            });
            (builder.sequences.len() - 1, 0.0)
        });
        let start = *clock;
        *clock += seconds.unwrap_or(0.0);
        let time = seconds.map(|_| (start, *clock));
        let sequence = &mut builder.sequences[*place];
        sequence.seconds = sequence.seconds.and(time).map(|(_, end)| end);
        let id = builder.texts.number(text);
        sequence.messages.push(Message { id, path: None, payload: None, phase: Phase::Body, time });
    }
}
