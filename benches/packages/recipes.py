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


RECIPES = {
    "argh": Recipe(Doctest("build/argh_tests"), r"argh\.h"),
    "cjson": Recipe(Unity(), r"cJSON\.[ch]"),
    "cmark": Recipe(CTest(), r"src/.*"),
    "double-conversion": Recipe(
        Cctest("build/test/cctest/cctest"),
        r"double-conversion/.*",
        subject_toml="""[project]
list = "build/test/cctest/cctest --list | tr -d '<'"
run = "build/test/cctest/cctest {test}"
""",
    ),
    "jansson": Recipe(CTest(), r"src/.*"),
    "libyaml": Recipe(CTest(), r"src/.*"),
    "snappy": Recipe(GoogleTest("build/snappy_unittest"), r"snappy(-c|-internal|-sinksource|-stubs-internal)?\.(cc|h)"),
    "tinyxml2": Recipe(CTest(), r"tinyxml2\.(cpp|h)"),
    "yaml-cpp": Recipe(GoogleTest("build/test/yaml-cpp-tests", "build/test"), r"(src|include)/.*", batches=8),
}
