//! `--format`, tried on the runners themselves.

use std::process::Command;

use suitelab_formats::read_dataset;

use crate::Folder;

impl Folder {
    /// A dataset of these tests.
    fn with_tests(self, names: &[&str]) -> Self {
        let rows: Vec<_> = names.iter().map(|name| format!("\"{}\",1\n", name.replace('"', "\"\""))).collect();
        self.write("d/line.csv", &format!("test,L1\n{}", rows.concat()));
        self
    }

    /// Writes the file `chosen` for a runner.
    fn choose(&self, format: &str, names: &[&str]) {
        self.write("order", &names.join("\n"));
        let source = match names {
            [] => &["prioritize", "d", "--technique", "original", "--budget", "0%"][..],
            _ => &["evaluate", "d", "--tests", "order"],
        };
        self.write("chosen", &self.stdout(&[source, &["--format", format]].concat()));
    }

    /// The stdout of a shell command, whatever its exit code.
    fn shell(&self, script: &str) -> String {
        let mut command = Command::new("sh");
        let output = command.args(["-c", script]).current_dir(&self.0).output().unwrap();
        eprintln!("{script}\n{}", String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()));
        assert_ne!(output.status.code(), Some(127), "a tool is missing");
        String::from_utf8(output.stdout).unwrap()
    }
}

/// Each test writes its index to `ran`. Every other test is chosen, backwards; then the rest; then none.
fn check(folder: Folder, format: &str, names: &[&str], script: &str, keeps_order: bool) {
    let folder = folder.with_tests(names);
    let half = |parity| (0..names.len()).rev().filter(|at| at % 2 == parity).collect::<Vec<_>>();
    for mut chosen in [half(0), half(1), vec![]] {
        folder.choose(format, &chosen.iter().map(|&at| names[at]).collect::<Vec<_>>());
        folder.write("ran", "");
        folder.shell(script);
        if !keeps_order {
            chosen.sort();
        }
        assert_eq!(folder.read("ran").lines().map(|line| line.parse().unwrap()).collect::<Vec<usize>>(), chosen);
    }
}

const ODD: [&str; 19] = [
    "a;b",
    "<a&b>",
    "--x ${y}",
    "a[1][2]",
    "\\d `e`",
    "a b",
    "a b c",
    "a*",
    "ab1",
    "a?c",
    "axc",
    "a[1]",
    "a1",
    "-A.(x)+$",
    "it's \"q\"",
    "a::b|c",
    "a,é=1",
    "a.c",
    "#1",
];

#[test]
#[ignore = "needs pytest"]
fn pytest_runs_the_chosen_tests_in_order() {
    let cases = ODD.iter().zip(0..).map(|(name, at)| format!("pytest.param({at}, id={name:?}), "));
    let source = format!(
        "import pytest\n@pytest.mark.parametrize('at', [{}])\ndef test_it(at):\n    print(at, file=open('ran', 'a'))\n",
        cases.collect::<Vec<_>>().concat()
    );
    let other = "def test_it():\n    print(19, file=open('ran', 'a'))\n";
    let names =
        ODD.map(|name| format!("my tests/test_a.py::test_it[{}]", name.replace('\\', "\\\\").replace('é', "\\xe9")));
    let names: Vec<_> = names.iter().map(String::as_str).chain(["-x/test_b.py::test_it"]).collect();
    let folder = Folder::new(&[("my tests/test_a.py", &source), ("-x/test_b.py", other)]);
    check(folder, "pytest", &names, "pytest @chosen", true);
}

