//! `run --executor slurm`. `.ci/slurm` starts a cluster for it.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::shards::{OWN, assert_as_local, study};
use crate::signals::wait_until;

/// Shells and Slurm's patterns for logs must both leave it alone.
const OUT: &str = "it's 100%j $(touch oops)";
/// Task 2 waits while the file `hold` is there, and is killed if the file `kill` is.
const HAZARDS: &str = r#"if [ "$SLURM_ARRAY_TASK_ID" = 2 ]; then
    echo "$SLURM_JOB_PARTITION $SLURM_MEM_PER_NODE $(squeue -h -j "${SLURM_ARRAY_JOB_ID}_2" -o %l)" > granted
    while [ -e hold ]; do touch held; sleep 0.1; done
    if [ -e kill ]; then echo 'last words' >> "/proc/$PPID/fd/2"; kill -KILL $PPID; fi
fi
"#;

#[test]
#[ignore = "needs Slurm"]
fn on_a_cluster_the_result_is_the_local_one_after_a_ctrl_c_and_a_killed_task() {
    let Ok(partition) = env::var("SUITELAB_TEST_PARTITION") else {
        // Unlike `eprintln!`, this is shown for a test that passes.
        return writeln!(std::io::stderr(), "skipped: $SUITELAB_TEST_PARTITION names no partition of Slurm").unwrap();
    };
    let folder = study("subjects = ['sum']\ndatasets = ['data']");
    let slurm = format!("[slurm]\nshards = 3\npartition = '{partition}'\ntime = '5:00'\nmemory = '200M'\n");
    folder.write("study.toml", &(folder.read("study.toml") + &slurm));
    folder.write("own.sh", &format!("{HAZARDS}{OWN}"));
    let start = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_suitelab"));
        command.current_dir(&folder.0).env("SUITELAB_CACHE", folder.path("cache"));
        command.args(["run", "study.toml", "--executor", "slurm", "--out", OUT]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    let has_jobs = || {
        let folders = text(Command::new("squeue").args(["-h", "-o", "%Z"]).output().unwrap().stdout);
        folders.contains(folder.0.path().file_name().unwrap().to_str().unwrap())
    };
    let has_part = |number: u32| folder.path(&format!("{OUT}.parts/shard-{number}-of-3.json.gz")).exists();

    folder.write("hold", "");
    let run = start();
    wait_until("only task 2 is left", || folder.path("held").exists() && has_part(1) && has_part(3));
    assert!(has_jobs());
    // SAFETY: the process is a child which has not been waited for.
    assert_eq!(unsafe { libc::kill(run.id() as i32, libc::SIGINT) }, 0);
    assert_eq!(run.wait_with_output().unwrap().status.signal(), Some(libc::SIGINT));
    wait_until("the jobs are cancelled", || !has_jobs());
    assert_eq!(folder.read("granted"), format!("{partition} 200 5:00\n"));

    fs::rename(folder.path("hold"), folder.path("kill")).unwrap();
    let killed = start().wait_with_output().unwrap();
    let said = text(killed.stderr);
    assert_eq!(killed.status.code(), Some(1), "{said}");
    for words in [": 1 of 3 shards\n", "1 task did not finish:\n  shard 2/3 (job ", "shard-2.log\n    last words"] {
        assert!(said.contains(words), "{said}");
    }
    wait_until("no job waits for the killed one", || !has_jobs());
    assert!(!has_part(2) && !folder.path(OUT).exists());

    fs::remove_file(folder.path("kill")).unwrap();
    let done = start().wait_with_output().unwrap();
    let said = text(done.stderr);
    assert!(done.status.success() && said.contains(": 1 of 3 shards\n"), "{said}");
    assert_eq!(text(done.stdout), format!("16 trials: 16 finished, 0 missing\n{OUT}/index.html\n"));
    assert_as_local(&folder, OUT);
    assert!(!folder.path("oops").exists());
}

#[test]
fn a_wrong_table_or_a_machine_without_slurm_is_refused() {
    let folder = study("datasets = ['data']");
    let run = ["run", "study.toml", "--executor", "slurm"];
    let output = folder.command(&run).env("PATH", folder.path("data")).assert().code(2).get_output().clone();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot run squeue"));

    let text = folder.read("study.toml");
    for (line, words) in [
        ("shards = 0", "study.toml:12: shards is 0"),
        ("partiton = 'a'", "did you mean \"partition\""),
        ("options = ['--qos', 'long']", "\"long\" is no option"),
    ] {
        folder.write("study.toml", &format!("{text}[slurm]\n{line}"));
        folder.refuses(&["run", "study.toml"], words);
    }
}

/// Stand-ins for Slurm's commands, with a folder of pending jobs for each cluster. Like Slurm, they take the last
/// `--clusters`, number each cluster's jobs apart, and choose the emptiest of several.
const MOCK: &str = r#"#!/bin/sh
clusters=; [ "${0##*/}" = sbatch ] && clusters=$SBATCH_CLUSTERS
for word; do
    case $word in --clusters=*) clusters=${word#*=};; -M*) clusters=${word#-M};; --dependency=*) after=${word#*:};; esac
done
for name in $(echo "${clusters:-home}" | tr , ' '); do
    mkdir -p "queues/$name"
    case ${0##*/} in
    squeue) ls "queues/$name" | sed 's/$/ 1 PENDING/';;
    scancel) rm -f "queues/$name"/*;;
    sbatch) [ -n "$best" ] && [ "$(ls "queues/$best" | wc -l)" -le "$(ls "queues/$name" | wc -l)" ] || best=$name;;
    esac
done
[ "${0##*/}" = sbatch ] || exit 0
[ -z "$after" ] || [ -e "queues/$best/$after" ] || { echo 'Job dependency problem' >&2; exit 1; }
id=$(($(ls "queues/$best" | wc -l) + 1)); touch "queues/$best/$id"; echo "$id${clusters:+;$best}"
"#;

