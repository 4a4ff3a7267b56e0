"""Times `ltl check` on logs of 100 MB, and measures false alarms and detection delay over a million noisy steps.

The true signal lies two standard deviations of the noise under its limit, but for 200 stretches of 40 steps in which
it lies one above. An alarm that starts outside those stretches, and the 10 steps after them, is false.
"""

import argparse
import bisect
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

STEPS, EVERY, LENGTH, GRACE = 1_000_000, 5000, 40, 10
BYTES = 100_000_000


def check(program: Path, formula: str, log: Path, *options: str) -> tuple[list[int], float]:
    """The first step of each episode, and the seconds taken."""
    start = time.perf_counter()
    done = subprocess.run([program, "ltl", "check", formula, log, "--json", *options], capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return [episode["start"] for episode in json.loads(done.stdout)["episodes"]], seconds


def alarms(program: Path, log: Path) -> None:
    chance = random.Random(0)
    onsets = range(EVERY // 2, STEPS, EVERY)
    log.write_text(
        "x\n" + "".join(f"{chance.gauss(1 if (i - onsets[0]) % EVERY < LENGTH else -2):.3f}\n" for i in range(STEPS))
    )
    noise = ["--noise", "x=1"]
    print("| alarm | false alarms | stretches found | mean delay, steps |\n|---|--:|--:|--:|")
    for name, formula, options in [
        ("each reading above the limit", "G(x <= 0)", []),
        ("each reading 2.5 deviations above it", "G(x <= 2.5)", []),
        ("`--window 5 --threshold 0.999`", "G(x <= 0)", [*noise, "--window", "5", "--threshold", "0.999"]),
        ("`--window 10 --threshold 0.999`", "G(x <= 0)", [*noise, "--window", "10", "--threshold", "0.999"]),
        ("`G F[0..3] x <= 0`, with noise", "G F[0..3] x <= 0", noise),
    ]:
        starts, _ = check(program, formula, log, *options)
        false = sum((start - onsets[0]) % EVERY >= LENGTH + GRACE for start in starts)
        firsts = [(starts[i] - onset) for onset in onsets if (i := bisect.bisect_left(starts, onset)) < len(starts)]
        delays = [delay for delay in firsts if delay < LENGTH + GRACE]
        print(f"| {name} | {false:,} | {len(delays)} of {len(onsets)} | {statistics.mean(delays):.1f} |", flush=True)


def speed(program: Path, flight: Path, log: Path) -> None:
    lines = flight.read_text(encoding="utf-8-sig").splitlines()
    names = lines[2].split(",")
    wanted = [i for i, name in enumerate(names) if name.strip() in ("IAS", "E1 CHT1", "AltInd", "VSpd")]
    print("| log of 100 MB | rows | `G(IAS <= 150)`, s | a deadline of 2 min, s |\n|---|--:|--:|--:|")
    for kept in (range(2, len(names)), wanted):
        header, *rows = (",".join(cells[i] for i in kept) for line in lines[2:] if (cells := line.split(",")))
        count = size = 0
        with log.open("w") as file:
            file.write(f"time,{header}\n")
            while size < BYTES:
                size += file.write(f"{count // 3600}:{count // 60 % 60:02}:{count % 60:02},{rows[count % len(rows)]}\n")
                count += 1
        formulas = ("G(IAS <= 150)", 'G("E1 CHT1" > 360 -> F[0..2min] "E1 CHT1" < 350)')
        seconds = [statistics.median(check(program, formula, log)[1] for _ in range(3)) for formula in formulas]
        print(f"| {len(kept) + 1} columns | {count:,} | {seconds[0]:.2f} | {seconds[1]:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flight", type=Path, help="a Garmin flight log, whose rows are repeated")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build/release")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        alarms(options.build / "bin/interlock", Path(folder) / "log.csv")
        speed(options.build / "bin/interlock", options.flight, Path(folder) / "log.csv")


if __name__ == "__main__":
    main()
