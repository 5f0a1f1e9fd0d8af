//! A run that is interrupted or killed leaves nothing behind, and the next one resumes.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use crate::Folder;

/// While the file `hold` is there, it hangs in a child of its own, as a driver does in the compiler proper.
const COMPILER: &str = r#"here=$(dirname "$0")
case "$*" in *" -E "*a.c) echo "$*" >> "$here/log"; if [ -e "$here/hold" ]; then sleep 60; fi;; esac
exec ${CXX:-c++} "$@"
"#;
const SMALL: &str = "int main(int argc, char **argv) { return argc < 2; }";

fn bench(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(files);
    fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

/// Starts it as a shell starts a job, in a process group of its own.
fn start(folder: &Folder, arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitelab"));
    command.current_dir(&folder.0).env("SUITELAB_CACHE", folder.path("cache")).env("TMPDIR", folder.path("tmp"));
    // SAFETY: `signal` may be called after a fork. A test run in the background inherits an ignored SIGINT.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    command.args(arguments).args(["--jobs", "1"]).process_group(0).stdout(Stdio::null()).spawn().unwrap()
}

/// The names of the processes that work in the folder, run a program from it or name it in their arguments.
fn processes(folder: &Folder) -> Vec<String> {
    let root = folder.0.path().canonicalize().unwrap();
    let name_if_ours = |process: fs::DirEntry| {
        let read = |file| fs::read_to_string(process.path().join(file)).ok();
        let is_here = |link| fs::read_link(process.path().join(link)).is_ok_and(|path| path.starts_with(&root));
        (is_here("cwd") || is_here("exe") || read("cmdline")?.contains(root.to_str()?))
            .then(|| Some(read("comm")?.trim().to_owned()))?
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(name_if_ours).collect()
}

#[track_caller]
pub(crate) fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let mut tries = 0..6000;
    while !holds() {
        assert!(tries.next().is_some(), "waited in vain until {what}");
        sleep(Duration::from_millis(20));
    }
}

/// Signals the run's group, as a terminal does, once a process called `name` is there.
fn interrupt(folder: &Folder, mut run: Child, name: &str, signal: i32) {
    wait_until("the run hangs", || processes(folder).iter().any(|process| process == name));
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 1);
    // SAFETY: the group is that of a child which has not been waited for.
    assert_eq!(unsafe { libc::kill(-(run.id() as i32), signal) }, 0);
    assert_eq!(run.wait().unwrap().signal(), Some(signal));
    wait_until("no process is left", || processes(folder).is_empty());
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_signal_ends_the_compilers_and_finished_subjects_stay_finished() {
    let manifest = "sources = ['a.c']\ncompiler = 'sh ./cc.sh'\ntests = [{ stdin = '' }, { args = ['x'] }]";
    let study = "subjects = ['a', 'b']\n[[reduce]]\ntechnique = 'greedy'\ncriteria = ['line']";
    let folder = bench(&[("study.toml", study), ("b/hold", "")]);
    for name in ["a", "b"] {
        for (file, text) in [("subject.toml", manifest), ("a.c", SMALL), ("cc.sh", COMPILER)] {
            folder.write(&format!("{name}/{file}"), text);
        }
    }
    let arguments = ["run", "study.toml", "--out", "out"];
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        interrupt(&folder, start(&folder, &arguments), "sleep", signal);
    }
    assert!(!folder.path("out").exists());
    assert_eq!([folder.read("a/log").lines().count(), folder.read("b/log").lines().count()], [1, 3]);
}

#[test]
fn a_kill_ends_the_cells_and_finished_batches_stay_finished() {
    // Each fault changes a global, so it is a program and a batch of its own. While the file `hold` is there,
    // the first one prints and the second one hangs, with a child in another session.
    let source = r#"#include <stdio.h>
        #include <sys/prctl.h>
        #include <unistd.h>
        int version = 0;
        int main(void) {
            if (version == 0 || access(HOLD, F_OK)) return 0;
            if (version == 1) return puts("held");
            if (!fork()) { setsid(); prctl(PR_SET_NAME, "straggler"); }
            sleep(60);
        }"#;
    let fault = |version| format!("[[faults]]\nline = 5\nfind = '0'\nreplace = '{version}'\n");
    let folder = bench(&[("gate/hold", "")]);
    // A cell sees only those parts of /tmp that its test names.
    let manifest =
        format!("sources = ['a.c']\noperators = ['bitwise']\ntests = [{{ args = [{:?}] }}]\n", folder.path("gate"));
    folder.write("a/subject.toml", &format!("{manifest}{}{}", fault(1), fault(2)));
    folder.write("a/a.c", &format!("#define HOLD {:?}\n{source}", folder.path("gate/hold")));
    let arguments = ["measure", "a", "--out", "out"];
    interrupt(&folder, start(&folder, &arguments), "straggler", libc::SIGKILL);

    fs::remove_file(folder.path("gate/hold")).unwrap();
    assert!(start(&folder, &arguments).wait().unwrap().success());
    assert!(folder.read("out/details/fault_outcomes.csv").ends_with(",different,same\n"));
    let entries = fs::read_dir(folder.path("cache")).unwrap().flatten().filter(|entry| entry.file_name() != "cells");
    assert_eq!(entries.count(), 1);
}

