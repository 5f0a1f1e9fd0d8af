//! CTest's properties, against `ctest` itself.

use crate::*;

const TOOL: &str = r#"#include <stdio.h>
#include <stdlib.h>
int twice(int);
int main(int count, char **words) {
    const char *number = count > 1 ? words[1] : getenv("NUMBER");
    printf("twice is %d\n", twice(atoi(number)));
    return count > 2 ? atoi(words[2]) : 0;
}
"#;
const LISTS: &str = r#"cmake_minimum_required(VERSION 3.22)
project(p C)
enable_testing()
add_executable(tool tests/tool.c lib.c)
add_executable(unbuilt EXCLUDE_FROM_ALL tests/tool.c lib.c)
function(entry name)
  cmake_parse_arguments(PARSE_ARGV 1 IT "" "" "RUN;WITH")
  add_test(NAME "${name}" COMMAND ${IT_RUN})
  set_tests_properties("${name}" PROPERTIES LABELS all ${IT_WITH})
endfunction()
set(tool $<TARGET_FILE:tool>)
entry("passes (by) pattern" RUN tool 3 9 WITH PASS_REGULAR_EXPRESSION "is 6")
entry(no_bad_word RUN tool 3 WITH FAIL_REGULAR_EXPRESSION "is [0-5]")
entry(will_fail RUN sh -c "${tool} 5 | grep -v 10" WITH WILL_FAIL TRUE)
entry(environment RUN sh -c "${tool} | grep 'is 82'" WITH ENVIRONMENT NUMBER=4 ENVIRONMENT_MODIFICATION NUMBER=string_append:1)
entry(folder RUN sh -c "${tool} `cat number` | grep 14" WITH WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/tests)
entry(needs_fixture RUN grep "is 4" made WITH FIXTURES_REQUIRED made)
entry(setup RUN sh -c "${tool} 2 > made" WITH FIXTURES_SETUP made)
entry(cleanup RUN rm made WITH FIXTURES_CLEANUP made)
entry(first RUN sh -c "${tool} 1 > earlier")
entry(second RUN grep 2 earlier WITH DEPENDS first)
entry(merely_later RUN true WITH DEPENDS first)
entry(disabled RUN tool 1 WITH DISABLED TRUE)
entry(skipped RUN tool 1 42 WITH SKIP_RETURN_CODE 42)
entry(says_skipped RUN tool 1 WITH SKIP_REGULAR_EXPRESSION twice)
entry(broken RUN tool 21 1)
entry(missing RUN unbuilt)
"#;

#[test]
#[ignore = "needs cmake"]
fn folders_environments_fixtures_and_rules_hold() {
    let dir = bare(&[("CMakeLists.txt", LISTS), ("lib.c", LIBRARY), ("tests/tool.c", TOOL), ("tests/number", "7")]);
    let dataset = measured(&dir);
    let mut left_out = set_aside(&dataset);
    left_out.sort_unstable();
    let expected = [
        ("broken", "run alone on the original, it fails, and prints \"twice is 42\""),
        ("disabled", "it is disabled"),
        ("missing", "the build has not made its program"),
        ("says_skipped", "it skips itself"),
        ("skipped", "it skips itself"),
    ];
    assert_eq!((dataset.tests.len(), &left_out[..]), (11, &expected[..]));
    assert_eq!([functions(&dataset, "second"), functions(&dataset, "merely_later")], [vec!["twice"], vec![]]);

    // `n + n` becomes `n - n`, and ctest says which tests fail.
    let (copy, kills) = (copy_of(&dir), dataset.kills.as_ref().unwrap());
    let mutant = dataset.details.mutants.iter().find(|mutant| mutant.replacement == "n - n").unwrap();
    let column = kills.columns().iter().position(|name| *name == mutant.mutant).unwrap() as u32;
    let run_all = |passes: &dyn Fn(usize) -> bool| {
        assert!(succeeds(copy.path(), &format!("rm -rf build; {}", dataset.provenance["build"])));
        let report = Command::new("ctest").current_dir(copy.path().join("build")).output().unwrap().stdout;
        for (test, name) in dataset.tests.iter().enumerate() {
            let line = String::from_utf8_lossy(&report)
                .lines()
                .find(|line| line.contains(&format!(": {name} .")))
                .map(String::from);
            assert_eq!(line.unwrap().contains("Passed"), passes(test), "{name}");
            assert_eq!(succeeds(copy.path(), &dataset.attributes["command"][test]), passes(test), "{name}");
        }
    };
    run_all(&|_| true);
    fs::write(copy.path().join("lib.c"), LIBRARY.replace("n + n", "n - n")).unwrap();
    run_all(&|test| !kills.row(test).contains(&column));
    assert_eq!(kills.column_counts()[column as usize], 7);
}
