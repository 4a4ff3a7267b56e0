"""Ranks sequences of real ASRS reports with `text monitor`, beside checking the model's thresholded labels.

Public ASRS data names no aircraft, so the test reports are dealt at random into groups of eight, five times over.
A group truly violates a rule if its analysts' labels do.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from sklearn.metrics import average_precision_score, roc_auc_score

SIZE, DEALS, WITHIN = 8, 5, 3
MAINTENANCE = "Result: General Maintenance Action"
RULES = [
    ("Flight Deck / Cabin / Aircraft Event Smoke / Fire / Fumes / Odor", MAINTENANCE),
    ("Aircraft Equipment Problem Critical", MAINTENANCE),
    ("Ground Excursion Runway", MAINTENANCE),
]


def rows_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def violations(group: list[dict[str, Any]], cause: str, answer: str) -> int:
    return sum(
        cause in group[i]["labels"] and not any(answer in later["labels"] for later in group[i : i + WITHIN + 1])
        for i in range(len(group) - WITHIN)
    )


def compare(program: Path, model: Path, test: Path, folder: Path) -> list[dict[str, Any]]:
    def run(*arguments: object) -> bytes:
        return subprocess.run([program, "text", *map(str, arguments)], capture_output=True, check=True).stdout

    run("predict", model, test, "-o", folder / "coded.jsonl")
    true, coded = rows_of(test), rows_of(folder / "coded.jsonl")
    groups = []
    for seed in range(DEALS):
        order = random.Random(seed).sample(range(len(true)), len(true))
        groups += [order[i : i + SIZE] for i in range(0, len(order) - SIZE + 1, SIZE)]
    with (folder / "fleet.jsonl").open("w") as file:
        for name, group in enumerate(groups):
            for place, row in enumerate(group):
                print(
                    json.dumps({"id": f"{name}-{place}", "tail": name, "n": place, "text": true[row]["text"]}),
                    file=file,
                )

    results = []
    for cause, answer in RULES:
        (folder / "rules").write_text(f'G("{cause}" -> F[0..{WITHIN}] "{answer}")\n')
        ranked = run(
            "monitor",
            model,
            folder / "fleet.jsonl",
            "--rules",
            folder / "rules",
            "--by",
            "tail",
            "--order",
            "n",
            "--json",
        )
        chances = {int(group["group"]): group["violation_probability"] for group in json.loads(ranked)["groups"]}
        truth = [violations([true[row] for row in group], cause, answer) > 0 for group in groups]
        sides = {
            "ours": [chances[name] for name in range(len(groups))],
            "thresholded": [violations([coded[row] for row in group], cause, answer) for group in groups],
        }
        figures = {
            side: (average_precision_score(truth, own), roc_auc_score(truth, own)) for side, own in sides.items()
        }
        results.append({"cause": cause, "violating": sum(truth), "groups": len(groups), **figures})
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build/release")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for result in compare(options.build / "bin/interlock", options.model, options.test, Path(folder)):
            print(json.dumps(result))


if __name__ == "__main__":
    main()