#[test]
fn a_project_resumes_after_ctrl_c_unless_a_file_has_changed() {
    // While the file `hold` is there, the first fault fails and the second hangs, with a child in another session.
    let test = r#"#include <sys/prctl.h>
        #include <unistd.h>
        int get(void);
        int main(int count, char **words) {
            if (get() == 0 || access(words[1], F_OK)) return 0;
            if (get() == 1) return 1;
            if (!fork()) { setsid(); prctl(PR_SET_NAME, "straggler"); }
            sleep(60);
        }"#;
    for (data, expected) in [("old", ",different,same\n"), ("new", ",same,same\n")] {
        let library = "int version = 0;\nint get(void) { return version; }";
        let folder = bench(&[("gate/hold", ""), ("p/test.c", test), ("p/lib.c", library), ("p/data", "old")]);
        let fault = |version| format!("[[faults]]\nfile = 'lib.c'\nline = 1\nfind = '0'\nreplace = '{version}'\n");
        let project = format!(
            "[project]\nbuild = 'cc *.c'\n[[tests]]\ncommand = './a.out {}'",
            folder.path("gate/hold").display()
        );
        folder.write("p/subject.toml", &format!("{project}\n{}{}", fault(1), fault(2)));
        let arguments = ["measure", "p", "--out", "p/out", "--sample", "0"];
        interrupt(&folder, start(&folder, &arguments), "straggler", libc::SIGINT);

        fs::remove_file(folder.path("gate/hold")).unwrap();
        folder.write("p/data", data);
        assert!(start(&folder, &arguments).wait().unwrap().success());
        assert!(folder.read("p/out/details/fault_outcomes.csv").ends_with(expected));
        assert_eq!(fs::read_dir(folder.path("cache/cells")).unwrap().count(), 0);
    }
}

#[test]
fn only_old_scratch_folders_that_nobody_holds_are_swept() {
    let folder = bench(&[("a/subject.toml", "sources = ['a.c']\ntests = [{ stdin = '' }]"), ("a/a.c", SMALL)]);
    let names = ["suitelab-scratch-stale", "suitelab-scratch-held", "suitelab-scratch-new", "suitelab-results"];
    let [stale, held, _, other] = names.map(|name| {
        folder.write(&format!("tmp/{name}/file"), "");
        File::open(folder.path("tmp").join(name)).unwrap()
    });
    [&stale, &held, &other].iter().for_each(|old| old.set_modified(SystemTime::UNIX_EPOCH).unwrap());
    held.lock().unwrap();
    assert!(start(&folder, &["measure", "a", "--out", "out"]).wait().unwrap().success());
    wait_until("no process is left", || processes(&folder).is_empty());
    assert_eq!(names.map(|name| folder.path("tmp").join(name).exists()), [false, true, true, true]);
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 3);
}

#[test]
fn a_kernel_without_landlock_is_named_on_the_terminal_only() {
    let folder = bench(&[("a/subject.toml", "sources = ['a.c']\ntests = [{ stdin = '' }]"), ("a/a.c", SMALL)]);
    folder.stdout(&["measure", "a", "--out", "with"]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitelab"));
    // SAFETY: the closure only makes system calls, on memory that outlives them.
    unsafe {
        command.pre_exec(|| {
            // Load the call's number, and answer Landlock's as such a kernel does.
            let rule = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
            let mut rules = [
                rule(libc::BPF_LD | libc::BPF_ABS, 0, 0),
                rule(libc::BPF_JMP | libc::BPF_JEQ, 1, libc::SYS_landlock_create_ruleset as u32),
                rule(libc::BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
                rule(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
            ];
            let filter = libc::sock_fprog { len: 4, filter: rules.as_mut_ptr() };
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &filter);
            Ok(())
        })
    };
    let output = command.current_dir(&folder.0).args(["measure", "a", "--out", "without", "--no-cache"]).output();
    assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("this kernel has no Landlock"));
    assert_eq!(folder.snapshot("with"), folder.snapshot("without"));
}
