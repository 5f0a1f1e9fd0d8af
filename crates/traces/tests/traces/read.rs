//! Reading `output.xml` and plain traces.

use std::path::PathBuf;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitelab_model::{ErrorKind, Result};
use suitelab_traces::{Phase, ReadOptions, Trace, read_trace};

const OUTPUT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<robot generator="Robot 7.0">
<suite name="S">
<kw name="Start" type="SETUP"><status status="PASS" start="2024-12-31T23:59:58.000000" elapsed="1"/></kw>
<test name="T">
<kw name="Boot" type="SETUP">
 <msg time="2024-12-31T23:59:59.250000">sent hello</msg>
 <kw name="Send" owner="Bus">
  <msg time="2024-12-31T23:59:59.750000">sent 0x1 at 17</msg><msg time="2025-01-01T00:00:00.000000">got 0x9</msg>
  <msg time="2025-01-01T00:00:00.500000">sent 0x1 at 18</msg>
  <arg>a &amp; b</arg><arg>c | d</arg><status status="PASS" start="2024-12-31T23:59:59.500000" elapsed="1.5"/>
 </kw>
 <msg time="2025-01-01T00:00:01.000000">sent bye</msg>
 <status status="PASS" start="2024-12-31T23:59:59.000000" elapsed="2"/>
</kw>
<if><branch type="IF"><kw name="Never"><status status="NOT RUN"/></kw><status status="NOT RUN"/></branch>
<status status="PASS"/></if>
<kw name="Break"><msg time="2025-01-01T00:00:01.000000">sent 0x2</msg>
 <status status="FAIL" start="2025-01-01T00:00:01.000000" elapsed="1"/></kw>
<kw name="Stop" type="TEARDOWN"><status status="PASS" start="2025-01-01T00:00:02.000000" elapsed="0.25"/></kw>
<status status="FAIL" start="2024-12-31T23:59:59.000000" elapsed="4"/>
</test>
<test name="T"><status status="SKIP"/></test>
<test name="T (2)"><status status="SKIP"/></test>
</suite>
<statistics><suite><stat name="S"/></suite></statistics>
</robot>"#;

fn read(file: impl AsRef<[u8]>, set: impl FnOnce(&mut ReadOptions)) -> Result<(Trace, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace");
    std::fs::write(&path, file).unwrap();
    let mut options = ReadOptions::default();
    set(&mut options);
    read_trace(&[path], &options)
}

fn timed(trace: &Trace, sequence: usize) -> Vec<(&str, Option<(f64, f64)>)> {
    let messages = trace.sequences[sequence].messages.iter();
    messages.map(|message| (trace.texts[message.id as usize].as_str(), message.time)).collect()
}

