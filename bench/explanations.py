"""Measures `text explain` and `text suspects` on a JSON Lines file of coded reports. See docs/explain.md."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

Row = dict[str, Any]
NOISES = ("any label", "add or drop", "swap", "every cell")


def read(path: Path) -> list[Row]:
    with path.open() as lines:
        return [json.loads(line) for line in lines]


def write(path: Path, rows: list[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def run(program: Path, *arguments: object) -> Any:
    command = [str(word) for word in (program, "text", *arguments, "--json")]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def without(text: bytes, spans: list[tuple[int, int]]) -> str:
    for begin, end in sorted(spans, reverse=True):
        text = text[:begin] + b" " + text[end:]
    return text.decode().strip() or "."


def removal(program: Path, model: Path, rows: list[Row], folder: Path) -> Row:
    """Each predicted label's score without its supporting sentences, and without as many others, by `text predict`."""
    rng = random.Random(0)
    explained = run(program, "explain", model, write(folder / "reports.jsonl", rows))["reports"]
    labels, texts = [], []
    for row, report in zip(rows, explained, strict=True):
        text = row["text"].encode()
        sentences = [found.span() for found in re.finditer(rb"\S.*?(?:[.!?](?=\s)|$)", text, re.DOTALL)]
        for label in report["labels"]:
            spans = [(own["begin"], own["end"]) for own in label["sentences"]]
            count = min(len(spans), len(sentences))
            longest = sorted(sentences, key=lambda span: span[0] - span[1])[:count]
            labels.append(label)
            texts += [without(text, chosen) for chosen in (spans, rng.sample(sentences, count), longest)]
    cut = write(folder / "cut.jsonl", [{"text": text} for text in texts])
    run(program, "predict", model, cut, "-o", folder / "scored.jsonl")
    after = np.array([row["scores"][labels[i // 3]["label"]] for i, row in enumerate(read(folder / "scored.jsonl"))])
    before, thresholds = (np.array([[label[key]] for label in labels]) for key in ("score", "threshold"))
    ways = ("supporting", "random", "longest")
    return {
        "labels": len(labels),
        "sentences": np.mean([len(label["sentences"]) for label in labels]),
        "score": before.mean(),
        "fall": dict(zip(ways, (before - after.reshape(-1, 3)).mean(0), strict=True)),
        "lost": dict(zip(ways, (after.reshape(-1, 3) < thresholds).mean(0), strict=True)),
    }


def flip(truth: np.ndarray, noise: str, seed: int) -> np.ndarray:
    """Changes 5% of the cells, or a label or two in 5% of the reports."""
    rng = np.random.default_rng(seed)
    given: np.ndarray = truth.copy()
    if noise == "every cell":
        given ^= rng.random(truth.shape) < 0.05
        return given
    for row in rng.choice(np.flatnonzero(truth.any(1)), len(truth) // 20, replace=False):
        drop, add = rng.choice(np.flatnonzero(truth[row])), rng.choice(np.flatnonzero(~truth[row]))
        choices = {
            "any label": rng.integers(truth.shape[1]),
            "add or drop": rng.choice([add, drop]),
            "swap": [add, drop],
        }
        given[row, choices[noise]] ^= True
    return given


def precision(program: Path, rows: list[Row], noise: str, seed: int, folder: Path) -> Row:
    """Among the 5% that each tool lists first, the share of changed reports, and of changed labels that it blames."""
    from cleanlab.multilabel_classification import rank

    names = sorted({label for row in rows for label in row["labels"]})
    truth = np.array([[name in row["labels"] for name in names] for row in rows])
    given = flip(truth, noise, seed)
    lists = [np.flatnonzero(own).tolist() for own in given]
    noisy = [{"id": i, "text": row["text"], "labels": [names[j] for j in lists[i]]} for i, row in enumerate(rows)]
    path = folder / "scores.jsonl"
    found = run(program, "suspects", write(folder / "noisy.jsonl", noisy), "--top", 0, "--scores", path, "--overwrite")
    scores = np.array([[row["scores"].get(name, 0) for name in names] for row in read(path)])
    ours = [int(suspect["id"]) for suspect in found["suspects"]]
    changed = given != truth
    wrong, count = changed.any(1), len(rows) // 20
    quality = rank.get_label_quality_scores_per_class(lists, scores)
    theirs = np.argsort(rank.get_label_quality_scores(lists, scores), kind="stable")[:count]
    by_worst = np.argsort(quality.min(1), kind="stable")[:count]
    blamed = [names.index(suspect["labels"][0]["label"]) for suspect in found["suspects"][:count]]
    return {
        "reports": [wrong[chosen].mean() for chosen in (ours[:count], theirs, by_worst)],
        "labels": [
            changed[ours[:count], blamed].mean(),
            *(changed[chosen, quality[chosen].argmin(1)].mean() for chosen in (theirs, by_worst)),
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="measure this model's explanations; without it, the suspects")
    parser.add_argument("--reports", type=int, help="a random sample of this size")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--program", type=Path, default=Path("build/release/bin/interlock"))
    options = parser.parse_args()
    rows = read(options.data)
    rows = random.Random(0).sample(rows, options.reports) if options.reports else rows
    with tempfile.TemporaryDirectory() as folder:
        if options.model:
            print(json.dumps(removal(options.program, options.model, rows, Path(folder)), indent=2))
            return
        for noise in NOISES:
            runs = [precision(options.program, rows, noise, seed, Path(folder)) for seed in range(options.seeds)]
            means = {key: np.mean([own[key] for own in runs], 0).round(3).tolist() for key in runs[0]}
            print(f"{noise}, as [interlock, cleanlab, cleanlab by its worst label]: {means}", flush=True)


if __name__ == "__main__":
    main()
