"""How each package's tests run without suitelab."""

from dataclasses import dataclass

from suites import Cctest, CTest, Doctest, GoogleTest, Suite, Unity


@dataclass(frozen=True)
class Recipe:
    suite: Suite
    # A pattern for the files that are code under test.
    code: str
    subject_toml: str = ""
    # The most runs of gcov. Past that, neighbouring jobs share a run.
    batches: int = 250
    # Lines to which gcc also gives code that several paths share, so that gcov counts them on tests that skip them.
    shared: tuple[str, ...] = ()
    # Conditions that are constant in one instance of a template, which then has no machine code for them.
    folded: tuple[str, ...] = ()
    # Jobs whose work is in children that end with `_exit`, and so leave gcov no counts.
    uncounted: tuple[str, ...] = ()
    # Files in which a random seed or the alignment of an address chooses the lines that run.
    unsteady: tuple[str, ...] = ()


RECIPES = {
    "argh": Recipe(Doctest("build/argh_tests"), r"argh\.h", shared=("argh.h:191",)),
    "cjson": Recipe(Unity(), r"cJSON\.[ch]"),
    # re2c generates its scanner.
    "cmark": Recipe(CTest(), r"src/(?!scanners\.c).*", uncounted=("pathological_tests_library",)),
    "double-conversion": Recipe(
        Cctest("build/test/cctest/cctest"),
        r"double-conversion/.*",
        shared=("double-conversion/double-to-string.cc:401", "double-conversion/strtod.cc:217"),
        subject_toml="""[project]
list = "build/test/cctest/cctest --list | tr -d '<'"
run = "build/test/cctest/cctest {test}"
""",
    ),
    "jansson": Recipe(
        CTest(),
        r"src/.*",
        shared=("src/dump.c:112", "src/load.c:379", "src/load.c:678"),
        unsteady=("src/hashtable.c", "src/lookup3.h"),
    ),
    "libyaml": Recipe(CTest(), r"src/.*"),
    "snappy": Recipe(
        GoogleTest("build/snappy_unittest"),
        r"snappy(-c|-internal|-sinksource|-stubs-internal)?\.(cc|h)",
        folded=("snappy.cc:579",),
    ),
    "tinyxml2": Recipe(CTest(), r"tinyxml2\.(cpp|h)"),
    "yaml-cpp": Recipe(GoogleTest("build/test/yaml-cpp-tests", "build/test"), r"(src|include)/.*", batches=8),
}