#[test]
fn equal_spellings_are_one_test_or_message_and_look_alikes_are_named() {
    let file = "Test case\tStep\ne\u{301}\tcaf\u{e9}\n\u{e9}\tcafe\u{301}\nb\topen it\nB\topen\u{a0}it\n";
    let (trace, warnings) = read(file, |_| ()).unwrap();
    let tests: Vec<_> = trace.sequences.iter().map(|test| (test.name.as_str(), test.messages.len())).collect();
    assert_eq!(tests, [("e\u{301}", 2), ("b", 1), ("B", 1)]);
    assert_eq!(trace.texts, ["caf\u{e9}", "open it", "open\u{a0}it"]);
    assert!(warnings[0].contains(r#""b" and "B""#) && warnings[1].contains(r#""open\u{a0}it""#), "{warnings:?}");
}

#[test]
fn a_header_places_the_fields_of_a_plain_trace() {
    let (clean, _) = read("a\topen\t1.5\na\tclose\n", |_| ()).unwrap();
    let file = "start\tduration\tmessage\ttest\n7\t1.5\topen\ta\n9\t\tclose\ta\n";
    let (trace, warnings) = read(file, |_| ()).unwrap();
    assert_eq!(trace, clean);
    assert!(warnings[0].contains("passed over the columns start;"), "{warnings:?}");
    assert!(read("test\tseconds\na\t1\n", |_| ()).unwrap_err().to_string().contains("no column of messages"));
}

#[test]
fn times_in_another_unit_are_not_taken_for_seconds() {
    let error = read("test\tmessage\tTime (ms)\na\tb\t250\n", |_| ()).unwrap_err().to_string();
    assert!(error.contains(":1: the header says \"Time (ms)\""), "{error}");
}

#[test]
fn leaf_keywords_keep_their_place_phase_and_time() {
    let (trace, warnings) = read(OUTPUT, |_| ()).unwrap();
    let sequences: Vec<_> = trace.sequences.iter().map(|s| (s.name.as_str(), s.is_test, s.seconds)).collect();
    let first = [("S (suite setup)", false, Some(1.0)), ("S.T", true, Some(4.0))];
    assert_eq!(sequences, [first, [("S.T (3)", true, None), ("S.T (2)", true, None)]].concat());
    assert_eq!(timed(&trace, 1), [(r"Bus.Send | a & b | c \| d", Some((0.5, 2.0))), ("Stop", Some((3.0, 3.25)))]);
    let messages = trace.sequences.iter().flat_map(|sequence| &sequence.messages);
    let places: Vec<_> = messages.map(|m| (trace.paths[m.path.unwrap() as usize].as_str(), m.phase)).collect();
    assert_eq!(places, [("Start", Phase::SuiteSetup), ("Boot > Bus.Send", Phase::Setup), ("Stop", Phase::Teardown)]);
    assert!(warnings[0].ends_with("--include-failed is given: 1") && warnings[1].contains("S.T (3)"), "{warnings:?}");

    let (trace, _) = read(OUTPUT, |options| options.include_failed = true).unwrap();
    assert_eq!(timed(&trace, 1)[1], ("Break", Some((2.0, 3.0))));
}

#[test]
fn a_failure_that_the_test_catches_is_a_message() {
    let failing = |name: &str| format!("<kw name='{name}'><status status='FAIL'/></kw>");
    let under =
        |outer: &str, name| format!("<kw name='{outer}' owner='BuiltIn'>{}<status status='PASS'/></kw>", failing(name));
    let body = [
        under("Run Keyword And Expect Error", "Refused"),
        under("Wait Until Keyword Succeeds", "Retried"),
        format!(
            "<try><branch type='TRY'>{}<status status='FAIL'/></branch><status status='PASS'/></try>",
            failing("Tried")
        ),
        failing("Broken"),
    ];
    let file = format!(
        "<robot><suite name='S'><test name='T'>{}<status status='FAIL'/></test></suite></robot>",
        body.concat()
    );
    assert_eq!(read(file, |_| ()).unwrap().0.texts, ["Refused", "Tried"]);
}

#[test]
fn a_test_with_an_untimed_message_has_no_cost() {
    let (trace, _) = read("a\topen\t1\na\twait\tNA\na\tclose\t1\nb\topen\t1\n", |_| ()).unwrap();
    let dataset = suitelab_traces::dataset(&trace, &[], 2);
    assert!(dataset.costs.is_none() && dataset.caveats[0].contains("1 of 2 tests"), "{:?}", dataset.caveats);
}

#[test]
fn log_messages_share_their_keywords_time() {
    let with = |set: fn(&mut ReadOptions)| {
        let set = |options: &mut ReadOptions| {
            options.pattern = Some(r"sent (\w+) ?(.*)".into());
            set(options);
        };
        read(OUTPUT, set).unwrap().0
    };
    let expected =
        [("hello", (0.25, 0.25)), ("0x1 | at 17", (0.5, 1.5)), ("0x1 | at 18", (1.5, 2.0)), ("bye", (2.0, 2.0))];
    assert_eq!(timed(&with(|_| ()), 0), expected.map(|(text, time)| (text, Some(time))));
    assert_eq!(with(|options| options.masks = vec![r"(\b1\d)*".into()]).texts, ["0x1 | at <*>", "hello", "bye"]);
    let by_id = with(|options| options.ignore_payload = true);
    assert_eq!(by_id.texts, ["0x1", "hello", "bye"]);
    assert_eq!(by_id.payloads, ["at 17", "at 18"]);
}

#[test]
fn version_2_gives_the_same_message_as_later_ones() {
    let status = r#"<status status="PASS" starttime="N/A" endtime="N/A"/>"#;
    let file = format!(
        r#"<robot generator="Robot 2.8.1"><suite name="S"><test name="T"><kw type="for" name="x">
        <kw type="foritem" name="y"><kw type="kw" name="${{a}}, ${{b}} = Bus.Send"><arguments><arg>1</arg></arguments>
        {status}</kw>{status}</kw><kw type="foritem" name="z">{status}</kw>{status}</kw>{status}</test></suite></robot>"#
    );
    assert_eq!(timed(&read(file, |_| ()).unwrap().0, 0), [("Bus.Send | 1", None)]);
}

#[test]
fn a_clock_that_was_put_back_gives_no_times() {
    let (trace, warnings) = read(OUTPUT.replace("2025-01-01T00:00:02", "2024-12-31T23:00:02"), |_| ()).unwrap();
    assert!(timed(&trace, 1).iter().all(|(_, time)| time.is_none()));
    assert!(warnings.iter().any(|warning| warning.contains("backwards")));
}

#[test]
fn plain_traces_are_read_as_they_are_saved() {
    let clean = Trace::from_messages([("t1", "a b", Some(0.5)), ("t2", "c", Some(2.0)), ("t1", "c", Some(1.0))]);
    let saved = "\u{feff}Test\tMessage\tSeconds\r\n# a run\r\nt1\ta b \t0,5\t\r\n\t\t\r\nt2\tc\t2\rt1\tc\t1e0";
    assert_eq!(read(saved, |_| ()).unwrap(), (clean.clone(), vec![]));
    assert_eq!(read(clean.to_plain(), |_| ()).unwrap().0, clean);
    let quoted = Trace::from_messages([("t", "\"a\"", Some(1.0)), ("t", "\"a\"", None)]);
    assert_eq!(read("\"t\"\t\"\"\"a\"\"\"\t\"1\"\nt\t\"a\"\tNA", |_| ()).unwrap().0, quoted);
    for (line, words) in [
        ("t a", "no tab"),
        ("\ta", "names no test"),
        ("t\t\t1", "is empty"),
        ("t\ta\t-1", "no number of seconds"),
        ("t\ta\tNaN", "no number of seconds"),
        ("t\ta\t1,250", "thousands"),
        ("t\ta\t1\t2", "three fields"),
    ] {
        let error = read(format!("t\ta\n{line}\n"), |_| ()).unwrap_err().to_string();
        assert!(error.contains("trace:2: ") && error.contains(words), "{error}");
    }
}

#[test]
fn an_odd_keyword_costs_only_itself() {
    let output = "<robot><suite name='S'><test name='T'><kw name='Lost'/><kw name='Odd'><status status='?'/></kw>\
                  <kw name='K'><status status='PASS' start='soon'/></kw><status status='PASS'/></test></suite></robot>";
    let (trace, warnings) = read(output, |_| ()).unwrap();
    assert_eq!(timed(&trace, 0), [("K", None)]);
    assert!(warnings[0].ends_with("taken as not run: 2") && warnings[1].ends_with("passed over: 1"), "{warnings:?}");
}

#[test]
fn nesting_up_to_the_limit_fits_on_the_stack() {
    let nested = |depth| {
        let (open, close) = ("<kw name='K'>".repeat(depth), "<status status='PASS'/></kw>".repeat(depth));
        read(format!("<robot><suite name='S'>{open}{close}</suite></robot>"), |_| ())
    };
    assert_eq!(nested(997).unwrap().0.texts, ["K"]);
    assert!(nested(998).unwrap_err().to_string().contains("limit of 1000"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2015), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_truncated_output_is_refused(length in 0..OUTPUT.len()) {
        prop_assert_eq!(read(&OUTPUT[..length], |_| ()).unwrap_err().kind(), ErrorKind::Input);
    }

    #[test]
    fn damage_gives_an_error_or_a_sound_trace(
        file in prop::sample::select(vec![OUTPUT, "t1\ta\t1.5\nt2\tb\t20\nt1\tb\n"]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..4),
        takes_logs: bool,
    ) {
        let mut file = file.as_bytes().to_vec();
        edits.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
        match read(file, |options| options.pattern = takes_logs.then(|| "sent (.*)".into())) {
            Err(error) => prop_assert!(error.kind() == ErrorKind::Input && error.to_string().contains("help: ")),
            Ok((trace, _)) => for sequence in 0..trace.sequences.len() {
                let times = timed(&trace, sequence).into_iter().filter_map(|(_, time)| time);
                let instants: Vec<f64> = times.flat_map(<[f64; 2]>::from).collect();
                prop_assert!(instants.is_sorted() && instants.iter().all(|time| time.is_finite() && *time >= 0.0));
            },
        }
    }
}

fn corpus() -> Vec<PathBuf> {
    let folder = PathBuf::from(std::env::var_os("SUITELAB_CORPUS").unwrap()).join("formats/robot");
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn read_file(path: &PathBuf) -> Result<Trace> {
    Ok(read_trace(std::slice::from_ref(path), &ReadOptions::default())?.0)
}

#[test]
#[ignore = "needs the corpus and Robot Framework"]
fn the_corpus_has_the_keywords_that_robot_finds() {
    assert_eq!(corpus().len(), 12);
    for path in corpus() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/traces/leaves.py");
        let output = Command::new("python3").arg(script).arg(&path).output().unwrap();
        assert!(output.status.success(), "{path:?}: {}", String::from_utf8_lossy(&output.stderr));
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<(String, Vec<String>, f64)>();
        let expected: Vec<_> = lines.map(Result::unwrap).collect();
        let trace = read_file(&path).unwrap();
        let found: Vec<_> = trace.sequences.iter().flat_map(|s| s.messages.iter().map(move |m| (&s.name, m))).collect();
        assert_eq!(found.len(), expected.len(), "{path:?}");
        for ((name, message), (test, cells, micros)) in found.into_iter().zip(expected) {
            // One file has several outermost suites, which Robot Framework merges under one name.
            let inner = |name: &str| name.split_once('.').map_or(name, |(_, inner)| inner).to_owned();
            assert!(inner(name).starts_with(&inner(&test)), "{path:?}: {name} is not {test}");
            assert_eq!(trace.texts[message.id as usize], cells.join(" | "), "{path:?}");
            let seconds = message.time.map_or(0.0, |(start, end)| end - start);
            assert!((seconds * 1e6 - micros).abs() < 2.5, "{path:?}: {name}: {seconds} s is not {micros} µs");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn four_versions_of_one_corpus_suite_agree() {
    let untimed = |path: &PathBuf| {
        let mut trace = read_file(path).unwrap();
        for sequence in &mut trace.sequences {
            sequence.seconds = None;
            sequence.messages.iter_mut().for_each(|message| message.time = None);
        }
        trace
    };
    let traces: Vec<Trace> =
        corpus().iter().filter(|p| p.to_string_lossy().contains("quickstart")).map(untimed).collect();
    assert_eq!(traces.len(), 4);
    traces.iter().for_each(|trace| assert_eq!(trace, &traces[0]));
}
