"""Times `interlock ltl compile` and Spot's `ltlf2dfa` on ltlf/benchmarks.csv, side by side.

Both read the formula from a file, build the minimal automaton as a decision diagram, and print its size. The times are
of whole processes, so on the many small formulas they are mostly those of starting. Spot is credited with the best of
three configurations on each formula.
"""

import csv
import signal
import statistics
import subprocess
import time

from harness import Bench, Timing, show

LIMIT = 10
SPOT = {
    "default": [],
    "simplified": ["--simplify-formula=yes", "--composition=ap"],
    "direct": ["--simplify-formula=yes", "--translation=direct"],
}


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


def compare(bench: Bench) -> None:
    path = bench.work / "formula"
    ours = [str(bench.build / "bin/interlock"), "ltl", "compile", "-f", str(path), "--syntax", "spot", "--json"]
    rows = []
    with (bench.data / "ltlf/benchmarks.csv").open(newline="") as lines:
        for benchmark in csv.DictReader(lines):
            path.write_text(benchmark["formula"] + "\n")
            best: float = LIMIT
            for flags in SPOT.values():
                # A configuration that is slower than an earlier one cannot be the best.
                best = min(best, fastest(["ltlf2dfa", "-F", str(path), "--mtdfa-stats", *flags], best * 1.2) or best)
            if (own := fastest(ours, LIMIT)) is None:
                raise RuntimeError(f"Interlock does not solve {benchmark['name']}")
            rows.append((own, best, benchmark["formula"]))

    if all(row[1] == LIMIT for row in rows):
        raise RuntimeError("ltlf2dfa solves nothing; is it Spot's?")
    large = [row for row in rows if row[1] >= 0.05]
    for title, chosen in [(f"all {len(rows)} formulas", rows), (f"the {len(large)} that take Spot 50 ms", large)]:
        path.write_text(max(chosen, key=lambda row: row[1])[2] + "\n")
        memories = (
            [bench.run(*command).megabytes for command in (ours, ["ltlf2dfa", "-F", path, "--mtdfa-stats"])]
            if chosen is large
            else [0, 0]
        )
        mine, spot = (Timing(statistics.geometric_mean(row[side] for row in chosen), memories[side]) for side in (0, 1))  # type: ignore[misc]
        behind = sum(own > other for own, other, _ in chosen)
        show(
            "LTLf to minimal DFA",
            title,
            mine,
            {"Spot": spot},
            f"geometric means; Spot is ahead on {behind} and fails on {sum(row[1] == LIMIT for row in chosen)}",
        )