#[test]
fn jobs_on_another_cluster_are_followed_resumed_and_cancelled() {
    for (options, variable) in [("'--clusters=far,wide'", ""), ("'-M', 'far'", ""), ("'-M far'", ""), ("", "far,wide")]
    {
        let folder = study("datasets = ['data']");
        let text = folder.read("study.toml");
        folder.write("study.toml", &format!("{text}[slurm]\noptions = [{options}]\n"));
        folder.write("bin/mock", MOCK);
        let install = "for name in sbatch squeue scancel; do install mock $name; done";
        assert!(Command::new("sh").args(["-c", install]).current_dir(folder.path("bin")).status().unwrap().success());
        let start = |variable: &str| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_suitelab"));
            command.env("PATH", format!("{}:{}", folder.path("bin").display(), env::var("PATH").unwrap()));
            command.current_dir(&folder.0).env("SBATCH_CLUSTERS", variable).args([
                "run",
                "study.toml",
                "--executor",
                "slurm",
            ]);
            command.stderr(fs::File::create(folder.path("said")).unwrap()).spawn().unwrap()
        };
        let jobs = || folder.snapshot("queues").into_keys().map(|job| job.display().to_string()).collect::<Vec<_>>();

        let mut first = start(variable);
        wait_until("the jobs are submitted", || folder.read("said").contains("the merge"));
        first.kill().unwrap();
        first.wait().unwrap();
        assert_eq!(jobs(), ["far/1", "far/2"]);

        // The next run finds them though it asks for no cluster.
        folder.write("study.toml", &text);
        let mut second = start("");
        wait_until("it waits for them", || folder.read("said").contains("waiting for 2 tasks"));
        // SAFETY: the process is a child which has not been waited for.
        assert_eq!(unsafe { libc::kill(second.id() as i32, libc::SIGINT) }, 0);
        assert_eq!(second.wait().unwrap().signal(), Some(libc::SIGINT));
        assert_eq!(jobs(), [""; 0]);
    }
}
