"""The peer's side of encoders.py: Transformers at its best, with no Trainer overhead.

Batches are sorted by length and padded in advance, AdamW is fused, attention is SDPA, and bf16 is autocast for
training and the weights' own type for prediction, where the best of several batch sizes counts.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers


def batches(reports: list[list[int]], size: int, device: str) -> list[dict[str, Any]]:
    ordered = [torch.tensor(ids) for ids in sorted(reports, key=len)]
    padded = [
        torch.nn.utils.rnn.pad_sequence(ordered[first : first + size], batch_first=True, padding_value=-1).to(device)
        for first in range(0, len(ordered), size)
    ]
    return [{"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()} for ids in padded]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_training(model: Any, job: dict[str, Any]) -> float:
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-5, fused=True)
    inputs = batches(job["reports"], job["batch_size"], job["device"])

    def train(some: list[dict[str, Any]]) -> float:
        for batch in some:
            with torch.autocast(model.device.type, torch.bfloat16, enabled=job["precision"] == "bf16"):
                logits = model(**batch).logits.float()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, torch.zeros_like(logits))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
        return float(loss.item())

    model.train()
    # bf16 and CUDA kernels are prepared anew for each shape. In float32 the longest batch is warm-up enough.
    train(inputs if job["precision"] == "bf16" else inputs[-1:])
    return timed(lambda: train(inputs))


def time_prediction(model: Any, job: dict[str, Any], size: int) -> float:
    inputs = batches(job["reports"], size, job["device"])

    def predict(some: list[dict[str, Any]]) -> None:
        with torch.inference_mode():
            torch.cat([model(**batch).logits for batch in some]).cpu()

    predict(inputs if job["precision"] == "bf16" else inputs[-1:])
    return timed(lambda: predict(inputs))


def matrix_rate(model: Any) -> float:
    size = 1536 if model.device.type == "cpu" else 8192
    x = torch.randn(size, size, dtype=model.dtype, device=model.device)
    return 2 * size**3 / min(timed(lambda: (x @ x)[0, 0].item()) for _ in range(10))


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    transformers.logging.disable_progress_bar()
    classifiers = transformers.AutoModelForSequenceClassification
    model = classifiers.from_pretrained(job["encoder"], attn_implementation="sdpa").to(job["device"])
    training = time_training(model, job)
    model = model.eval().to(torch.bfloat16 if job["precision"] == "bf16" else torch.float32)
    sizes = (1, 4, 8) if job["device"] == "cpu" else (32, 128, 256)
    prediction = min(time_prediction(model, job, size) for size in sizes)
    print(json.dumps({"training": training, "prediction": prediction, "matrix_rate": matrix_rate(model)}))


if __name__ == "__main__":
    main()
