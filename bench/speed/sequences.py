"""Learning from sequences: the filter's gradient, and the paper's ResNet18."""

import os
import random
import re
import subprocess
import sys

from harness import ROOT, Bench, require_same, show

SPEC = ROOT / "examples/traces/real_time_response.yml"


def filtering(bench: Bench) -> None:
    table = bench.job("library_bench", {"work": "table", "spec": SPEC}).answer
    chance = random.Random(0)

    def distribution(size: int) -> list[float]:
        weights = [chance.random() ** 8 for _ in range(size)]
        return [weight / sum(weights) for weight in weights]

    for steps in (20, 200):
        weights = [
            [[p for size in table["sizes"] for p in distribution(size)] for _ in range(steps)] for _ in range(32)
        ]
        job = {"work": "filter", "spec": SPEC, "weights": weights, "table": table}
        ours = bench.job("library_bench", job)
        for name in ("dense PyTorch", "KLay"):
            peer = bench.job("filtering.py", job | {"engine": name})
            require_same(ours, peer, 1e-3)
            show("the filter, forward and backward", f"32 sequences of {steps} steps", ours, {name: peer})


def resnet(bench: Bench) -> None:
    """One epoch of pre-training and one of training, each with validation."""
    stimuli, spec, folder = bench.kept / "stimuli", bench.work / "spec.yml", bench.work / "sequences"
    if not stimuli.exists():
        subprocess.run(
            [sys.executable, ROOT / "scripts/lay_out_stimuli.py", "mnist", bench.data / "mnist", stimuli],
            stdout=sys.stderr,
            check=True,
        )
    for side, count in ((64, 16), (224, 4)):
        text = (
            SPEC.read_text()
            .replace("fsdd/", "mnist/")
            .replace("data/val", "data/test")
            .replace("samples: 100", "samples: 1")
        )
        spec.write_text(re.sub("samples: 800", f"samples: {count}", text))
        bench.interlock("trace", "generate", spec, "-o", folder, "--stimuli", stimuli, "--overwrite")
        options = ["--recipe", "paper-nesy", "--epochs", 1, "--batch-size", 2, "--image-size", side, "--overwrite"]
        ours = bench.interlock(
            "trace", "train", spec, folder, "--stimuli", stimuli, "-o", bench.work / "model", *options
        )
        job = {"folder": folder, "stimuli": stimuli, "side": side, "batch_size": 2}
        peer = bench.job("resnet.py", job, os.environ["INTERLOCK_TIMM"])
        operations = 3 * 3.63e9 * (side / 224) ** 2 * peer.answer.get("images", 0)
        show(
            "ResNet18 training",
            f"{peer.answer.get('images', 0):,} images of {side} pixels",
            ours,
            {"PyTorch with timm": peer},
            f"as direct sums, {operations / ours.seconds / 1e9:.0f} G/s",
        )
