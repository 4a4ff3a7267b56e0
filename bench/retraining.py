"""What continuing, corrections and schemes do to n-gram models of the asrs reports, for docs/retraining.md.

INTERLOCK_DATA=DIR python bench/retraining.py build/release/bin/interlock
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DATA = Path(os.environ["INTERLOCK_DATA"]).resolve()
PROGRAM = Path(sys.argv[1]).resolve()
TEST = DATA / "asrs/test.jsonl"
Rows = list[dict[str, Any]]


def run(*arguments: str | Path) -> Any:
    done = subprocess.run([PROGRAM, "text", *arguments, "--json"], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def read(path: Path) -> Rows:
    with path.open() as lines:
        return [json.loads(line) for line in lines]


def write(name: str, rows: Rows) -> str:
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def report(title: str, model: str, *training: str, names: tuple[str, ...] = (), test: Path = TEST) -> None:
    if training:
        run("train", *training, *names, "--encoder", "ngram", "-o", model, "--overwrite")
    scores = run("evaluate", model, test, *names)
    known = [label["f1"] for label in scores["labels"].values() if label["support"] > 0]
    print(f"| {title} | {scores['micro_f1']:.3f} | {sum(known) / len(known):.3f} |", flush=True)


def main() -> None:
    asrs, ntsb = read(DATA / "asrs/train.jsonl"), read(DATA / "ntsb/train.jsonl")
    random.Random(0).shuffle(asrs)
    random.Random(0).shuffle(ntsb)
    old, new = write("old.jsonl", asrs[300:]), write("new.jsonl", asrs[:300])
    report("the old model", "old", old)
    report("continued on 300 new reports", "next", new, "--from", "old")
    fires = [row for row in asrs[:300] if any("Smoke" in label for label in row["labels"])]
    report(f"continued on the {len(fires)} of them about smoke", "next", write("fires.jsonl", fires), "--from", "old")
    report("a new model of the 300 alone", "next", new)
    report("a new model of all", "next", old, new)

    other, other_test = write("ntsb.jsonl", ntsb[:2000]), DATA / "ntsb/test.jsonl"
    with open("names.csv", "w", newline="") as file:
        labels = sorted({label for row in ntsb for label in row["labels"]})
        csv.writer(file).writerows([("label", "name", "scheme"), *((label, label, "ntsb") for label in labels)])
    names = ("--names", "names.csv")
    for title, training in [("continued on 2,000 ntsb", (other, "--from", "old")), ("both schemes", (old, other))]:
        report(title, "next", *training, names=names)
        report("the same, on ntsb", "next", names=names, test=other_test)
    report("2,000 ntsb alone, on ntsb", "next", other, test=other_test)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
