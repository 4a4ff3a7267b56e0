"""OpenVINO or ONNX Runtime, one report to a request so that nothing is padded. The better of a request on all cores and
one on each core counts."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
from jobs import JOB, answer, timed

CORES = len(os.sched_getaffinity(0))
Engine = Callable[[list[Any]], object]


def open_vino(hint: str) -> Engine:
    import openvino

    precision = JOB["precision"]
    settings = {"PERFORMANCE_HINT": hint} | ({"NUM_STREAMS": str(CORES)} if hint == "THROUGHPUT" else {})
    if precision != "int8":
        settings["INFERENCE_PRECISION_HINT"] = "bf16" if precision == "bf16" else "f32"
    file = f"{JOB['encoder']}/{'int8' if precision == 'int8' else 'float32'}.xml"
    queue = openvino.AsyncInferQueue(openvino.Core().compile_model(file, "CPU", settings))

    def run(reports: list[Any]) -> None:
        for ids in reports:
            queue.start_async([ids])
        queue.wait_all()

    return run


def onnx_runtime(hint: str) -> Engine:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES if hint == "LATENCY" else 1
    session = onnxruntime.InferenceSession(f"{JOB['encoder']}/{JOB['precision']}.onnx", options)
    pool = ThreadPoolExecutor(CORES // options.intra_op_num_threads)
    return lambda reports: list(pool.map(lambda ids: session.run(None, {"ids": ids}), reports))


def measure(hint: str) -> float:
    reports = [numpy.array([ids]) for ids in sorted(JOB["reports"], key=len, reverse=True)]
    engine = (open_vino if JOB["engine"] == "OpenVINO" else onnx_runtime)(hint)
    engine(reports[:CORES])
    return timed(lambda: engine(reports))


answer(seconds=min(measure("THROUGHPUT"), measure("LATENCY")))
