"""Checks `suitelab measure` on Debian's source packages against their own builds, their own runners and gcov.

The binary is $SUITELAB or target/release/suitelab. docs/validation.md describes the checks.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import gcov
import kills
import lines
import reduction
from measured import Dataset
from processes import Failure, tool
from recipes import RECIPES
from suites import Jobs, Result, Test
from trees import GCOV, PLAIN, Tree, copy, fingerprint

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR") or ROOT / "target")
CHECKS = ["tree", "tests", "mutants", "lines", "reduced"]
LEAST_AGREEMENT = 0.99
# Whether a check holds, and what it found.
Verdict = tuple[bool, str]


def show(title: str, items: list[str], most: int = 40) -> None:
    if items:
        print(f"    {title}: {len(items)}", *items[:most], sep="\n        ")


@dataclass
class Package:
    name: str
    options: argparse.Namespace

    def __post_init__(self) -> None:
        self.recipe = RECIPES[self.name]
        self.source: Path = self.options.sources / self.name
        self.work: Path = self.options.work / self.name
        self.work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def changed_by_measuring(self) -> list[str]:
        project = self.work / "project"
        copy(self.source, project)
        if self.recipe.subject_toml:
            (project / "subject.toml").write_text(self.recipe.subject_toml)
        before = fingerprint(project)
        sample = ["--sample", str(self.options.sample)]
        tool([self.options.suitelab, "measure", project, "--out", self.work / "data", *sample], self.work)
        return sorted({str(path) for path, _ in before.items() ^ fingerprint(project).items()})

    @cached_property
    def dataset(self) -> Dataset:
        if self.options.data:
            return Dataset(self.options.data / self.name)
        _ = self.changed_by_measuring
        return Dataset(self.work / "data")

    @cached_property
    def plain(self) -> Tree:
        return Tree(self.source, self.work / "plain", PLAIN)

    @cached_property
    def counting(self) -> Tree:
        return Tree(self.source, self.work / "gcov", GCOV)

    @cached_property
    def original(self) -> Jobs:
        return self.recipe.suite.first_run(self.plain.root)

    @cached_property
    def passing(self) -> list[Test]:
        return [test for job in self.original.values() for test, passed in job.passes.items() if passed]

    @cached_property
    def ids(self) -> dict[Test, str]:
        return self.dataset.ids(self.passing)

    @cached_property
    def measured_jobs(self) -> Jobs:
        jobs = {job: result for job, result in self.original.items() if self.ids.keys() & result.passes}
        if not jobs:
            raise Failure("the dataset has none of the package's tests")
        return jobs

    @cached_property
    def batches(self) -> list[lines.Batch]:
        jobs = [job for job in self.measured_jobs if job not in self.recipe.uncounted]
        size, batches = -(-len(jobs) // self.recipe.batches), []
        for batch in (jobs[at : at + size] for at in range(0, len(jobs), size)):
            self.recipe.suite.run(self.counting.root, {job: Result() for job in batch})
            tests = [self.ids[test] for job in batch for test in self.original[job].passes if test in self.ids]
            batches.append(lines.Batch(tests, gcov.take_counts(self.counting.root)))
        return batches

    def check_tree(self) -> Iterator[Verdict]:
        show("changed", self.changed_by_measuring)
        yield not self.changed_by_measuring, f"measuring changed {len(self.changed_by_measuring)} files"

    def check_tests(self) -> Iterator[Verdict]:
        missing = [name for owner, name in self.passing if (owner, name) not in self.ids]
        surplus = sorted(set(self.dataset.tests) - set(self.ids.values()))
        show("pass natively, but are not in the dataset", missing)
        show("in the dataset, but do not pass natively", surplus)
        show("set aside", [f"{row['name']}: {row['reason'][:200]}" for row in self.dataset.details("set_aside")])
        holds = bool(self.passing) and not missing and not surplus
        yield holds, f"the dataset has {len(self.ids)} of the {len(self.passing)} tests that pass natively"

    def check_mutants(self) -> Iterator[Verdict]:
        count, seed = self.options.mutants, self.options.seed
        found = kills.compare(self.dataset, self.ids, self.plain, self.recipe.suite, self.measured_jobs, count, seed)
        holds = found.mutants >= count and found.cells - found.differing >= LEAST_AGREEMENT * found.cells > 0
        cells = f"{found.differing} of {found.cells} cells differ, and {found.killing} kill natively"
        rest = f"{found.inherited} agree only when run alone, {found.unreported} are not reported"
        yield holds, f"{found.mutants} mutants, {found.unplaced} passed over: {cells}; {rest}"

    def check_lines(self) -> Iterator[Verdict]:
        root = self.counting.root
        found = lines.compare(self.dataset, root, self.recipe, gcov.of_the_build(root), self.batches)
        for kind, places in sorted(found.kinds.items()):
            show(kind, places, len(places) if self.options.all_lines else 40 if kind == lines.UNEXPLAINED else 0)
        holds = found.cells > 0 and lines.UNEXPLAINED not in found.kinds
        cells = f"{found.differing} of {found.cells} cells differ"
        yield holds, f"both list {len(found.common)} lines; in {len(self.batches)} runs, {cells}"

    def check_reduced(self) -> Iterator[Verdict]:
        ran = {place for batch in self.batches for place in batch.ran if place[0] not in self.recipe.unsteady}
        whole = {place for place in ran if re.fullmatch(self.recipe.code, place[0])}
        for run in reduction.runs(self.options.suitelab, self.dataset, self.counting, self.recipe.suite):
            lost = sorted(whole - run.ran)
            show("lost", [f"{file}:{line}" for file, line in lost])
            tests = f"{run.tests} of {len(self.dataset.tests)} tests {'pass' if run.passed else 'fail'}"
            covered = f"{len(whole) - len(lost)} of the suite's {len(whole)} lines"
            yield run.passed and bool(whole) and not lost, f"as {run.format}, {tests} and cover {covered}"


def parse_options() -> argparse.Namespace:
    def folder(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", choices=RECIPES, metavar="PACKAGE", help=", ".join(RECIPES))
    parser.add_argument("--check", action="append", choices=CHECKS, help="run only this check; may be repeated")
    parser.add_argument("--data", type=folder, metavar="DIR", help="check DIR/PACKAGE, and measure nothing")
    parser.add_argument("--sample", type=int, default=40, metavar="N", help="mutants to measure (40)")
    parser.add_argument("--mutants", type=int, default=20, metavar="N", help="of those, how many to patch in (20)")
    parser.add_argument("--seed", type=int, default=0, help="of that choice (0)")
    parser.add_argument("--all-lines", action="store_true", help="print each line that differs from gcov")
    parser.add_argument("--sources", type=folder, default=str(TARGET / "packages"), metavar="DIR", help="fetch here")
    parser.add_argument("--work", type=folder, default=str(TARGET / "validation"), metavar="DIR", help="build here")
    options = parser.parse_args()
    options.suitelab = Path(os.environ.get("SUITELAB") or TARGET / "release/suitelab").resolve()
    if not options.suitelab.is_file():
        parser.error(f"no binary {options.suitelab}; run `cargo build --release`, or set SUITELAB")
    if options.mutants < 1:
        parser.error("--mutants must be 1 or more")
    if options.data and "tree" in (options.check or []):
        parser.error("the check `tree` has to measure, so it cannot go with --data")
    options.check = options.check or [check for check in CHECKS if not (options.data and check == "tree")]
    return options


def main() -> int:
    options, verdicts = parse_options(), []
    for name in options.packages:
        try:
            tool([ROOT / "experiments/real/fetch.sh", options.sources, name], ROOT)
            package = Package(name, options)
            for check in options.check:
                for holds, found in getattr(package, f"check_{check}")():
                    print(f"{'ok    ' if holds else 'FAILED'} {name}, {check}: {found}", flush=True)
                    verdicts.append(holds)
        except (Failure, OSError) as failure:
            print(f"FAILED {name}: {failure}", flush=True)
            verdicts.append(False)
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