#[test]
#[ignore = "needs GoogleTest"]
fn googletest_runs_the_chosen_tests_in_its_own_order() {
    let names = ["a", "ab", "a/0", "a/01", "a b", "a[1]", "\"q\"", "(a|b)+$"];
    let source = format!(
        "#include <gtest/gtest.h>\n#include <fstream>\n\
         struct T : testing::Test {{ int at; T(int at) : at(at) {{}}\n\
         void TestBody() override {{ std::ofstream(\"ran\", std::ios::app) << at << '\\n'; }} }};\n\
         int main(int count, char **words) {{ testing::InitGoogleTest(&count, words); int at = 0;\n\
         for (auto name : {{{}}}) {{ testing::RegisterTest(\"S\", name, 0, 0, \"\", 1, [at] {{ return new T(at); }}); at++; }}\n\
         return RUN_ALL_TESTS(); }}\n",
        names.map(|name| format!("{name:?}")).join(", ")
    );
    let folder = Folder::new(&[("t.cpp", &source)]);
    folder.shell("g++ t.cpp -lgtest -pthread -o t");
    let names = names.map(|name| format!("S.{name}"));
    check(folder, "gtest", &names.each_ref().map(String::as_str), "./t --gtest_filter=\"$(cat chosen)\"", false);
}

#[test]
#[ignore = "needs CTest 3.29"]
fn ctest_runs_the_chosen_tests_in_its_own_order() {
    let tests = ODD.iter().zip(0..).map(|(name, at)| format!("add_test([=[{name}]=] sh -c \"echo {at} >> ran\")\n"));
    let folder = Folder::new(&[("CTestTestfile.cmake", &tests.collect::<Vec<_>>().concat())]);
    check(folder, "ctest", &ODD, "ctest --tests-from-file chosen", false);
}

impl Folder {
    /// A project's dataset, from rows of `test`, `ctest`, `framework`, `case`, `program` and `command`.
    fn with_project(self, rows: &[[&str; 6]]) -> Self {
        let line = |row: &[&str; 6]| row.map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(",") + "\n";
        let lines = String::from_iter(rows.iter().map(line));
        self.write("d/tests.csv", &format!("test,ctest,framework,case,program,command\n{lines}"));
        self.with_tests(&rows.iter().map(|row| row[0]).collect::<Vec<_>>())
    }

