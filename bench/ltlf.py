"""Times `interlock ltl compile` and Spot's `ltlf2dfa` on ltlf/benchmarks.csv, side by side.

Both read the formula from a file, build the minimal automaton as a decision diagram, and print its size. The times are
of whole processes, so on the many small formulas they are mostly those of starting. Spot runs in three configurations,
and is also credited with the best of them on each formula.
"""

import argparse
import csv
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SPOT = {
    "default": [],
    "simplified": ["--simplify-formula=yes", "--composition=ap"],
    "direct": ["--simplify-formula=yes", "--translation=direct"],
}
Times = dict[str, float | None]


def seconds(command: list[str], limit: float) -> float | None:
    """None if it fails or passes the limit. A timer ends it, since waiting with a timeout polls."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        signal.signal(signal.SIGALRM, lambda *_: process.kill())
        signal.setitimer(signal.ITIMER_REAL, limit)
        process.wait()
        signal.setitimer(signal.ITIMER_REAL, 0)
    return time.perf_counter() - started if process.returncode == 0 else None


def fastest(command: list[str], limit: float) -> float | None:
    """The best of three runs, or of as many as start within 0.1 s."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.1:
        if (taken := seconds(command, limit)) is None:
            return None
        times.append(taken)
    return min(times)


def measure(path: Path, options: argparse.Namespace) -> Times:
    ours = [str(options.build / "bin/interlock"), "ltl", "compile", "-f", str(path), "--syntax", "spot", "--json"]
    times = {"interlock": fastest(ours, options.timeout)}
    best = options.timeout
    for name, flags in SPOT.items():
        # A configuration that is slower than an earlier one cannot be the best.
        times[name] = fastest(["ltlf2dfa", "-F", str(path), "--mtdfa-stats", *flags], min(options.timeout, best * 1.2))
        best = min(best, times[name] or best)
    times["best"] = min((taken for name in SPOT if (taken := times[name])), default=None)
    return times


def summarise(title: str, rows: list[Times]) -> None:
    ours = sum(row["interlock"] is not None for row in rows)
    print(f"{title}: Interlock solves {ours} of {len(rows)}")
    for peer in ("default", "best"):
        pairs = [(mine, other) for row in rows if (mine := row["interlock"]) and (other := row[peer])]
        if pairs:
            ratios = [other / mine for mine, other in pairs]
            print(
                f"  Spot, {peer}: solves {sum(row[peer] is not None for row in rows)}, and takes "
                f"{statistics.geometric_mean(ratios):.2f} times as long in geometric mean "
                f"({min(ratios):.2f} to {max(ratios):.2f}); "
                f"{sum(other for _, other in pairs):.2f} s in all against {sum(mine for mine, _ in pairs):.2f} s"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(os.environ.get("INTERLOCK_BUILD", ROOT / "build/release")))
    parser.add_argument("--timeout", type=float, default=10, help="seconds for one run")
    options = parser.parse_args()
    if "INTERLOCK_DATA" not in os.environ:
        parser.error("INTERLOCK_DATA must name the folder that holds ltlf/benchmarks.csv")
    with Path(os.environ["INTERLOCK_DATA"], "ltlf/benchmarks.csv").open(newline="") as lines:
        benchmarks = list(csv.DictReader(lines))

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "formula")
        for benchmark in benchmarks:
            path.write_text(benchmark["formula"] + "\n")
            rows.append(measure(path, options))
            print(json.dumps({"name": benchmark["name"], **rows[-1]}), flush=True)
    summarise("all formulas", rows)
    summarise("those that take Spot 50 ms or more", [row for row in rows if (row["best"] or options.timeout) >= 0.05])


if __name__ == "__main__":
    main()
