"""Copies of a package, built by its own CMake files."""

import hashlib
import os
import shutil
from pathlib import Path

from processes import tool

# A mutant may draw a warning, which -Werror would turn into a failed build.
PLAIN = "-w"
GCOV = "-w -O0 --coverage -fprofile-update=atomic"


def copy(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, symlinks=True)


def fingerprint(root: Path) -> dict[Path, tuple[int, int, str]]:
    """The mode, the time and the content of everything in a folder."""

    def describe(path: Path) -> tuple[int, int, str]:
        content = os.readlink(path).encode() if path.is_symlink() else path.read_bytes() if path.is_file() else b""
        return path.lstat().st_mode, path.lstat().st_mtime_ns, hashlib.sha256(content).hexdigest()

    return {path.relative_to(root): describe(path) for path in [root, *root.rglob("*")]}


class Tree:
    """A built copy. It is kept between runs, beside a second copy from which it is put back after a change."""

    def __init__(self, source: Path, root: Path, flags: str) -> None:
        self.root = root
        self.saved = root.with_name(f"{root.name}.saved")
        if not self.saved.is_dir():
            copy(source, root)
            self.configure(flags)
            self.build()
            copy(root, root.with_name("unfinished"))
            root.with_name("unfinished").rename(self.saved)
        self.restore()

    def configure(self, flags: str) -> None:
        # The launcher's flags come last, so they hold whatever the project sets.
        launcher = self.root / "launcher.sh"
        launcher.write_text(f'#!/bin/sh\nexec "$@" {flags}\n')
        launcher.chmod(0o755)
        settings = ["BUILD_TESTING=ON", "CMAKE_POLICY_VERSION_MINIMUM=3.5", "CMAKE_EXPORT_COMPILE_COMMANDS=ON"]
        for language in ("C", "CXX"):
            settings += [f"CMAKE_{language}_{step}_LAUNCHER={launcher}" for step in ("COMPILER", "LINKER")]
        tool(["cmake", "-S", ".", "-B", "build", *(f"-D{setting}" for setting in settings)], self.root)

    def build(self) -> None:
        # Some projects copy their headers while they are configured.
        tool(["cmake", "build"], self.root)
        tool(["cmake", "--build", "build"], self.root)

    def restore(self) -> None:
        """Puts the files back with their times, so that the next build compiles only what a patch touches."""
        for path in list(self.root.rglob("*")):
            if path.is_file() and not os.path.lexists(self.saved / path.relative_to(self.root)):
                path.unlink()
        for saved in self.saved.rglob("*"):
            path = self.root / saved.relative_to(self.saved)
            is_same = path.is_file() and path.stat().st_mtime_ns == saved.lstat().st_mtime_ns
            if saved.is_file() and not saved.is_symlink() and not is_same:
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(saved, path)
