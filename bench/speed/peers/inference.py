"""OpenVINO or ONNX Runtime. The best counts: a request on all cores or on each, short reports alone or batched."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
from jobs import JOB, answer, timed

CORES = len(os.sched_getaffinity(0))
NAMES = ("input_ids", "attention_mask")
Engine = Callable[[list[Any]], object]


def open_vino(hint: str) -> Engine:
    import openvino

    precision = JOB["precision"]
    settings = {"PERFORMANCE_HINT": hint} | ({"NUM_STREAMS": str(CORES)} if hint == "THROUGHPUT" else {})
    if precision != "int8":
        settings["INFERENCE_PRECISION_HINT"] = "bf16" if precision == "bf16" else "f32"
    file = f"{JOB['encoder']}/{'int8' if precision == 'int8' else 'float32'}.xml"
    queue = openvino.AsyncInferQueue(openvino.Core().compile_model(file, "CPU", settings))

    def run(batches: list[Any]) -> None:
        for batch in batches:
            queue.start_async(batch)
        queue.wait_all()

    return run


def onnx_runtime(hint: str) -> Engine:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES if hint == "LATENCY" else 1
    session = onnxruntime.InferenceSession(f"{JOB['encoder']}/{JOB['precision']}.onnx", options)
    pool = ThreadPoolExecutor(CORES // options.intra_op_num_threads)
    return lambda batches: list(
        pool.map(lambda batch: session.run(None, dict(zip(NAMES, batch, strict=True))), batches)
    )


def batched(size: int) -> list[Any]:
    reports = sorted(JOB["reports"], key=len, reverse=True)
    groups = [reports[first : first + size] for first in range(0, len(reports), size)]
    padded = [numpy.array([ids + [0] * (len(group[0]) - len(ids)) for ids in group]) for group in groups]
    return [[ids, (ids > 0).astype(numpy.int64)] for ids in padded]


def measure(hint: str) -> float:
    """The better of two passes, as for Interlock."""
    engine = (open_vino if JOB["engine"] == "OpenVINO" else onnx_runtime)(hint)
    sizes = (1, 8) if sum(map(len, JOB["reports"])) < 100 * len(JOB["reports"]) else (1,)
    return min(timed(functools.partial(engine, batched(size))) for size in sizes for _ in range(2))


answer(seconds=min(measure("THROUGHPUT"), measure("LATENCY")))
