//! The page of repeats: its bytes, and what Chromium shows when `browser.js` uses it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use suitelab_traces::{Mode, Phase, Trace, browser, find_repeats};

const MARKUP: [&str; 4] = [
    "</script><img src=x onerror=document.title=1>",
    "<!--<script>",
    "{{ title }} {% if %} ${x}",
    "&lt; \" \\ \u{2028} 😀",
];

fn page(trace: &Trace, title: &str) -> String {
    browser(trace, &find_repeats(trace, Mode::Pairwise, 2).unwrap(), title, None).unwrap()
}

/// Small enough to work out by hand. A message takes a second, unless it says otherwise.
fn shop() -> Trace {
    let tests = [
        ("buy", "open login:2 menu search cart pay quit:0.5 close:0.5"),
        ("browse", "open login:4 menu search cart look quit:0.5 close:0.5"),
        ("admin", "sudo open login:2 menu search users"),
        ("poller", "start poll:0.25 wait:2 poll:0.25 wait:2 poll:0.25 wait:2 poll:0.25 wait:2 poll:0.25 wait:2 stop"),
        ("smoke", "ping:0.1 pong:0.1"),
        ("health", "boot ping:0.1 pong:0.1 halt"),
    ];
    let mut trace = Trace::from_messages(tests.iter().flat_map(|&(test, messages)| {
        messages.split(' ').map(move |message| {
            let (text, seconds) = message.split_once(':').unwrap_or((message, "1"));
            (test, text, Some(seconds.parse().unwrap()))
        })
    }));
    trace.paths = vec!["Start > Open Shop".into()];
    trace.payloads = vec!["user=ann role=guest".into(), "user=bob role=guest".into()];
    for (payload, sequence) in (0..2).zip(&mut trace.sequences) {
        sequence.messages[0].path = Some(0);
        sequence.messages[1].payload = Some(payload);
        sequence.messages[6..].iter_mut().for_each(|message| message.phase = Phase::Teardown);
    }
    trace
}

/// Markup wherever a trace has text, and no times.
fn markup() -> Trace {
    let mut trace = Trace::from_messages(MARKUP[..2].iter().flat_map(|test| MARKUP.map(|text| (test, text, None))));
    trace.paths = vec![MARKUP[0].into()];
    trace.payloads = vec![MARKUP[0].into()];
    let message = &mut trace.sequences[0].messages[0];
    (message.path, message.payload) = (Some(0), Some(0));
    trace
}

/// 5,000 repeats of six messages, each in two of 500 tests and parted from the next by a message of its own.
fn large() -> Trace {
    Trace::from_messages((0..10_000).flat_map(|block| {
        let repeat = block % 5000;
        (0..7).map(move |step| {
            let text = if step < 6 { format!("step {step} of r{repeat}.") } else { format!("gap {block}") };
            (format!("test {}", block / 20), text, Some(f64::from(repeat + 1) / 1000.0))
        })
    }))
}

#[test]
fn the_same_trace_gives_the_same_bytes() {
    assert_eq!(page(&shop(), "Shop"), page(&shop(), "Shop"));
}

#[test]
fn text_adds_no_tag() {
    let tags = |page: String| page.matches('<').count();
    assert_eq!(tags(page(&markup(), MARKUP[0])), tags(page(&shop(), "Shop")));
}

#[test]
fn repeats_of_another_trace_are_refused() {
    let repeats = find_repeats(&shop(), Mode::Pairwise, 2).unwrap();
    let error = browser(&markup(), &repeats, "", None).unwrap_err();
    assert!(error.to_string().contains("repeat 1 does not lie in this trace"), "{error}");
}

#[test]
#[ignore = "needs chromium"]
fn each_feature_works_in_chromium() {
    let folder = tempfile::tempdir().unwrap();
    let pages = [
        ("shop", page(&shop(), "Shop")),
        ("markup", page(&markup(), MARKUP[0])),
        ("large", page(&large(), "Large")),
        ("none", page(&Trace::from_messages([("t", "a", None)]), "None")),
        ("empty", page(&Trace::default(), "Empty")),
    ];
    let watch = "<head><script>const errors = []; onerror = (message) => errors.push(message);</script>";
    let driver = format!("<script>{}</script></body>", include_str!("browser.js"));
    for (name, page) in pages {
        let page = page.replace("<head>", watch).replace("</body>", &driver);
        fs::write(folder.path().join(format!("{name}.html")), page).unwrap();
    }
    let is_root = folder.path().metadata().unwrap().uid() == 0;
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"])
        .args(["--disable-component-update", "--disable-sync", "--window-size=1280,800", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(format!("file://{}/shop.html?0", folder.path().display()))
        .output()
        .expect("chromium is on the PATH");
    let shown = String::from_utf8_lossy(&output.stdout);
    let verdict: String = shown.chars().take(3000).collect();
    assert!(
        verdict.contains("<body>all visits passed</body>"),
        "{verdict}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
