"""Times the filter, `trace monitor` and `ltl check` on the Real-Time Response formula, with Reelay beside them.

The logs never break the property for good, since every step after that is cheap. Reelay reads only the past, so it
gets the same pattern in that form: whenever r closes a scope that q opened, every p in it has had its s.
"""

import argparse
import importlib.util
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SPEC = ROOT / "examples/traces/real_time_response.yml"
FORMULA = "G((q & X F r) -> ((p -> (!r U (s & !r))) U r))"
PAST = "{r} -> !(pre((!{r} and !{s}) since ({p} and !{s} and (!{r} since ({q} and !{r})))))"
BLOCK = 10_000  # Random steps, which a log repeats.


def undecided_steps(chance: random.Random) -> list[dict[str, bool]]:
    steps, waiting = [], True
    for _ in range(BLOCK):
        step = {atom: chance.random() < 0.5 for atom in "pqrs"}
        step["r"] &= not waiting
        waiting = (waiting or step["p"]) and not step["s"]
        steps.append(step)
    return steps


def median_seconds(run: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def program_seconds(command: list[str | Path], text: str, rounds: int) -> float:
    """From start to exit, with `text` on standard input and standard output in a pipe that is drained."""
    with tempfile.TemporaryFile("w+") as file:
        file.write(text)

        def run() -> None:
            file.seek(0)
            with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, bufsize=0) as program:
                while program.stdout and program.stdout.read(1 << 16):
                    pass
            if program.returncode not in (0, 1):
                raise subprocess.CalledProcessError(program.returncode, command)

        return median_seconds(run, rounds)


def reelay_rate(steps: list[dict[str, bool]]) -> float:
    import reelay

    update = reelay.discrete_timed_monitor(pattern=PAST, condense=False).update
    if not all(update(step)["value"] for step in steps):
        raise RuntimeError("Reelay finds a violation in a log that has none")
    return len(steps) / median_seconds(lambda: all(map(update, steps)), 21)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build/release")
    build = parser.parse_args().build
    program = build / "bin/interlock"
    monitor: list[str | Path] = [program, "trace", "monitor", "--formula", FORMULA]
    monitor_spec: list[str | Path] = [program, "trace", "monitor", SPEC]
    check: list[str | Path] = [program, "ltl", "check", FORMULA, "/dev/stdin", "--json"]

    library = subprocess.run([build / "bench/filter_bench", SPEC], stdout=subprocess.PIPE, check=True).stdout
    for name, rate in json.loads(library).items():
        print(f"{'library, ' + name:<58}{rate:>12,} a second")

    chance = random.Random(0)
    steps = undecided_steps(chance)
    if importlib.util.find_spec("reelay"):
        print(f"{'Reelay from Python, certain steps':<58}{reelay_rate(steps):>12,.0f} a second")
    else:
        print("Reelay is not installed")

    def digit() -> dict[int, float]:
        weights = [chance.random() ** 8 for _ in range(10)]
        return {value: round(weight / sum(weights), 6) for value, weight in enumerate(weights)}

    certain = [json.dumps({"values": step}) + "\n" for step in steps]
    streams = [json.dumps({"stream": f"unit {i}", "values": step}) + "\n" for step in steps[:500] for i in range(1000)]
    doubtful = [json.dumps({"values": {atom: round(chance.random(), 4) for atom in "pqrs"}}) + "\n" for _ in steps]
    digits = [json.dumps({"values": {name: digit() for name in "XYZ"}}) + "\n" for _ in steps]
    rows = [",".join(str(int(value)) for value in step.values()) + "\n" for step in steps]
    header = "p,q,r,s\n"
    for name, command, start, lines in [
        ("trace monitor, lines of Boolean atoms", monitor, "", certain * 50),
        ("trace monitor, the same in 1,000 streams", monitor, "", streams),
        ("trace monitor, lines of probabilities", monitor, "", doubtful * 10),
        ("trace monitor, lines of three distributions", monitor_spec, "", digits * 4),
        ("ltl check, rows of Boolean atoms", check, header, rows * 100),
    ]:
        print(f"{name:<58}{len(lines) / program_seconds(command, start + ''.join(lines), 3):>12,.0f} a second")

    for name, command, text in [
        ("trace monitor --formula", monitor, certain[0]),
        ("trace monitor SPEC", monitor_spec, digits[0]),
        ("ltl check", check, header + rows[0]),
    ]:
        print(f"{name + ', start to exit on one step':<58}{1000 * program_seconds(command, text, 21):>12.1f} ms")


if __name__ == "__main__":
    main()
