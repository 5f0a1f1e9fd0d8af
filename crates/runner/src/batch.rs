//! The bytes that a fork server reads and writes. runtime/batch.c holds the other end of both formats.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use crate::Test;
use crate::private_tmp::{self, WORK};
use crate::region::Region;
use crate::server::{Ending, Entry, Job, PROGRAM_NAME, Run, Server};
use crate::subject::Content;

/// The server adds `TMPDIR` and `HOME`.
const ENVIRONMENT: [(&str, &str); 3] = [("LC_ALL", "C"), ("PATH", "/usr/bin:/bin"), ("TZ", "UTC0")];

pub(crate) fn encode(server: &Server<'_>, jobs: &[Job<'_>]) -> Vec<u8> {
    let (mut tests, mut contents) = (Message::default(), Contents::default());
    let mut previous = None;
    for Job { test, limits, expected, selectors } in jobs {
        tests.numbers([limits.steps, limits.output_bytes, limits.millis, limits.forks, limits.memory_bytes]);
        tests.bytes(expected);
        tests.bytes(&encode_start(test));
        tests.bytes(&test.stdin);
        tests.bytes(format!("{WORK}/{}", test.in_cwd("")).as_bytes());
        let files = Some((&test.fixtures, &test.files, &test.conditions.cwd, private_tmp::named_files(test)));
        tests.bytes(&if files == previous { Vec::new() } else { encode_files(test, &mut contents) });
        previous = files;
        tests.bytes(&test.unsteady_files.keys().flat_map(|path| path.to_ne_bytes()).collect::<Vec<_>>());
        tests.numbers([selectors.len() as u64]);
        tests.numbers(selectors.iter().map(|&selector| selector.into()));
    }
    let mut places = Message::default();
    places.list(private_tmp::shown_folders(server.subject, jobs));
    places.list(private_tmp::other_names(server.subject, jobs));

    let Server { full, whole, in_place, moved, lets_sanitizer_report, watched, isolated, .. } = *server;
    let (sanitized, may_determine) = (server.subject.sanitize, server.has_no_hidden_chance);
    let mut batch = Message::default();
    batch.numbers(
        [full, whole, in_place, moved, sanitized, lets_sanitizer_report, watched, isolated, may_determine]
            .map(u64::from),
    );
    batch.numbers([server.shared_bytes, jobs.iter().map(|job| job.selectors.len()).sum()].map(|number| number as u64));
    batch.bytes(&places.0);
    batch.bytes(&contents.bytes);
    batch.0.append(&mut tests.0);
    batch.0
}

/// The arguments and the environment.
fn encode_start(test: &Test) -> Vec<u8> {
    let mut message = Message::default();
    message.list([OsStr::new(PROGRAM_NAME)].into_iter().chain(test.args.iter().map(AsRef::as_ref)));
    let own = test.conditions.env.iter().map(|(name, value)| (&**name, &**value));
    let variables: BTreeMap<&str, &str> = ENVIRONMENT.into_iter().chain(own).collect();
    message.list(variables.iter().map(|(name, value)| format!("{name}={value}")));
    message.0
}

/// All that the scratch folder holds, each folder before what is inside it. Folders' names end in `/`.
fn encode_files(test: &Test, contents: &mut Contents) -> Vec<u8> {
    let copied = test.fixtures.files.iter().map(|(path, content)| (format!("{WORK}/{path}"), content.clone()));
    let own = test.files.iter().map(|(name, bytes)| (format!("{WORK}/{}", test.in_cwd(name)), bytes.clone().into()));
    let read = |name: String| Some((name.clone(), fs::read(Path::new(private_tmp::TMP).join(name)).ok()?.into()));
    let named = private_tmp::named_files(test).into_iter().filter_map(read);
    let mut entries: BTreeMap<String, Content> = [".", WORK].map(|name| (format!("{name}/"), Content::folder())).into();
    for (path, content) in copied.chain(own).chain(named) {
        for (at, _) in path.match_indices('/') {
            entries.entry(path[..=at].to_owned()).or_insert_with(Content::folder);
        }
        entries.insert(if content.is_folder() { path + "/" } else { path }, content);
    }
    let mut message = Message::default();
    message.numbers([entries.len() as u64]);
    for (path, content) in entries {
        message.bytes(path.as_bytes());
        message.numbers([content.mode.into(), contents.offset(&content), content.len() as u64]);
    }
    message.0
}

