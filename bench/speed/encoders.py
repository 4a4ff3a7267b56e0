"""Transformers. Both sides get the same weights, token ids, batch size and dropout."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import PEERS, ROOT, Bench, Timing, require_same, show

ENCODERS = {"MiniLM": "sentence-transformers/all-MiniLM-L6-v2", "DistilBERT": "distilbert/distilbert-base-uncased"}
INPUTS = {"short": ("ntsb/test.jsonl", 96), "long": ("asrs/test.jsonl", 16)}
Job = dict[str, Any]


def prepared(bench: Bench, name: str, source: str = "") -> Path:
    """The classifier, with its conversions. Making it is not timed."""
    folder = bench.kept / name
    if not (folder / "done").exists():
        texts = [] if source else [bench.data / "asrs/train.jsonl"]
        subprocess.run([sys.executable, PEERS / "convert.py", source or ENCODERS[name], folder, *texts], check=True)
    return folder


def jobs(bench: Bench, work: str) -> list[tuple[str, str, Job]]:
    from tokenizers import Tokenizer

    found = []
    for name in ENCODERS:
        folder = prepared(bench, name)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.enable_truncation(512)
        tokenizer.no_padding()
        for kind, (file, count) in INPUTS.items():
            chosen = random.Random(0).sample(bench.reports(file), count * (2 if name == "MiniLM" else 1))
            ids = [tokenizer.encode(report["text"]).ids for report in chosen]
            job = {"work": work, "encoder": folder, "reports": ids, "labels": 52, "batch_size": 8, "device": "cpu"}
            found.append((name, f"{len(ids)} {kind} reports, {sum(map(len, ids)):,} tokens", job))
    return found


def share_of_rate(job: Job, ours: Timing, *others: Timing) -> str:
    """Counts the products that a pass cannot avoid: the last layer serves one position."""
    config = json.loads((job["encoder"] / "config.json").read_text())
    keys = (
        ("dim", "hidden_dim", "n_layers")
        if "dim" in config
        else ("hidden_size", "intermediate_size", "num_hidden_layers")
    )
    width, inner, layers = (config[key] for key in keys)
    operations = 0
    for length in map(len, job["reports"]):
        per_token = 8 * width * width + 4 * width * inner + 4 * width * length
        operations += length * ((layers - 1) * per_token + 4 * width * width) + per_token
    rate = max(side.answer.get("matrix_rate", 0) for side in (ours, *others))
    share = (3 if job["work"] == "training" else 1) * operations / ours.seconds / rate
    return f"{share:.0%} of {rate / 1e9:,.0f} G/s in {ours.answer['precision']}"


def beside_transformers(bench: Bench, title: str, size: str, job: Job, loops: list[str]) -> None:
    ours = bench.job("encoder_bench", job)
    same = job | {"precision": ours.answer["precision"]}
    peers = {loop: bench.job("fine_tuning.py", same | {"loop": loop}) for loop in loops}
    show(title, size, ours, peers, share_of_rate(job, ours, *peers.values()))


def fine_tuning(bench: Bench) -> None:
    for name, size, job in jobs(bench, "training"):
        beside_transformers(bench, f"fine-tuning {name}", size, job | {"precision": "auto"}, ["Transformers"])


def prediction(bench: Bench) -> None:
    """A peer's int8 counts whether or not it keeps the model's accuracy."""
    has_bf16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
    for name, size, job in jobs(bench, "prediction"):
        for precision in ["float32", *(["bf16"] if has_bf16 else []), "int8"]:
            own = job | {"precision": precision}
            ours = bench.job("encoder_bench", own)
            engines = ["OpenVINO"] if precision == "bf16" else ["OpenVINO", "ONNX Runtime"]
            peers = {engine: bench.job("inference.py", own | {"engine": engine}) for engine in engines}
            show(f"{name} prediction in {precision}", size, ours, peers, share_of_rate(own, ours))


def start_and_tokenising(bench: Bench) -> None:
    model = bench.work / "model"
    recipe = ["--recipe", "paper", "--encoder", ENCODERS["MiniLM"], "--epochs", 1, "--learning-rate", 2e-4]
    bench.run(
        bench.build / "bin/interlock", "text", "train", ROOT / "examples/reports/reports.csv", "-o", model, *recipe
    )
    reports = bench.reports("asrs/test.jsonl")
    one = bench.write("one.jsonl", [sorted(reports, key=lambda report: len(report["text"]))[len(reports) // 2]])
    ours = bench.interlock("text", "predict", model, one, "-o", bench.work / "coded.jsonl")
    runs = [bench.job("pipeline.py", {"model": model, "reports": one}) for _ in range(2)]
    show("cold process to answer", "one report, MiniLM", ours, {"Transformers pipeline": runs[1]})
    for count in (10, 10_000):
        job = {"work": "tokenise", "model": model, "reports": bench.repeated("asrs/test.jsonl", count)}
        ours, peer = bench.job("library_bench", job), bench.job("tokenising.py", job)
        require_same(ours, peer)
        show("tokenising", f"{count:,} reports", ours, {"tokenizers": peer})


def on_gpu(bench: Bench) -> None:
    """Random weights and tokens, so nothing is downloaded."""
    chance = random.Random(0)
    lengths = [min(512, 20 + int(chance.lognormvariate(5.6, 0.7))) for _ in range(1024)]
    ids = [[chance.randrange(1000, 9000) for _ in range(length)] for length in lengths]
    job = {"encoder": prepared(bench, "random", "random"), "reports": ids, "labels": 52, "batch_size": 8}
    job |= {"device": "cuda", "precision": "bf16"}
    for work, loop in [("training", "Trainer"), ("training", "Transformers"), ("prediction", "Transformers")]:
        beside_transformers(bench, f"DistilBERT {work}", f"{sum(lengths):,} tokens", job | {"work": work}, [loop])
