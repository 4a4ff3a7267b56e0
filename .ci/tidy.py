"""Runs clang-tidy on new code: the C++ files that changed in the day up to HEAD, or since, and have not yet passed."""

import argparse
import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = Path(sys.executable).with_name("clang-tidy")
DAY = 24 * 60 * 60


def git(*arguments: str) -> list[str]:
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout.splitlines()


def new_files() -> list[Path]:
    base = git("rev-list", "-1", f"--before={int(git('log', '-1', '--format=%ct')[0]) - DAY}", "HEAD")
    listing = ["diff", "--name-only", "--diff-filter=d", *base] if base else ["ls-files"]
    return [Path(name) for name in git(*listing, "--", "*.cpp", "*.h")]


def unit_of(file: Path) -> Path:
    """The source file through which `file` is checked."""
    while not file.with_suffix(".cpp").exists():
        users = git("grep", "-lF", f'#include "{Path(*file.parts[1:])}"', "--", "*.cpp", "*.h")
        file = Path(min(users, key=lambda name: not name.endswith(".cpp")))
    return file.with_suffix(".cpp")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--environment", type=Path, required=True, help="the conda environment of the compiler")
    parser.add_argument("--passed", type=Path, required=True, help="a folder that remembers what has passed")
    options = parser.parse_args()
    options.passed.mkdir(parents=True, exist_ok=True)

    settings = Path(".clang-tidy").read_bytes() + subprocess.check_output([TIDY, "--version"]).split(b"Host")[0]
    units: dict[Path, list[Path]] = {}
    for file in new_files():
        mark = options.passed / hashlib.sha256(settings + bytes(file) + file.read_bytes()).hexdigest()
        if not mark.exists():
            units.setdefault(unit_of(file), []).append(mark)

    triple = "x86_64-conda-linux-gnu"
    gcc = next((options.environment / "lib/gcc" / triple).iterdir())
    flags = [f"--sysroot={options.environment / triple / 'sysroot'}", f"--gcc-install-dir={gcc}", "-Wno-error"]
    flags += [f"-isystem{options.environment / 'include'}"]

    def check(unit: Path) -> bool:
        command: list[str | Path] = [TIDY, "--quiet", "-p", options.build, *(f"--extra-arg={flag}" for flag in flags)]
        done = subprocess.run([*command, unit], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(f"{unit}:\n{done.stdout or done.stderr}", flush=True)
            return False
        for mark in units[unit]:
            mark.touch()
        return True

    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        failures = list(pool.map(check, units)).count(False)
    print(f"clang-tidy: {len(units)} files checked, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