    /// Writes the file `chosen`, and returns what was said beside it.
    fn choose_and_warn(&self, format: &str, names: &[&str]) -> String {
        self.choose(format, names);
        let result = self.json(&["evaluate", "d", "--tests", "order", "--format", format]);
        result["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap()).collect()
    }
}

/// Two GoogleTest programs that share a name, and a script.
const PROJECT: [[&str; 6]; 6] = [
    ["S.a", "first one", "gtest", "S.a", "one", "./one --gtest_filter=S.a"],
    ["one: S.b", "first one", "gtest", "S.b", "one", "./one --gtest_filter=S.b"],
    ["two: S.b", "second", "gtest", "S.b", "two", "./two --gtest_filter=S.b"],
    ["S.c", "second", "gtest", "S.c", "two", "./two --gtest_filter=S.c"],
    ["script", "script", "", "", "", "echo script >> ran"],
    ["loose", "", "custom", "loose", "", "echo loose >> ran"],
];

#[test]
#[ignore = "needs CTest 3.29 and GoogleTest"]
fn a_projects_tests_run_by_entry_by_case_and_by_command() {
    let source = "#include <gtest/gtest.h>\n#include <fstream>\n\
                  #define CASE(name) TEST(S, name) { std::ofstream(\"ran\", std::ios::app) << PROGRAM #name \"\\n\"; }\n\
                  #ifdef ONE\n#define PROGRAM \"1\"\nCASE(a) CASE(b)\n#else\n#define PROGRAM \"2\"\nCASE(b) CASE(c)\n#endif\n";
    let entries =
        "add_test(\"first one\" ./one)\nadd_test(second ./two)\nadd_test(script sh -c \"echo script >> ran\")";
    let folder = Folder::new(&[("t.cpp", source), ("CTestTestfile.cmake", entries)]).with_project(&PROJECT);
    folder.shell("for p in 'one -DONE' two; do g++ t.cpp -o $p -lgtest_main -lgtest -pthread; done");
    let ran = |script: &str| folder.shell(&format!(": > ran; ({script}) >&2; cat ran")).replace('\n', " ");

    let said = folder.choose_and_warn("ctest", &["script", "one: S.b", "S.a"]);
    assert_eq!(folder.read("chosen"), "script\nfirst one\n");
    assert_eq!(ran("ctest --tests-from-file chosen"), "1a 1b script ");
    assert!(!said.contains("will run"), "{said}");
    let said = folder.choose_and_warn("ctest", &["S.c"]);
    assert_eq!(ran("ctest --tests-from-file chosen"), "2b 2c ");
    assert!(said.contains("1 more test will run, for sharing a CTest entry with a listed one: two: S.b"), "{said}");

    let said = folder.choose_and_warn("gtest", &["one: S.b"]);
    assert_eq!((ran("./one --gtest_filter=\"$(cat chosen)\""), said), ("1b ".into(), String::new()));
    let said = folder.choose_and_warn("gtest", &["one: S.b", "S.c"]);
    assert_eq!(ran("for p in one two; do ./$p --gtest_filter=\"$(cat chosen)\"; done"), "1b 2b 2c ");
    assert!(said.contains("listed one: two: S.b") && said.contains("each needs the filter: one, two"), "{said}");

    assert_eq!(folder.choose_and_warn("sh", &["S.c", "loose", "one: S.b", "script"]), "");
    assert_eq!(ran("sh chosen"), "2c loose 1b script ");
}

#[test]
fn a_projects_test_that_a_runner_cannot_reach_is_refused() {
    let folder = Folder::new(&[("order", "S.a\nloose")]).with_project(&PROJECT);
    let arguments = |format| ["evaluate", "d", "--tests", "order", "--format", format];
    folder.refuses(&arguments("ctest"), "\"loose\" has no CTest entry");
    folder.refuses(&arguments("gtest"), "\"loose\" has no GoogleTest name");
    Folder::new(&[("order", "a")]).with_tests(&["a"]).refuses(&arguments("sh"), "needs the column \"command\"");
}

#[test]
fn a_script_runs_each_command_once_and_apart_and_fails_if_one_does() {
    let rows = [
        ("$(touch name) `touch name`", "echo a >> ran # a comment"),
        ("moves", "cd d && X=1 && export X && echo b >> ../ran && exit 0"),
        ("reads", "cat >> ran; echo \"c$X\" >> ran"),
        ("quotes", "printf '%s\\n' 'it'\\''s $(touch text)' >> ran\necho d >> ran"),
        ("fails", "false '$(touch text) %d'"),
        ("broken", "echo 'unclosed"),
        ("twin", "echo a >> ran # a comment"),
        ("unknown", ""),
    ];
    let folder = Folder::new(&[]).with_project(&rows.map(|(name, command)| [name, "", "unity", "", "", command]));
    let run = |tests: &[usize]| {
        let said = folder.choose_and_warn("sh", &tests.iter().map(|&test| rows[test].0).collect::<Vec<_>>());
        (folder.shell(": > ran; cat chosen | sh 2> errors; echo $?; cat ran"), said)
    };
    let (ran, said) = run(&[1, 0, 2, 6, 3]);
    assert_eq!(ran, "0\nb\na\nc\nit's $(touch text)\nd\n");
    assert!(said.contains("\"twin\" shares its command") && !said.contains("will run"), "{said}");
    let (ran, said) = run(&[4, 5, 0, 7]);
    assert_eq!(ran, "1\na\n");
    assert!(folder.read("errors").starts_with("failed: false '$(touch text) %d'\n"));
    assert!(said.contains("listed one: twin") && said.contains("leaves out: unknown"), "{said}");
    assert!(!folder.path("name").exists() && !folder.path("text").exists());
    folder.choose("sh", &[]);
    assert_eq!(folder.shell(": > ran; sh chosen; echo $?; cat ran"), "0\n");
}

#[test]
#[ignore = "needs Robot Framework"]
fn robot_runs_the_chosen_tests_in_its_own_order() {
    // The last would be a comment.
    let names = &ODD[..18];
    let tests = names.iter().zip(0..).map(|(name, at)| format!("{name}\n    Append To File    ran    {at}\\n\n"));
    let tests = tests.collect::<Vec<_>>().concat();
    let source = format!("*** Settings ***\nLibrary    OperatingSystem\n*** Test Cases ***\n{tests}");
    let script = "robot --argumentfile chosen --output NONE --log NONE --report NONE s.robot";
    check(Folder::new(&[("s.robot", &source)]), "robot", names, script, false);
}

#[test]
#[ignore = "needs Robot Framework"]
fn robot_runs_tests_whose_names_hold_variables() {
    let names = ["In ${A}", "In ${B}", "In c", "\\#1 ${L}[0]"];
    let tests = names.iter().zip(0..).map(|(name, at)| format!("{name}\n    Append To File    ran    {at}\\n\n"));
    let source = format!(
        "*** Settings ***\nLibrary    OperatingSystem\n*** Variables ***\n${{A}}    a\n${{B}}    b\n@{{L}}    x\n\
         *** Test Cases ***\n{}",
        String::from_iter(tests)
    );
    let folder = Folder::new(&[("first/s.robot", &source)]);
    // The tests move after their run, as they do when the output comes from another machine.
    folder.shell("robot --log NONE --report NONE first/s.robot && mv first/s.robot .");
    folder.stdout(&["repeats", "output.xml", "--dataset", "d"]);
    for (chosen, ran) in [(["S.In a", "S.In c"], "0\n2\n"), (["S.In b", "S.#1 x"], "1\n3\n")] {
        folder.choose("robot", &chosen);
        folder.shell("rm ran; robot --argumentfile chosen --output NONE --log NONE --report NONE s.robot");
        assert_eq!(folder.read("ran"), ran);
    }
}

#[test]
#[ignore = "needs pytest"]
fn the_manuals_hook_keeps_the_order_under_a_fixture_of_module_scope() {
    let hook = include_str!("../../docs/runners.md").split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let source = "import pytest\n@pytest.fixture(scope='module', params=[0, 1])\n\
                  def at(request):\n    return request.param\n\
                  def test_a(at):\n    print(at, file=open('ran', 'a'))\n\
                  def test_b(at):\n    print(2 + at, file=open('ran', 'a'))\n";
    let names = ["t.py::test_b[0]", "t.py::test_b[1]", "t.py::test_a[0]", "t.py::test_a[1]"];
    let folder = Folder::new(&[("t.py", source)]).with_tests(&names);
    folder.choose("pytest", &names);
    assert_eq!(folder.shell("pytest @chosen >&2; cat ran; rm ran"), "2\n0\n3\n1\n");
    folder.write("conftest.py", hook);
    assert_eq!(folder.shell("pytest @chosen >&2; cat ran"), "2\n3\n0\n1\n");
}

#[test]
fn a_list_that_may_not_run_as_written_says_so() {
    let warnings = |folder: &Folder, format, budget| {
        let arguments = ["prioritize", "d", "--technique", "original", "--budget", budget, "--format", format];
        String::from_utf8(folder.command(&arguments).assert().success().get_output().stderr.clone()).unwrap()
    };
    let of = |names: &[&str]| Folder::new(&[]).with_tests(names);
    assert!(warnings(&of(&["t::a[x]", "t::a[y]", "t::b[x]"]), "pytest", "100%").contains("moves them together"));
    assert!(!warnings(&of(&["t::a[x]", "t::b[x]", "t::a[y]"]), "pytest", "100%").contains("warning"));
    assert!(warnings(&of(&["S.DISABLED_a"]), "gtest", "100%").contains("also_run_disabled"));

    let test = "<test name='T'><kw name='K'><status status='PASS'/></kw><status status='PASS'/></test>";
    let output = format!("<robot><suite name='S' source='/gone.robot'>{test}{test}</suite></robot>");
    let folder = Folder::new(&[("output.xml", &output)]);
    folder.stdout(&["repeats", "output.xml", "--dataset", "d"]);
    let said = warnings(&folder, "robot", "50%");
    assert!(
        said.contains("one name for \"S.T\" and \"S.T (2)\"") && said.contains("not found in its .robot"),
        "{said}"
    );
}

#[test]
fn a_name_that_would_run_other_tests_is_refused() {
    for (format, names, reason) in [
        ("gtest", ["S.a-b", "S.c"], "no escape"),
        ("gtest", ["S.a*", "S.c"], "no escape"),
        ("robot", ["Log In", "log_in"], "\"log_in\" would run too"),
        ("pytest", ["t.py::a", "t.py::a[1]"], "\"t.py::a[1]\" would run too"),
        ("robot", ["Straße", "STRASSE"], "would run too"),
        ("robot", ["Log In", "S.Log In"], "would run too"),
        ("pytest", ["t", "t/a.py::b"], "would run too"),
        ("pytest", ["[x]/t.py::a", "t.py::b"], "in a file's path"),
        ("ctest", ["a\nb", "c"], "line break"),
    ] {
        let arguments = ["prioritize", "d", "--technique", "original", "--budget", "50%", "--format", format];
        Folder::new(&[]).with_tests(&names).refuses(&arguments, reason);
    }
}

const SHOP: &str = "RATE = 2


def double(n):
    return n * RATE


BULK = double(5)


def price(count):
    if count < 0:
        raise ValueError(count)
    if count >= BULK:
        return count
    return count * RATE
";

const SHOP_TESTS: &str = "import pytest
import shop

@pytest.mark.parametrize('count', [1, 2], ids=['just one', 'a|b [2]'])
def test_few(count):
    assert shop.price(count) == 2 * count

class TestMany:
    def test_ten(self):
        assert shop.price(10) == 10

