"""Print the leaf keywords of an output.xml that passed or were caught, as Robot Framework's API sees them.

One line a keyword: the test or suite, the keyword with its arguments, and its microseconds, as JSON.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from robot.api import ExecutionResult  # type: ignore[import-untyped, unused-ignore]

KEYWORDS = ("KEYWORD", "SETUP", "TEARDOWN")
CATCHING = [f"BuiltIn.Run Keyword And {end}" for end in ("Expect Error", "Ignore Error", "Return Status", "Warn On Failure")]


def keywords(item: Any) -> Iterator[Any]:
    """The keywords at any depth in an item, in order."""
    setup = [item.setup] if getattr(item, "has_setup", False) else []
    teardown = [item.teardown] if getattr(item, "has_teardown", False) else []
    for child in [*setup, *getattr(item, "body", []), *teardown]:
        if child.type in KEYWORDS:
            yield child
        yield from keywords(child)


def is_caught(item: Any) -> bool:
    outer = item.parent
    if outer is None:
        return False
    return getattr(outer, "type", "") == "TRY" or getattr(outer, "full_name", "") in CATCHING or is_caught(outer)


def show(name: str, candidates: list[Any]) -> None:
    for keyword in candidates:
        counts = keyword.status in ("PASS", "SKIP") or (keyword.status == "FAIL" and is_caught(keyword))
        if counts and not any(True for _ in keywords(keyword)):
            cells = [keyword.full_name, *(argument.strip() for argument in keyword.args)]
            print(json.dumps([name, cells, round(keyword.elapsed_time.total_seconds() * 1e6)]))


def walk(suite: Any) -> None:
    if suite.has_setup:
        show(f"{suite.full_name} (suite setup)", [suite.setup, *keywords(suite.setup)])
    for child in suite.suites:
        walk(child)
    for test in suite.tests:
        show(test.full_name, list(keywords(test)))
    if suite.has_teardown:
        show(f"{suite.full_name} (suite teardown)", [suite.teardown, *keywords(suite.teardown)])


# Robot Framework no longer reads the type that version 2 gave to ordinary keywords.
walk(ExecutionResult(Path(sys.argv[1]).read_bytes().replace(b' type="kw"', b"")).suite)
