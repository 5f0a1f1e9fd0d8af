//! What build systems write in `compile_commands.json` must measure as the bare sources do.

use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{fault, subject};
use crate::{detected, measured, refuses, write};

const MAIN: &str = "#include <stdio.h>\n#include \"cap.h\"\n\
                    int main(int argc, char **argv) { printf(\"%d\", cap(argc)); return 0; }\n";
const HEADER: &str = "#pragma once\nstatic inline int cap(int n) {\n if (n > 2) return 2;\n return n;\n}\n";
const DATABASE: &str = "build/compile_commands.json";

fn project(keys: &str) -> TempDir {
    let tests = "name = 'a'\ntests = [{}, { args = ['x', 'y'] }]";
    let manifest = format!("{keys}\n{tests}{}", fault("F", "include/cap.h", 3, "return 2", "return 3"));
    subject(&manifest, &[("main.c", MAIN), ("include/cap.h", HEADER)])
}

/// Writes entries of a file and a command, which run in `build`. `HERE` stands for the subject's folder.
fn write_database(dir: &TempDir, entries: &[(&str, &str)]) {
    let entry = |(file, command): &(&str, &str)| json!({ "directory": "HERE/build", "file": file, "command": command });
    let text = json!(entries.iter().map(entry).collect::<Vec<_>>()).to_string();
    write(dir.path(), DATABASE, text.replace("HERE", dir.path().to_str().unwrap()));
}

#[test]
fn the_habits_of_build_systems_change_nothing() {
    let bare = measured(&project("sources = ['main.c']\nincludes = ['include']\ncompiler = 'gcc'"));
    assert_eq!((detected(&bare), bare.criterion("branch").unwrap().width()), (vec![vec![], vec!["F"]], 2));
    let dir = project(&format!("compile_commands = '{DATABASE}'\ncompiler = 'gcc'"));
    let root = dir.path().display();
    let precompiled = format!("#pragma GCC system_header\n#include <stdio.h>\n#include \"{root}/include/cap.h\"\n");
    write(dir.path(), "build/a.dir/cmake_pch.h", precompiled);
    write(dir.path(), "build/a.p/a-unity0.c", format!("#include<{root}/main.c>\n"));
    write(dir.path(), "build/outer.rsp", "@inner.rsp -fPIC");
    write(dir.path(), "build/inner.rsp", "-I../include");
    write(dir.path(), "absent/stdio.h", "#error this is not build/absent");

    let compiles = |flags: &str| format!("ccache cc {flags} -o main.o -c ../main.c");
    let meson_header = ("../include/cap.h", "cc -o a.p/cap.h.gch -c ../include/cap.h");
    for flags in [
        "-I../include -fsanitize=address,undefined -fno-sanitize-recover=all -fprofile-generate -pg -fno-pie -pthread",
        "-I../include -O3 -flto=auto -fno-fat-lto-objects -ffile-prefix-map=HERE=. -ftime-trace -fstack-usage",
        "-I../include -fmodules-ts -fmodule-mapper=m.modmap -MD -fdeps-format=p1689r5 @main.o.modmap",
        "-I../include -Winvalid-pch -include HERE/build/a.dir/cmake_pch.h",
        "-I../include -Xclang -include-pch -Xclang a.dir/cmake_pch.h.pch -Xclang -include -Xclang a.dir/cmake_pch.h",
        "-Ia.p -I../include -fpch-preprocess -include cap.h",
        "-I../include -include-pch a.p/cap.h.gch -Xclang -fno-pch-timestamp",
        "-Iabsent -isystem HERE/include",
        "@outer.rsp other.c other.o",
    ] {
        let cmake_header = ("a.dir/cmake_pch.h.c", "cc -x c-header -o a.dir/cmake_pch.h.gch -c a.dir/cmake_pch.h.c");
        let module = ("std.cc", "c++ -fmodule-only -o std.bmi -c std.cc");
        write_database(&dir, &[cmake_header, meson_header, module, ("../main.c", &compiles(flags))]);
        assert!(measured(&dir) == bare, "{flags}");
    }
    write_database(&dir, &[("a.p/a-unity0.c", "cc -I../include -c a.p/a-unity0.c")]);
    assert!(measured(&dir) == bare);

    write(dir.path(), "build/inner.rsp", "@outer.rsp");
    for (flags, words) in [("@outer.rsp", "includes itself"), ("@unwritten.rsp", "build the project first")] {
        write_database(&dir, &[("../main.c", &compiles(flags))]);
        refuses(&dir, "", words);
    }
}

#[test]
fn a_source_has_the_language_and_the_compiler_of_its_entry() {
    let source = "#include <stdio.h>\nint main() { printf(\"%d %d\", (int)sizeof 'a', N); return 0; }\n";
    for (command, printed) in [
        ("cc -DN=1 -x c++", "1 1"),
        ("g++ -DN=1", "1 1"),
        ("g++ -DN=1 -x c", "4 1"),
        ("/absent/gcc -DN=1", "4 1"),
        ("../vax-none-gcc -DN=1", "4 1"),
        ("../gcc-99", "4 99"),
    ] {
        // These variables come before the database.
        if printed == "4 99" && std::env::var_os("CC").is_some() {
            continue;
        }
        let files = [("main.c", source), ("gcc-99", "#!/bin/sh\nexec cc \"$@\" -DN=99\n")];
        let dir = subject(&format!("compile_commands = '{DATABASE}'\noperators = ['bitwise']\ntests = [{{}}]"), &files);
        let install = "chmod +x gcc-99; cp gcc-99 vax-none-gcc";
        assert!(Command::new("sh").args(["-c", install]).current_dir(&dir).status().unwrap().success());
        write_database(&dir, &[("../main.c", &format!("{command} -c ../main.c"))]);
        assert_eq!(measured(&dir).attributes["output"], [printed], "{command}");
    }
}

#[test]
#[ignore = "needs cmake and clang-19"]
fn cmakes_own_databases_change_nothing_before_or_after_its_build() {
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_executable(a main.c)\n\
                 target_include_directories(a SYSTEM PRIVATE include)\n\
                 target_precompile_headers(a PRIVATE <stdio.h> include/cap.h)\n";
    for (compiler, setting) in [("gcc", "C_FLAGS=-fsanitize=address --coverage"), ("clang-19", "UNITY_BUILD=ON")] {
        let bare =
            measured(&project(&format!("sources = ['main.c']\nincludes = ['include']\ncompiler = '{compiler}'")));
        let dir = project(&format!("compile_commands = '{DATABASE}'\ncompiler = '{compiler}'"));
        write(dir.path(), "CMakeLists.txt", lists);
        let setting = format!("-DCMAKE_{setting}");
        for arguments in [&["-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", &setting][..], &["--build", "build"]] {
            let output = Command::new("cmake").args(arguments).env("CC", compiler).current_dir(&dir).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            assert!(measured(&dir) == bare, "{compiler} {arguments:?}");
        }
    }
}
