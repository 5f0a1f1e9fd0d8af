"""Measuring Debian's source packages, beside their own builds and test runs.

The plain way to a kill matrix patches a mutant into the source, runs the project's incremental build, and runs all
tests. It is timed on a seeded sample of the same mutants. $SUITELAB_MUTANTS sets how many suitelab runs, and
$SUITELAB_PACKAGES may name some of the packages.
"""

import os
import resource
import shutil
import sys
from pathlib import Path

from timing import Bench, at_least, at_most, process

# The validation knows how to build, patch and test the packages.
sys.path.append(str(Path(__file__).resolve().parent.parent / "packages"))
from kills import shuffled
from measured import Dataset
from patching import patch
from processes import Failure, limited, tool
from recipes import RECIPES
from trees import copy

PACKAGES = "cjson jansson double-conversion"
MUTANTS = 1000
PATCHED = 10
BUILD = ["cmake", "--build", "build"]


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def native(source: Path, tree: Path) -> tuple[float, float]:
    """The CPU seconds of a whole build and one test run, and the wall seconds of that run."""
    copy(source, tree)
    start = cpu_seconds()
    options = ["-DBUILD_TESTING=ON", "-DCMAKE_POLICY_VERSION_MINIMUM=3.5", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    tool(["cmake", "-S", ".", "-B", "build", *options], tree)
    tool(BUILD, tree)
    tests = limited(["ctest"], tree / "build", 600)
    if not tests.passed:
        raise Failure(f"the tests of {source.name} fail:\n{tests.output[-2000:]}")
    return cpu_seconds() - start, tests.seconds


def patched(source: Path, tree: Path, dataset: Dataset, count: int, test_seconds: float) -> float:
    """The mean CPU seconds of a mutant. Those that do not build, or that run away, are left out."""
    times: list[float] = []
    for mutant in shuffled(dataset, dataset.matrix("kills").columns, 2018):
        try:
            if patch(tree, mutant):
                start = cpu_seconds()
                tool(BUILD, tree)
                tests = limited(["ctest", "--timeout", str(2 + 2 * test_seconds)], tree / "build", 600)
                times += [] if "(Timeout)" in tests.output else [cpu_seconds() - start]
        except Failure:
            pass
        shutil.copyfile(source / mutant.file, tree / mutant.file)
        if len(times) == count:
            break
        # Putting the last mutant's file back is not counted.
        tool(BUILD, tree)
    return sum(times) / len(times)


def run(bench: Bench) -> None:
    packages = os.environ.get("SUITELAB_PACKAGES", "jansson" if bench.once else PACKAGES).split()
    mutants = os.environ.get("SUITELAB_MUTANTS", str(3 if bench.once else MUTANTS))
    sources = bench.scratch.parent / "packages"
    tool([bench.root / "experiments/real/fetch.sh", sources, *packages], bench.root)
    for name in packages:
        source, tree, out = (bench.scratch / f"{name}{end}" for end in ("", "-tree", "-data"))
        copy(sources / name, source)
        if RECIPES[name].subject_toml:
            (source / "subject.toml").write_text(RECIPES[name].subject_toml)
        command: list[str | Path] = [bench.suitelab, "measure", source, "--no-cache", "--out", out, "--sample"]
        once, test_seconds = native(source, tree)
        coverage = process([*command, "0"]).cpu_seconds
        print(f"{name}: its build and one test run take {once:.1f} s, and coverage {coverage:.1f} s")
        at_most(f"{name}: coverage, to its build and one test run", coverage / once, 3)
        own, dataset = process([*command, mutants]).cpu_seconds, Dataset(out)
        count = len(dataset.matrix("kills").columns)
        each = patched(source, tree, dataset, 1 if bench.once else PATCHED, test_seconds)
        print(f"{name}: {count} mutants take {own:.1f} s, and one that is patched in {each:.2f} s")
        at_least(f"{name}: patching each mutant in, to suitelab", count * each / own, 100)
        sys.stdout.flush()