/// The contents of a batch's files, each once.
#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    offsets: HashMap<blake3::Hash, u64>,
}

impl Contents {
    fn offset(&mut self, content: &Content) -> u64 {
        *self.offsets.entry(content.digest).or_insert_with(|| {
            self.bytes.extend_from_slice(content);
            (self.bytes.len() - content.len()) as u64
        })
    }
}

#[derive(Default)]
pub(crate) struct Message(pub(crate) Vec<u8>);

impl Message {
    pub(crate) fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        self.0.extend(numbers.into_iter().flat_map(u64::to_ne_bytes));
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.numbers([bytes.len() as u64]);
        self.0.extend_from_slice(bytes);
        self.0.push(0);
    }

    pub(crate) fn list(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        let words: Vec<_> = words.into_iter().collect();
        self.numbers([words.len() as u64]);
        words.iter().for_each(|word| self.bytes(word.as_ref().as_encoded_bytes()));
    }
}

/// The runs in a server's reply, unless it is cut short.
pub(crate) fn decode(server: &Server<'_>, mut reply: &[u8]) -> Option<Vec<Run>> {
    const FIELDS: usize = 16;
    let mut runs = Vec::new();
    while !reply.is_empty() {
        let entries = if server.whole { decode_entries(&mut reply)? } else { Vec::new() };
        let [kind, code, steps, millis, forks, matches, rest @ ..] = take_numbers::<FIELDS>(&mut reply)?;
        let [stderr_digest, files_digest, temporary_digest, is_simple, is_determined, peak_bytes, sizes @ .., words] =
            rest;
        let endings = [
            Ending::Exited(code),
            Ending::Signaled(code),
            Ending::OverSteps,
            Ending::OverOutput,
            Ending::TimedOut,
            Ending::OverForks,
            Ending::Sanitized,
        ];
        let mut take = |bytes: u64| match server.full {
            true => reply.split_off(..bytes as usize).map(<[u8]>::to_vec),
            false => Some(Vec::new()),
        };
        let [output, stderr, log] = sizes.map(&mut take);
        let word = |_| take_numbers(&mut reply).map(|[index, word]| (index as usize, word));
        let shared = Region((0..words).map(word).collect::<Option<_>>()?);
        runs.push(Run {
            ending: *endings.get(kind as usize)?,
            steps,
            millis,
            forks,
            matches: matches != 0,
            stderr_digest,
            files_digest,
            temporary_digest,
            is_simple: is_simple != 0,
            is_determined: is_determined != 0,
            peak_bytes,
            is_skipped: false,
            output: output?,
            stderr: stderr?,
            log: log?,
            entries,
            shared,
        });
    }
    Some(runs)
}

/// What runtime/files_left.c sends.
fn decode_entries(reply: &mut &[u8]) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    while take_numbers(reply)? != [0] {
        let [folder, path, digest, mode, modified, size, name_bytes, content_bytes] = take_numbers(reply)?;
        let name = reply.split_off(..name_bytes as usize)?.to_vec();
        let content = reply.split_off(..content_bytes as usize)?.to_vec();
        entries.push(Entry { folder, path, digest, mode: mode as u32, is_written: modified != 0, size, name, content });
    }
    Some(entries)
}

fn take_numbers<const COUNT: usize>(reply: &mut &[u8]) -> Option<[u64; COUNT]> {
    let (numbers, _) = reply.split_off(..COUNT * 8)?.as_chunks();
    Some(std::array::from_fn(|index| u64::from_ne_bytes(numbers[index])))
}
