"""Trains NASP-T's recipe with parts switched off, and in Transformers, and scores each on a test file.

A row is the mean over the seeds, with the lowest and the highest. Interlock's rows with one seed share their split,
their rules, their first weights and their dropout.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

HERE = Path(__file__).resolve().parent
PEER = "transformers"
VARIANTS = {
    "unweighted": ["--no-class-weights", "--no-augment", "--beta", "0"],
    "bce": ["--no-augment", "--beta", "0"],
    "augmentation": ["--beta", "0"],
    "fuzzy": ["--no-augment"],
    "paper": [],
}
FIGURES = {"micro_f1": ".3f", "macro_f1": ".3f", "hamming": ".3f", "violations": ",.0f", "gold_violations": ",.0f"}


def answer(*command: object) -> dict[str, Any]:
    return dict(json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout))


def run(variant: str, seed: int, options: argparse.Namespace) -> dict[str, Any]:
    shared = ["--encoder", options.encoder, "--max-tokens", options.max_tokens, "--epochs", options.epochs]
    shared += ["--seed", seed]
    if variant == PEER:
        return answer(sys.executable, HERE / "recipe_peer.py", options.train, options.test, *shared)
    program = options.build / "bin/interlock"
    recipe = ["--recipe", "paper", "--mine", "--min-confidence", 0.65, "--min-lift", 2, *VARIANTS[variant]]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model"
        answer(program, "text", "train", options.train, "-o", model, "--json", *recipe, *shared)
        return answer(program, "text", "evaluate", model, options.test, "--json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="JSON Lines with `text` and `labels`")
    parser.add_argument("test", type=Path)
    parser.add_argument("--build", type=Path, default=HERE.parent / "build/release")
    parser.add_argument("--variant", choices=[*VARIANTS, PEER], action="append")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--max-tokens", type=int, default=128)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    options = parser.parse_args()

    with ThreadPoolExecutor(options.jobs) as pool:
        runs = {
            variant: [pool.submit(run, variant, seed, options) for seed in range(options.seeds)]
            for variant in options.variant or [PEER, *VARIANTS]
        }
        print(f"| variant | {' | '.join(FIGURES)} |\n|---|{'--:|' * len(FIGURES)}")
        for variant, futures in runs.items():
            cells = [variant]
            for key, form in FIGURES.items():
                values = [future.result()[key] for future in futures]
                cells.append(f"{mean(values):{form}} ({min(values):{form}} to {max(values):{form}})")
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
