"""Transformers at its best, in a bare loop or in its Trainer.

Batches are sorted by length and padded in advance, AdamW is fused, attention is SDPA, and bf16 is autocast for
training and the weights' own type for prediction, where the best of several batch sizes counts.
"""

import tempfile
import time
from typing import Any

import torch
import transformers
from jobs import JOB, answer, timed


def batches(reports: list[list[int]], size: int, device: str) -> list[dict[str, Any]]:
    ordered = [torch.tensor(ids) for ids in sorted(reports, key=len)]
    padded = [
        torch.nn.utils.rnn.pad_sequence(ordered[first : first + size], batch_first=True, padding_value=-1).to(device)
        for first in range(0, len(ordered), size)
    ]
    return [{"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long()} for ids in padded]


def time_trainer(model: Any, job: dict[str, Any]) -> float:
    """Its second epoch."""
    marks = []

    class Marker(transformers.TrainerCallback):  # type: ignore[misc]
        def on_epoch_end(self, *_: Any, **__: Any) -> None:
            next(model.parameters()).sum().item()
            marks.append(time.perf_counter())

    def collate(some: list[dict[str, Any]]) -> dict[str, Any]:
        batch = batches([one["input_ids"] for one in some], len(some), "cpu")[0]
        return batch | {"labels": torch.zeros(len(some), job["labels"])}

    with tempfile.TemporaryDirectory() as folder:
        settings = transformers.TrainingArguments(
            folder,
            num_train_epochs=2,
            per_device_train_batch_size=job["batch_size"],
            bf16=job["precision"] == "bf16",
            optim="adamw_torch_fused",
            train_sampling_strategy="group_by_length",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        examples = [{"input_ids": ids} for ids in job["reports"]]
        trainer = transformers.Trainer(model, settings, collate, examples, callbacks=[Marker()])
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
    return marks[1] - marks[0]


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
    transformers.logging.disable_progress_bar()
    classifiers = transformers.AutoModelForSequenceClassification
    model = classifiers.from_pretrained(JOB["encoder"], attn_implementation="sdpa").to(JOB["device"])
    precision = torch.bfloat16 if JOB["precision"] == "bf16" else torch.float32
    if JOB["work"] == "training":
        seconds = (time_trainer if JOB["loop"] == "Trainer" else time_training)(model, JOB)
    else:
        seconds = min(time_prediction(model.eval().to(precision), JOB, size) for size in (32, 128, 256))
    answer(seconds=seconds, matrix_rate=matrix_rate(model.to(precision)))


if __name__ == "__main__":
    main()
