//! Projects that cannot be measured, and what the user is told.

use suitelab_model::ErrorKind;

use crate::fixture::{measure_one, subject};
use crate::*;

#[test]
fn each_mistake_has_its_place_and_a_way_out() {
    const BUILT: &str = "[project]\nbuild = 'cc lib.c test.c -o test'";
    let test = "int twice(int);\nint main(int count, char **words) { return twice(count) != 2; }";
    for (manifest, expected) in [
        ("[project]\nprograms = ['test']".to_owned(), "no CMakeLists.txt or meson.build, and no `build`"),
        (
            "[project]\nbuild = 'echo no such tool; exit 3'".to_owned(),
            ":2: the project's own build fails (exit status: 3):\n    no such tool",
        ),
        ("[project]\nbuild = 'true'".to_owned(), ":2: suitelab saw the build compile nothing"),
        ("[project]\nbuild = '$(command -pv cc) lib.c test.c'\nprograms = ['a.out']".to_owned(), "without a path"),
        (BUILT.to_owned(), ":2: found no test after the build"),
        (format!("{BUILT}\nprograms = ['tets']"), "did you mean \"test\""),
        (format!("{BUILT}\nlist = 'ls'"), ":1: `list` and `run` go together"),
        (format!("{BUILT}\nlist = 'ls'\nrun = './test'"), "`run` needs {test}"),
        (
            format!("{BUILT}\nlist = 'ls nowhere'\nrun = './test {{test}}'"),
            ":3: `list` fails or names no test; on stderr it prints \"ls: ",
        ),
        (format!("files = ['lob.c']\n{BUILT}\nprograms = ['test']"), "did you mean \"lib.c\""),
        (
            "[project]\nbuild = 'for n in 1 2; do sleep 0.1; echo \"int n$n;\" >n.h; cc -include n.h -fcommon *.c -o t$n; done'\nprograms = ['t?']".to_owned(),
            "the build rewrites n.h between two compiles of lib.c",
        ),
        (format!("flags = ['-O2']\n{BUILT}"), ":1: `flags` does not apply to a project"),
        (format!("{BUILT}\n[[tests]]\nargs = ['x']"), ":3: a project's test has a `command`"),
        (format!("{BUILT}\n[[tests]]\ncommand = './test x'"), "no test is left to measure; of \"./test x\": run alone"),
        (format!("exclude = ['lib.c']\n{BUILT}\nprograms = ['test']"), "no function to measure"),
        (format!("functions = ['twise']\n{BUILT}\nprograms = ['test']"), "did you mean \"twice\""),
    ] {
        let error =
            measure_one(&subject(&manifest, &[("lib.c", LIBRARY), ("test.c", test)]), &Options::default()).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(expected), "{manifest}\n{error}");
    }
}
