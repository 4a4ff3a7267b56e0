"""Runs one side of a comparison as a process, and prints the rows of the table."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PEERS = Path(__file__).resolve().parent / "peers"
LIMIT = 120  # Seconds for which a process is timed at most.
# The allocator settings that Interlock gives itself, which the peers get too.
KEEP_PAGES = {
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
HEADER = "| work | input | Interlock | best peer | its time | ratio | notes |\n|---|---|--:|---|--:|--:|---|"


@dataclass
class Timing:
    seconds: float
    megabytes: float = 0
    answer: dict[str, Any] = field(default_factory=dict)
    finished: bool = True

    def __str__(self) -> str:
        scale, unit = (1000, "ms") if self.seconds < 0.9995 else (1, "s")
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"{'' if self.finished else 'over '}{self.seconds * scale:.3g} {unit}{memory}"


@dataclass
class Bench:
    build: Path
    data: Path
    work: Path  # Removed at the end.
    kept: Path  # What is slow to prepare, and does not depend on Interlock.

    def run(self, *command: object, source: Path | None = None, env: dict[str, str] | None = None) -> Timing:
        """From start to exit, with its output in work/out. GNU time gives the peak memory, where it is installed."""
        memory = self.work / "memory"
        memory.write_text("0")
        measure = ["time", "-f", "%M", "-o", memory] if shutil.which("time") else []
        with (self.work / "out").open("w") as out, open(source or os.devnull) as given:
            start = time.perf_counter()
            with subprocess.Popen(
                list(map(str, [*measure, *command])),
                stdin=given,
                stdout=out,
                stderr=subprocess.PIPE,
                env=os.environ | (env or {}),
                start_new_session=True,
            ) as process:
                signal.signal(signal.SIGALRM, lambda *_: os.killpg(process.pid, signal.SIGKILL))
                signal.alarm(LIMIT)
                errors = process.communicate()[1]
                signal.alarm(0)
            seconds = time.perf_counter() - start
        if seconds >= LIMIT:
            return Timing(LIMIT, finished=False)
        if process.returncode not in (0, 1) or b"Traceback" in errors:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.decode()[-3000:]}")
        return Timing(seconds, int(memory.read_text().split()[-1]) / 1000)

    def best(self, *command: object, source: Path | None = None, env: dict[str, str] | None = None) -> Timing:
        """Of up to five runs that start within three seconds. A program that times itself is run once."""
        runs = [self.run(*command, source=source, env=env)]
        while len(runs) < 5 and sum(run.seconds for run in runs) < 3 and not self.timed_itself():
            runs.append(self.run(*command, source=source, env=env))
        return min(runs, key=lambda run: run.seconds)

    def interlock(self, *arguments: object, source: Path | None = None) -> Timing:
        return self.best(self.build / "bin/interlock", *arguments, source=source)

    def timed_itself(self) -> bool:
        with (self.work / "out").open() as out:
            return '"seconds"' in out.read(1000)

    def answer(self) -> dict[str, Any]:
        return dict(json.loads((self.work / "out").read_text()))

    def job(self, program: str, job: dict[str, Any], python: str = sys.executable) -> Timing:
        """Runs one of our programs, or a peer's script, on a JSON job. Its own `seconds` count, if it gives them."""
        (self.work / "job.json").write_text(json.dumps(job, default=str))
        is_peer = program.endswith(".py")
        command = [python, PEERS / program] if is_peer else [self.build / "bench" / program]
        timing = self.best(*command, self.work / "job.json", env=KEEP_PAGES)
        if not timing.finished and not is_peer:
            sys.exit(f"{program} did not finish")
        if timing.finished:
            timing.answer = self.answer()
            timing.seconds = timing.answer.get("seconds", timing.seconds)
        return timing

    def reports(self, name: str) -> list[dict[str, Any]]:
        with (self.data / name).open() as lines:
            return [json.loads(line) for line in lines]

    def write(self, name: str, rows: Iterable[dict[str, Any]]) -> Path:
        with (self.work / name).open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        return self.work / name

    def repeated(self, name: str, count: int) -> Path:
        """So many reports, each with an id of its own."""
        rows = self.reports(name)
        return self.write("repeated.jsonl", (rows[i % len(rows)] | {"id": f"r{i}"} for i in range(count)))


def show(work: str, size: str, ours: Timing, peers: dict[str, Timing], note: str = "") -> None:
    for name, timing in peers.items():
        print(f"{work}, {size}: {name} took {timing}", file=sys.stderr)
    name, best = min(peers.items(), key=lambda peer: peer[1].seconds)
    ratio = f"{'' if best.finished else 'over '}{best.seconds / ours.seconds:.1f}"
    print(f"| {work} | {size} | {ours} | {name} | {best} | {ratio} | {note} |", flush=True)


def require_same(ours: Timing, peer: Timing, tolerance: float = 0) -> None:
    """Both sides must have done the same work."""
    mine, theirs = (side.answer.get("check", ours.answer["check"]) for side in (ours, peer))
    pairs = zip(mine, theirs, strict=True) if isinstance(mine, list) else [(mine, theirs)]
    if any(abs(a - b) > tolerance * abs(b) for a, b in pairs):
        sys.exit(f"the answers differ: {mine} and {theirs}")
