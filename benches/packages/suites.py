"""A package's tests, listed and run by its own runner."""

import json
import math
import re
import tempfile
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from processes import Failure, Run, limited, tool

FIRST_RUN_SECONDS = 600.0
# A case's program or CTest entry, and its name.
Test = tuple[str, str]


@dataclass
class Result:
    """One job's run. A test that was skipped, or that a crash kept from starting, has no verdict."""

    seconds: float = 0.0
    passes: dict[Test, bool] = field(default_factory=dict)

    def limit(self) -> float:
        return 10 * self.seconds + 0.2 if self.passes else FIRST_RUN_SECONDS


# A job is the least that a runner can start. Each comes with its run on the original, which may be empty.
Jobs = dict[str, Result]


class Suite(ABC):
    @abstractmethod
    def jobs(self, root: Path) -> list[str]: ...

    @abstractmethod
    def run(self, root: Path, jobs: Jobs) -> Jobs: ...

    def passes_alone(self, root: Path, test: Test, seconds: float) -> bool | None:
        """The verdict without the job's other tests, where a job has several."""
        return None

    def first_run(self, root: Path) -> Jobs:
        return self.run(root, {job: Result() for job in self.jobs(root)})


def entries(root: Path) -> dict[str, tuple[list[str], Path]]:
    """The command and the folder of each CTest entry."""
    found = {}
    for entry in json.loads(tool(["ctest", "--show-only=json-v1"], root / "build"))["tests"]:
        properties = {item["name"]: item["value"] for item in entry["properties"]}
        found[entry["name"]] = entry["command"], Path(properties["WORKING_DIRECTORY"])
    return found


class CTest(Suite):
    """Whole entries, which CTest runs and judges."""

    def jobs(self, root: Path) -> list[str]:
        return list(entries(root))

    def run(self, root: Path, jobs: Jobs) -> Jobs:
        # One start of CTest has one timeout. It goes by the clock, so it needs room for load.
        by_timeout = defaultdict(list)
        for job, before in jobs.items():
            by_timeout[2 ** math.ceil(math.log2(before.limit() + 1))].append(job)
        results = {}
        for timeout, names in by_timeout.items():
            with tempfile.TemporaryDirectory() as folder:
                chosen, report = Path(folder, "chosen"), Path(folder, "report.xml")
                chosen.write_text("\n".join(names))
                options = ["--timeout", str(timeout), "--tests-from-file", str(chosen), "--output-junit", str(report)]
                run = limited(["ctest", *options], root / "build", timeout * len(names))
                if not report.exists():
                    raise Failure(f"ctest wrote no report:\n{run.output[-2000:]}")
                for case in ElementTree.parse(report).iter("testcase"):
                    name, status = case.attrib["name"], case.attrib["status"]
                    passes = {(name, name): status == "run"} if status in ("run", "fail") else {}
                    results[name] = Result(float(case.attrib["time"]), passes)
        return results


class Unity(CTest):
    """Entries whose programs have no filter, but report each case. One that reports none is a single test."""

    def passes_alone(self, root: Path, test: Test, seconds: float) -> bool | None:
        job, name = test
        source = root / "tests" / f"{job}.c"
        if not source.exists():
            return None
        whole, build = source.read_text(), ["cmake", "--build", "build", "--target", job]
        source.write_text(re.sub(rf"RUN_TEST\((?!{name}\))\w+\);", "", whole))
        tool(build, root)
        source.write_text(whole)
        return limited(*entries(root)[job], seconds).passed

    def run(self, root: Path, jobs: Jobs) -> Jobs:
        commands, results = entries(root), {}
        for job, before in jobs.items():
            command, folder = commands[job]
            run = limited(["stdbuf", "-oL", *command], folder, before.limit())
            reports = re.findall(r":\d+:(\w+):(PASS|FAIL)", run.output)
            passes = {(job, name): (name, "FAIL") not in reports for name, _ in reports}
            if not re.search(r"^\d+ Tests \d+ Failures", run.output, re.MULTILINE):
                running = [test for test in before.passes or [(job, job)] if test not in passes][:1]
                passes.update(dict.fromkeys(running, run.passed))
            results[job] = Result(run.seconds, passes)
        return results


@dataclass
class Cases(Suite):
    """One program that runs a case by its name and tells the verdict by its exit status."""

    program: str
    folder: str = "."

    @abstractmethod
    def arguments(self, root: Path, job: str) -> list[str]: ...

    def was_skipped(self, run: Run) -> bool:
        return False

    def start(self, root: Path, arguments: list[str], seconds: float) -> Run:
        return limited([root / self.program, *arguments], root / self.folder, seconds)

    def listing(self, root: Path, *arguments: str) -> list[str]:
        return tool([root / self.program, *arguments], root / self.folder).splitlines()

    def run(self, root: Path, jobs: Jobs) -> Jobs:
        results = {}
        for job, before in jobs.items():
            run = self.start(root, self.arguments(root, job), before.limit())
            results[job] = Result(run.seconds, {} if self.was_skipped(run) else {(self.program, job): run.passed})
        return results


class GoogleTest(Cases):
    def jobs(self, root: Path) -> list[str]:
        names, suite = [], ""
        for line in self.listing(root, "--gtest_list_tests"):
            if line.startswith("  "):
                names.append(suite + line.split()[0])
            elif line:
                suite = line.split()[0]
        return [name for name in names if not re.search(r"(^|[./])DISABLED_", name)]

    def arguments(self, root: Path, job: str) -> list[str]:
        return [f"--gtest_filter={job}"]

    def was_skipped(self, run: Run) -> bool:
        return run.passed and "[  SKIPPED ]" in run.output


class Doctest(Cases):
    def jobs(self, root: Path) -> list[str]:
        lines = self.listing(root, "--list-test-cases")
        return [line for line in lines if not line.startswith(("[doctest]", "====="))]

    def arguments(self, root: Path, job: str) -> list[str]:
        # By its place, as a name would be read as patterns.
        place = self.jobs(root).index(job) + 1
        return [f"--first={place}", f"--last={place}"]


class Cctest(Cases):
    """The test program of V8 and double-conversion."""

    def jobs(self, root: Path) -> list[str]:
        return [line.split("<")[0] for line in self.listing(root, "--list")]

    def arguments(self, root: Path, job: str) -> list[str]:
        return [job]
