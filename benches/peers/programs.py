"""Kill matrices of programs with many short tests that read files, beside one compile per mutant and one process per test.

It also shows how measuring scales, and what an edit to one test costs. $SUITELAB_SUBJECTS may list further subjects,
separated as in $PATH.
"""

import csv
import json
import os
import random
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from timing import Bench, Usage, at_least, at_most, process

TESTS = 1000
NAIVE_MUTANTS = 10
JSMN = Path("/usr/include/jsmn.h")

# A test's arguments, which the name of its file follows, and that file's content.
Draw = Callable[[random.Random], tuple[str, str]]


def document(rng: random.Random, depth: int) -> object:
    kind = rng.randrange(2, 4) if depth == 3 else rng.randrange(4 if depth else 2)
    if kind == 2:
        return [document(rng, depth - 1) for _ in range(rng.randrange(4))]
    if kind == 3:
        return {key: document(rng, depth - 1) for key in "abc"[: rng.randrange(4)]}
    return rng.choice([None, True, False, 0, -17, 2.5] if kind else ["", "text", '"\\/', "\b\f\n\r\t", "é€"])


def jsmn_test(rng: random.Random) -> tuple[str, str]:
    """A third of the documents are damaged, and a tenth get too little room."""
    text = json.dumps(document(rng, 3))
    if rng.randrange(3) == 0:
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *'"\\{}[],:x']) + text[at + 1 :]
    return str(rng.randrange(8) if rng.randrange(10) == 0 else 256), text


def swap_test(rng: random.Random) -> tuple[str, str]:
    chosen = rng.choice(["[a-z]", "[^a-y ]", "@<", "z-a", "a-a", "[0-9]", "[A-Z]", "e"])
    words = rng.choices(["a", "z ", "Zebra ", "<@>", "0-9\n", " ", "tree "], k=rng.randrange(1, 12))
    return f"'{chosen}' '{rng.choice(['x', '<&>', '', '&&'])}'", "".join(words)


def add_tests(folder: Path, draw: Draw, count: int) -> Path:
    rng, lines = random.Random(2018), []
    (folder / "inputs").mkdir()
    for number in range(count):
        arguments, text = draw(rng)
        (folder / f"inputs/{number}").write_text(text)
        lines.append(f"{arguments} inputs/{number}\n")
    (folder / "universe").write_text("".join(lines))
    with (folder / "subject.toml").open("a") as manifest:
        manifest.write('universe = "universe"\n')
    return folder


def jsmn(bench: Bench, name: str, tests: int) -> Path:
    """The driver of the validation, made to open its input."""
    folder = Path(shutil.copytree(bench.root / "crates/runner/tests/real/jsmn", bench.scratch / name))
    driver = (folder / "driver.c").read_text()
    (folder / "driver.c").write_text(driver.replace(", stdin)", ', fopen(argv[2], "r"))'))
    return add_tests(folder, jsmn_test, tests)


def swap(bench: Bench, tests: int) -> Path:
    folder = Path(shutil.copytree(bench.root / "crates/runner/tests/sources/swap", bench.scratch / "swap"))
    manifest = 'sources = ["source/swap.c", "source/set.c"]\nincludes = ["include"]\ndefines = ["MOST=40"]\n'
    (folder / "subject.toml").write_text(manifest)
    return add_tests(folder, swap_test, tests)


def measure(bench: Bench, subject: Path, *options: str) -> Usage:
    command: list[str | Path] = [bench.suitelab, "measure", subject, "--out", bench.scratch / "dataset", *options]
    shutil.rmtree(bench.scratch / "dataset", ignore_errors=True)
    return process(command, env={"SUITELAB_CACHE": str(bench.scratch / "cache")})


def size(bench: Bench) -> tuple[int, int]:
    """The tests and the mutants of the last dataset."""
    with (bench.scratch / "dataset/details/mutant_outcomes.csv").open(newline="") as file:
        rows = csv.reader(file)
        mutants = len(next(rows)) - 1
        return sum(1 for _ in rows), mutants


def beside_naive(bench: Bench, subject: Path) -> float:
    own = measure(bench, subject, "--no-cache")
    tests, mutants = size(bench)
    count = str(2 if bench.once else NAIVE_MUTANTS)
    naive = float(process([bench.suitelab.parent / "examples/time_naive", subject, count]).stdout)
    rate = tests * mutants / own.cpu_seconds
    print(
        f"{subject.name}: {tests} tests and {mutants} mutants in {own.cpu_seconds:.1f} s; "
        f"cells per CPU second: suitelab {rate:.0f}, one process per test {naive:.0f}, ratio {rate / naive:.1f}",
        flush=True,
    )
    return rate / naive


def scaling(bench: Bench, usual: Path, large: Path) -> None:
    one, two = (measure(bench, usual, "--no-cache", "--jobs", jobs) for jobs in "12")
    few = measure(bench, usual, "--no-cache", "--jobs", "2", "--sample", str(size(bench)[1] // 10))
    large_one, large_two = (measure(bench, large, "--no-cache", "--jobs", jobs) for jobs in "12")
    for name, alone, together in (usual.name, one, two), (large.name, large_one, large_two):
        at_least(f"{name}: wall time on one core, to that on two", alone.wall_seconds / together.wall_seconds, 1.8)
    for what, small, big in ("tests", two, large_two), ("mutants", few, two):
        at_most(f"ten times the {what}, time", big.cpu_seconds / small.cpu_seconds, 12)
        at_most(f"ten times the {what}, memory", big.peak_bytes / small.peak_bytes, 12)


def after_an_edit(bench: Bench, subject: Path) -> None:
    shutil.rmtree(bench.scratch / "cache", ignore_errors=True)
    first = measure(bench, subject)
    (subject / "inputs/0").write_text('{"edited": [1, 2]}')
    again = measure(bench, subject)
    at_most(f"{subject.name}: measuring after an edit to one test", again.cpu_seconds / first.cpu_seconds, 0.1)


def run(bench: Bench) -> None:
    tests = 5 if bench.once else TESTS
    subjects = [swap(bench, tests), *([jsmn(bench, "jsmn", tests)] if JSMN.exists() else [])]
    given = [Path(folder) for folder in os.environ.get("SUITELAB_SUBJECTS", "").split(os.pathsep) if folder]
    ratios = [beside_naive(bench, subject) for subject in subjects + given]
    at_least(f"geometric mean of {len(ratios)} programs", geometric_mean(ratios), 40)
    if not JSMN.exists():
        print("The rest is skipped, as it needs Debian's libjsmn-dev.")
        return
    usual, large = subjects[1], jsmn(bench, "jsmn with ten times the tests", 10 * tests)
    scaling(bench, usual, large)
    for subject in usual, large:
        after_an_edit(bench, subject)
