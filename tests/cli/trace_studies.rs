//! Studies on traces.

use crate::Folder;

const TRACE: &str = "t1\ta\t1\nt1\tb\t1\nt2\ta\t1\nt2\tb\t1\nt2\tc\t1\nt3\tc\t1\nt3\tb\t1\n";
const STUDY: &str = "[[traces]]\nfile = 'night.txt'\n[[reduce]]\ntechnique = 'prefix'\n";

#[test]
fn a_study_runs_on_a_trace_file_and_is_redrawn_without_it() {
    let own =
        "[[reduce]]\nlabel = 'own'\ncommand = ['sh', '-c', 'grep \"m3 m2\" $0/details/sequences.csv | cut -d, -f1']";
    let folder = Folder::new(&[("night.txt", TRACE), ("study.toml", &format!("{STUDY}{own}"))]);
    folder.stdout(&["run", "study.toml", "--out", "out"]);
    let chosen = folder.read("out/stored/chosen.csv");
    assert!(chosen.ends_with("test\nnight,pool,prefix,,t2\nnight,pool,prefix,,t3\nnight,pool,own,,t3\n"), "{chosen}");
    assert!(folder.read("out/tables/traces.csv").contains("night,pairwise,3,7,3,1,3,2,4,"));
    assert!(folder.read("out/index.html").contains("night.html"));

    let before = folder.snapshot("out");
    ["night.txt", "out/traces/night.html"].iter().for_each(|it| std::fs::remove_file(folder.path(it)).unwrap());
    folder.stdout(&["report", "out"]);
    assert!(folder.snapshot("out") == before);

    folder.write("night.txt", TRACE);
    folder.write("study.toml", &format!("{STUDY}[[traces]]\nfile = 'night.txt'"));
    folder.refuses(&["run", "study.toml"], "cannot be named");
    folder.write("study.toml", &format!("{STUDY}[[tables]]\nkind = 'planted'"));
    folder.refuses(&["run", "study.toml"], "no subject is a synthetic trace");
}

#[test]
fn only_the_pairwise_mode_finds_a_setup_inside_another() {
    let parameters = "seed = 1\ntests = 9\nactions = 100000\nbody = { min = 2, max = 2 }
        milliseconds = { min = 100, max = 100 }
        setups = [{ name = 'a', length = 4, tests = 6 }, { name = 'b', after = 'a', length = 1, tests = 2 }]";
    let study = STUDY.replace("night.txt", "made.toml") + "[[tables]]\nkind = 'planted'\nsubject = 'made'";
    let folder = Folder::new(&[("made.toml", parameters), ("study.toml", &study)]);
    folder.stdout(&["run", "study.toml", "--out", "out"]);
    folder.stdout(&["report", "out"]);
    let table = folder.read("out/tables/planted-and-found-in-the-synthetic-trace.csv");
    let expected = [
        "pairwise,a,setup,4,8,8,1,1,1",
        "pairwise,b,setup,5,2,2,1,2,0",
        "whole,a,setup,4,8,0,0,,1",
        "whole,b,setup,5,2,2,1,1,0",
    ];
    let caveat = "made: The trace is synthetic: it was generated, and no program ran.";
    assert_eq!(table.lines().skip(1).collect::<Vec<_>>(), expected.map(|row| format!("{row},\"{caveat}\"")));
}

#[test]
fn sequences_survive_an_import() {
    let faults = "test,F1\nt3,1\nt1,0\nt2,1\n";
    let folder = Folder::new(&[("night.txt", TRACE), ("study.toml", STUDY), ("faults.csv", faults)]);
    folder.stdout(&["run", "study.toml", "--out", "out"]);
    let dataset = "out/stored/datasets/night";
    folder.stdout(&["import", "table", "faults.csv", "--as", "faults", "--out", dataset]);
    let sequences = folder.read(&format!("{dataset}/details/sequences.csv"));
    assert_eq!(sequences, "test,messages\nt1,m1 m2\nt2,m1 m2 m3\nt3,m3 m2\n");
}

#[test]
fn repeats_are_drawn_by_length_and_their_browser_leads_back() {
    let figures =
        "[[figures]]\nnumber = '1'\nkind = 'repeat-lengths'\n[[figures]]\nnumber = '2'\nkind = 'repeat-durations'";
    let folder = Folder::new(&[("night.txt", TRACE), ("study.toml", &format!("{STUDY}{figures}"))]);
    folder.stdout(&["run", "study.toml", "--out", "out"]);
    // The repeats are b, which occurs three times, and c and a b, twice each. Every message takes a second.
    let page = folder.read("out/index.html");
    assert!(page.contains("finds 3 repeats with 7 occurrences") && page.contains("a slope of 1.000 seconds"), "{page}");
    assert!(page.find("traces/night.html").unwrap() < page.find("<figure").unwrap());
    assert!(folder.read("out/traces/night.html").replace("&#x2f;", "/").contains("href=\"../index.html\""));

    folder.write("study.toml", &format!("{STUDY}{figures}\nmode = 'whole'"));
    folder.refuses(&["run", "study.toml"], "searched in the pairwise mode only");
}
