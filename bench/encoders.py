"""Times fine-tuning and prediction in Interlock and in Transformers, side by side.

Both get the same weights, token ids, batch size, dropout and precision. With --reports the encoders are the
pretrained ones and the reports are real. Without it, weights and tokens are random and nothing is downloaded.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import transformers

HERE = Path(__file__).resolve().parent
LABELS = 52
ENCODERS = {
    "MiniLM": (
        "sentence-transformers/all-MiniLM-L6-v2",
        transformers.BertConfig(hidden_size=384, num_hidden_layers=6, intermediate_size=1536),
    ),
    "DistilBERT": ("distilbert/distilbert-base-uncased", transformers.DistilBertConfig()),
}
# The allocator settings that Interlock gives itself, which the peer gets too.
KEEP_PAGES = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1)}


def prepare(name: str, folder: Path, options: argparse.Namespace) -> list[list[int]]:
    """Saves the classifier in `folder`, and returns the reports' token ids."""
    hub_name, config = ENCODERS[name]
    chance = random.Random(0)
    classifiers = transformers.AutoModelForSequenceClassification
    if options.reports is None:
        config.num_labels = LABELS
        classifiers.from_config(config).save_pretrained(folder)
        lengths = [min(options.max_tokens, 20 + int(chance.lognormvariate(5.6, 0.7))) for _ in range(options.count)]
        return [[chance.randrange(1000, 9000) for _ in range(length)] for length in lengths]
    classifiers.from_pretrained(hub_name, num_labels=LABELS).save_pretrained(folder)
    with options.reports.open() as lines:
        texts = chance.sample([json.loads(line)["text"] for line in lines], options.count)
    tokenizer = transformers.AutoTokenizer.from_pretrained(hub_name)
    return list(tokenizer(texts, truncation=True, max_length=options.max_tokens)["input_ids"])


def measure(command: list[str | Path], job: dict[str, Any], environment: dict[str, str]) -> dict[str, Any]:
    path = Path(job["encoder"]) / "job.json"
    path.write_text(json.dumps(job))
    done = subprocess.run([*command, path], env=os.environ | environment, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def forward_operations(config: Any, reports: list[list[int]]) -> int:
    """Multiplications and additions that a forward pass cannot avoid: the last layer serves one position."""
    width = config.hidden_size
    inner = getattr(config, "intermediate_size", None) or config.hidden_dim
    total = 0
    for length in map(len, reports):
        per_token = 8 * width * width + 4 * width * inner + 4 * width * length
        total += length * ((config.num_hidden_layers - 1) * per_token + 4 * width * width) + per_token
    return total


def compare(name: str, options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        reports = prepare(name, Path(folder), options)
        job = {"encoder": folder, "reports": reports, "labels": LABELS, "batch_size": options.batch_size}
        job |= {"device": options.device, "precision": options.precision}
        ours, theirs = [], []
        for _ in range(options.rounds):
            ours.append(measure([options.build / "bench/encoder_bench"], job, {}))
            job["precision"] = ours[0]["precision"]
            theirs.append(measure([sys.executable, HERE / "transformers_peer.py"], job, KEEP_PAGES))

    tokens = sum(map(len, reports))
    rate = max(result["matrix_rate"] for result in ours + theirs)
    for work, passes in (("training", 3), ("prediction", 1)):
        seconds, peer_seconds = (min(result[work] for result in side) for side in (ours, theirs))
        share = passes * forward_operations(ENCODERS[name][1], reports) / seconds / rate
        print(
            f"| {name} {work} | {job['precision']} | {tokens / seconds:,.0f} | {tokens / peer_seconds:,.0f} "
            f"| {peer_seconds / seconds:.2f} | {share:.0%} of {rate / 1e9:,.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent / "build/release")
    parser.add_argument("--reports", type=Path, help="JSON Lines with a `text` field")
    parser.add_argument("--encoder", choices=ENCODERS, action="append")
    parser.add_argument("--count", type=int, default=64, help="reports in a timed pass")
    parser.add_argument("--max-tokens", type=int, default=512)
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--rounds", type=int, default=1, help="the two sides take turns, and each keeps its best")
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print("| work | precision | Interlock, tokens/s | Transformers, tokens/s | ratio | share of matrix rate, GFLOP/s |")
    print("|---|---|--:|--:|--:|--:|")
    for name in options.encoder or ENCODERS:
        compare(name, options)


if __name__ == "__main__":
    main()
