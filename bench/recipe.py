"""Rebuilds NASP-T's Table 1 for any encoder and data, with ablations, and with the recipe in Transformers.

A row is the mean over the seeds, with the lowest and the highest. Interlock's rows with one seed share their split,
their rules, their first weights and their dropout.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

HERE = Path(__file__).resolve().parent
PEER = "transformers"
PLAIN = ["--no-augment", "--beta", "0"]
# Options for training, and for evaluation.
VARIANTS: dict[str, tuple[list[str], list[str]]] = {
    "bce": (PLAIN, []),
    "beta-0.1": (["--beta", "0.1"], []),
    "beta-0.5": (["--beta", "0.5"], []),
    "paper": ([], []),
    "augmentation": (["--beta", "0"], []),
    "fuzzy": (["--no-augment"], []),
    "semantic": (["--no-augment", "--rule-loss", "semantic"], []),
    "solver": (["--no-augment", "--rule-loss", "solver"], []),
    "decoding": (PLAIN, ["--enforce", "all"]),
    "default": ([], []),
    "default-fuzzy": (["--beta", "0.9"], []),
    "default-decoding": ([], ["--enforce", "all"]),
}
LOCKS: dict[Path, threading.Lock] = {}
FIGURES = {
    "micro_f1": ".3f",
    "macro_f1": ".3f",
    "hamming": ".3f",
    "calibration_error": ".3f",
    "violations": ",.0f",
    "gold_violations": ",.0f",
}


def answer(*command: object) -> dict[str, Any]:
    return dict(json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout))


def trained(recipe: tuple[str, ...], options: argparse.Namespace) -> Path:
    """Variants that differ only in evaluation share a model."""
    model = Path(options.models) / "_".join(recipe).replace("/", "_")
    rules = ["--rules", options.rules] if options.rules else ["--mine", "--min-confidence", 0.65, "--min-lift", 2]
    with LOCKS.setdefault(model, threading.Lock()):
        if not model.exists():
            answer(options.program, "text", "train", options.train, "-o", model, "--json", *rules, *recipe)
    return model


def run(variant: str, seed: int, options: argparse.Namespace) -> dict[str, Any]:
    shared = ["--encoder", options.encoder, "--seed", str(seed)]
    if options.encoder != "ngram":
        shared += ["--max-tokens", str(options.max_tokens), "--epochs", str(options.epochs)]
    if variant == PEER:
        return answer(sys.executable, HERE / "recipe_peer.py", options.train, options.test, *shared)
    training, evaluation = VARIANTS[variant]
    recipe = "default" if variant.startswith("default") else "paper"
    model = trained(("--recipe", recipe, *training, *shared, *options.also.split()), options)
    return answer(options.program, "text", "evaluate", model, options.test, "--json", *evaluation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="for Transformers, JSON Lines with `text` and `labels`")
    parser.add_argument("test", type=Path)
    parser.add_argument("--rules", type=Path, help="by default they are mined at confidence 0.65 and lift 2")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build/release")
    parser.add_argument("--variant", choices=[*VARIANTS, PEER], action="append", help="by default all but Transformers")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--max-tokens", type=int, default=128)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--also", default="", help="further options for Interlock's training, as one argument")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    options = parser.parse_args()
    options.program = options.build / "bin/interlock"

    with tempfile.TemporaryDirectory() as options.models, ThreadPoolExecutor(options.jobs) as pool:
        runs = {
            variant: [pool.submit(run, variant, seed, options) for seed in range(options.seeds)]
            for variant in options.variant or VARIANTS
        }
        print(f"| variant | {' | '.join(FIGURES)} |\n|---|{'--:|' * len(FIGURES)}")
        for variant, futures in runs.items():
            cells = [variant]
            for key, form in FIGURES.items():
                values = [future.result().get(key, float("nan")) for future in futures]
                cells.append(f"{mean(values):{form}} ({min(values):{form}} to {max(values):{form}})")
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