    def test_more(self):
        assert shop.price(11) == 11

def test_negative():
    with pytest.raises(ValueError):
        shop.price(-1)

def test_double():
    assert shop.double(0) == 0
";

const MEASURE: &str = "COVERAGE_CORE=ctrace pytest --cov=shop --cov-branch --cov-context=test --cov-report=json";

fn measured_shop() -> Folder {
    let folder = Folder::new(&[("shop.py", SHOP), ("test_shop.py", SHOP_TESTS)]);
    assert!(folder.shell(MEASURE).contains("6 passed"));
    folder.stdout(&["import", "coveragepy", ".coverage", "--out", "d"]);
    folder
}

#[test]
#[ignore = "needs pytest and pytest-cov"]
fn a_reduced_pytest_suite_has_the_same_coverage() {
    let folder = measured_shop();
    let files = || serde_json::from_str::<serde_json::Value>(&folder.read("coverage.json")).unwrap()["files"].take();
    let before = files();
    assert_eq!(before["shop.py"]["summary"]["percent_covered"], 100.0);
    let reduce = ["reduce", "d", "--technique", "greedy", "--criteria", "line,branch", "--format", "pytest"];
    folder.write("chosen", &folder.stdout(&reduce));
    assert!(folder.shell(&format!("rm .coverage coverage.json; {MEASURE} @chosen")).contains("4 passed"));
    assert_eq!(files(), before);
}

#[test]
#[ignore = "needs pytest and pytest-cov"]
fn pytests_report_gives_every_test_a_cost_and_a_name_that_runs() {
    let late = "def test_late():\n    import time; shop.price(1); time.sleep(0.01); pytest.skip()\n\
                @pytest.mark.skip\ndef test_never():\n    pass\n";
    let idle = "class TestIdle:\n    def test_it(self):\n        pass\n";
    let tests = format!("{SHOP_TESTS}{late}");
    let folder = Folder::new(&[("shop.py", SHOP), ("test_shop.py", &tests), ("more/test_idle.py", idle)]);
    assert!(folder.shell(&format!("{MEASURE} --junitxml=report.xml")).contains("7 passed, 2 skipped"));
    folder.stdout(&["import", "coveragepy", ".coverage", "--out", "d"]);
    let join = &folder.json(&["import", "junit", "report.xml", "--out", "d"])["join"];
    assert_eq!(join["matched"], 7);
    assert_eq!(join["only_in_import"], serde_json::json!(["more/test_idle.py::TestIdle::test_it"]));
    let dataset = read_dataset(folder.path("d")).unwrap();
    let late = dataset.tests.iter().position(|name| name == "test_shop.py::test_late").unwrap();
    assert!(dataset.costs.unwrap()[late] >= 0.01);
    folder.write("chosen", &folder.stdout(&["prioritize", "d", "--technique", "original", "--format", "pytest"]));
    assert!(folder.shell("pytest @chosen").contains("7 passed, 1 skipped"));
}

#[test]
#[ignore = "needs pytest and pytest-cov"]
fn doctests_join_their_times_and_run() {
    let module = "def add(a, b):\n    '''\n    >>> add(1, 2)\n    3\n    '''\n    return a + b\n";
    let test = "from pkg.calc import add\ndef test_add():\n    assert add(1, 1) == 2\n";
    let files =
        [("pkg/__init__.py", ""), ("pkg/calc.py", module), ("test_add.py", test), ("docs/test_a.txt", ">>> 1\n1\n")];
    let folder = Folder::new(&files);
    assert!(
        folder
            .shell("COVERAGE_CORE=ctrace pytest --doctest-modules --cov=pkg --cov-context=test --junitxml=report.xml")
            .contains("3 passed")
    );
    folder.stdout(&["import", "coveragepy", ".coverage", "--out", "d"]);
    folder.stdout(&["import", "junit", "report.xml", "--out", "d"]);
    assert_eq!(read_dataset(folder.path("d")).unwrap().costs.unwrap().len(), 3);
    folder.write("chosen", &folder.stdout(&["prioritize", "d", "--technique", "original", "--format", "pytest"]));
    assert!(folder.shell("pytest --doctest-modules @chosen").contains("3 passed"));
}

#[test]
#[ignore = "needs openpyxl"]
fn a_workbook_from_openpyxl_gives_its_cells() {
    let script = "import openpyxl
book = openpyxl.Workbook()
sheet = book.active
for row in [['Faults'], [], ['Test', 'Notes', 'F1', 2, 'F3'], ['a', 'logs in', 1, True, 'x'], [7, None, 0.0, '?', False]]:
    sheet.append(row)
sheet.merge_cells('A1:E1')
book.create_sheet('Old').append(['test', 'F9'])
book['Old'].sheet_state = 'hidden'
book.save('faults.xlsx')
";
    let folder = Folder::new(&[("write.py", script)]);
    folder.shell("python3 write.py");
    folder.stdout(&["import", "table", "faults.xlsx", "--out", "d"]);
    assert_eq!(folder.read("d/faults.csv"), "test,F1,2,F3\na,1,1,1\n7,0,?,0\n");
}

#[test]
#[ignore = "needs pytest and pytest-cov"]
fn the_tests_selected_for_a_python_change_hold_all_that_fail() {
    let folder = measured_shop();
    assert_eq!(read_dataset(folder.path("d")).unwrap().tests.len(), 6);
    folder.write("shop.py.orig", SHOP);
    for (old, new, selected) in [
        ("return count\n", "return count + 1\n", 2),
        ("    if count < 0:\n        raise ValueError(count)\n", "", 5),
        ("RATE = 2", "RATE = 3", 6),
        // One test calls `double`, but the import does too, and others fail.
        ("return n * RATE", "return n * RATE * 2", 6),
    ] {
        folder.write("shop.py", &SHOP.replacen(old, new, 1));
        folder.write("p", &folder.shell("diff -u shop.py.orig shop.py"));
        let tests = folder.stdout(&["select", "d", "--diff", "p", "--format", "pytest"]);
        assert_eq!(tests.lines().count(), selected, "{new}");
        let report = folder.shell("rm -rf __pycache__; pytest --verbose --tb=no -rN");
        let failed: Vec<_> = report.lines().filter_map(|line| Some(line.split_once(" FAILED")?.0)).collect();
        assert!(!failed.is_empty() && failed.iter().all(|name| tests.lines().any(|test| test == *name)), "{new}");
    }
}
