"""A dataset that suitelab has written, read from its files."""

import csv
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from processes import Failure
from suites import Test

csv.field_size_limit(1 << 30)


def unescaped(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from evaluating it."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(("=", "+", "-", "@")) else cell


def table(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8") as file:
        return [{unescaped(key): unescaped(cell) for key, cell in row.items()} for row in csv.DictReader(file)]


@dataclass(frozen=True)
class Matrix:
    columns: list[str]
    rows: dict[str, set[str]]


class Dataset:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tests = {row["test"]: row for row in table(folder / "tests.csv")}
        if not self.tests:
            raise Failure(f"{folder} has no tests.csv with tests")

    def details(self, name: str) -> list[dict[str, str]]:
        return table(self.folder / "details" / f"{name}.csv")

    def matrix(self, name: str) -> Matrix:
        sparse = self.folder / f"{name}.txt"
        if sparse.exists():
            rows = [set(line.split()) for line in sparse.read_text().splitlines()]
            columns = [row["column"] for row in self.details(f"{name}_columns")]
            return Matrix(columns, dict(zip(self.tests, rows, strict=True)))
        dense = {row.pop("test"): row for row in table(self.folder / f"{name}.csv")}
        if not dense:
            raise Failure(f"{self.folder} has no matrix {name}")
        ones = {test: {column for column, cell in row.items() if cell == "1"} for test, row in dense.items()}
        return Matrix(list(next(iter(dense.values()))), ones)

    def ids(self, tests: Iterable[Test]) -> dict[Test, str]:
        """The id of each native test that is here: its name, after its program's where two would clash."""
        tests = list(tests)
        uses = Counter(name for _, name in tests)
        ids = {(owner, name): name if uses[name] == 1 else f"{Path(owner).name}: {name}" for owner, name in tests}
        return {test: name for test, name in ids.items() if name in self.tests}
