"""What the n-gram peers share: files in and out, and thresholds. The whole process is timed."""

import multiprocessing
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import orjson
from jobs import JOB, answer

Rows = list[dict[str, Any]]
Scorer = Callable[[Rows], Any]
CORES = len(os.sched_getaffinity(0))
LINES = Path(JOB["reports"]).read_bytes().splitlines()


def truth_of(rows: Rows, names: list[str]) -> Any:
    return numpy.array([[name in row["labels"] for name in names] for row in rows])


def training_parts() -> tuple[Rows, Rows, list[str]]:
    """A tenth is set aside for the thresholds, and not learned afterwards."""
    rows = list(map(orjson.loads, LINES))
    training = [row for i, row in enumerate(rows) if i % 10]
    return training, rows[::10], sorted({name for row in training for name in row["labels"]})


def best_thresholds(scores: Any, truth: Any) -> Any:
    order = numpy.argsort(-scores, axis=0)
    hits = numpy.take_along_axis(truth, order, 0).cumsum(0)
    f1 = 2 * hits / (numpy.arange(1, len(scores) + 1)[:, None] + truth.sum(0))
    cuts = numpy.take_along_axis(scores, order, 0)[f1.argmax(0), numpy.arange(scores.shape[1])]
    return numpy.where(truth.any(0), cuts, 0.5)


def predict(score: Scorer, names: list[str], thresholds: Any) -> None:
    """Writes what `text predict` does, with a forked process for each core."""

    def code(part: int) -> None:
        own = LINES[part::CORES]
        with open(JOB["output"], "ab", buffering=0) as output:
            for first in range(0, len(own), 1000):
                rows = list(map(orjson.loads, own[first : first + 1000]))
                scores = score(rows)
                for row, values, chosen in zip(rows, scores.tolist(), (scores >= thresholds).tolist(), strict=True):
                    row["labels"] = [name for name, yes in zip(names, chosen, strict=True) if yes]
                    row["scores"] = dict(zip(names, values, strict=True))
                output.write(b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows))
            os.fsync(output.fileno())

    Path(JOB["output"]).unlink(missing_ok=True)
    workers = [multiprocessing.get_context("fork").Process(target=code, args=[part]) for part in range(CORES)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
        if worker.exitcode != 0:
            raise RuntimeError("a worker failed")
    answer()
