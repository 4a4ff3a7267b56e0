"""What ten times the input costs, in whole commands."""

import json
import random
from collections.abc import Callable
from pathlib import Path

import monitoring
from harness import Bench, Timing


def measure(bench: Bench) -> None:
    print("\n| work | grows in | from | time | ten times as many | ratio |\n|---|---|--:|--:|--:|--:|")
    chance = random.Random(0)
    model, rules, coded = bench.work / "model", bench.work / "mined.rules", bench.work / "coded.jsonl"
    statements = bench.reports("ntsb/train.jsonl")

    def row(work: str, what: str, size: int, run: Callable[[int], Timing]) -> None:
        small, large = run(size), run(10 * size)
        print(f"| {work} | {what} | {size:,} | {small} | {large} | {large.seconds / small.seconds:.1f} |", flush=True)

    def train(file: Path) -> Timing:
        return bench.interlock("text", "train", file, "--encoder", "ngram", "-o", model, "--overwrite")

    def relabelled(labels: int) -> Path:
        """Each of 10 common words is made into several labels, so that they can be learned."""
        words = ["pilot", "failure", "loss", "landing", "engine", "control", "fuel", "power", "wind", "during"]

        def of(text: str) -> list[str]:
            return [f"L{i}" for i in range(labels) if words[i % 10] in text and chance.random() < 0.8]

        return bench.write("labels.jsonl", (report | {"labels": of(report["text"])} for report in statements[:4000]))

    def audit_with(count: int) -> Timing:
        names = sorted({label for report in statements for label in report["labels"]})
        pairs = (map(json.dumps, chance.sample(names, 2)) for _ in range(count))
        rules.write_text("".join(f"0.5: {premise} -> {conclusion}\n" for premise, conclusion in pairs))
        return bench.interlock("rules", "audit", rules, bench.data / "ntsb/train.jsonl")

    def on_statements(count: int, *command: object) -> Timing:
        return bench.interlock(*command, bench.repeated("ntsb/train.jsonl", count))

    row("`text train`, n-grams", "labels", 20, lambda count: train(relabelled(count)))
    row("`text train`, n-grams", "reports", 1700, lambda count: train(bench.repeated("ntsb/train.jsonl", count)))
    row("`rules audit`", "rules", 100, audit_with)
    row("`data inspect`", "reports", 10_000, lambda count: on_statements(count, "data", "inspect"))
    row("`rules mine`", "reports", 10_000, lambda count: on_statements(count, "rules", "mine", "-o", rules))

    train(bench.data / "asrs/train.jsonl")
    bench.interlock("rules", "mine", bench.data / "asrs/train.jsonl", "-o", rules)
    audits = {}

    def predict(count: int) -> Timing:
        timing = bench.interlock("text", "predict", model, bench.repeated("asrs/test.jsonl", count), "-o", coded)
        audits[count] = bench.interlock("rules", "audit", rules, coded, "--json")
        return timing

    row("`text predict`, n-grams", "reports", 100_000, predict)
    row("`rules audit` of those answers", "reports", 100_000, audits.__getitem__)
    row("`trace monitor`", "steps", 200_000, lambda count: monitoring.monitor(bench, count))
    row("`ltl check`", "steps", 200_000, lambda count: monitoring.check(bench, count))
