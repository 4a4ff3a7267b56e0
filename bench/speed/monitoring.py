"""Certain values under the Real-Time Response formula. The logs never break it, since steps after that are cheap."""

import itertools
import random

from harness import Bench, Timing, show

FORMULA = "G((q & X F r) -> ((p -> (!r U (s & !r))) U r))"


def undecided_steps() -> list[dict[str, bool]]:
    chance = random.Random(0)
    steps, waiting = [], True
    for _ in range(10_000):
        step = {atom: chance.random() < 0.5 for atom in "pqrs"}
        step["r"] &= not waiting
        waiting = (waiting or step["p"]) and not step["s"]
        steps.append(step)
    return steps


def monitor(bench: Bench, count: int) -> Timing:
    steps = itertools.islice(itertools.cycle(undecided_steps()), count)
    lines = bench.write("steps.jsonl", ({"values": step} for step in steps))
    return bench.interlock("trace", "monitor", "--formula", FORMULA, source=lines)


def check(bench: Bench, count: int) -> Timing:
    rows = [",".join(str(int(value)) for value in step.values()) + "\n" for step in undecided_steps()]
    (bench.work / "log.csv").write_text("p,q,r,s\n" + "".join(rows) * (count // len(rows)))
    return bench.interlock("ltl", "check", FORMULA, bench.work / "log.csv")


def compare(bench: Bench) -> None:
    for count in (10_000, 1_000_000):
        ours = monitor(bench, count)
        job = {"steps": bench.work / "steps.jsonl", "output": bench.work / "verdicts.jsonl"}
        peer, updates = (bench.job("past_monitor.py", job | {"work": work}) for work in ("lines", "updates"))
        note = f"its updates alone take {Timing(updates.seconds)}"
        show("monitoring certain values", f"{count:,} steps", ours, {"Reelay from Python": peer}, note)
