"""What the peers' scripts share. Each reads a JSON job from the file that it is given, and prints a JSON answer."""

import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

JOB: dict[str, Any] = json.loads(Path(sys.argv[1]).read_text())


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fastest(work: Callable[[], object]) -> float:
    """The best of the runs that start within half a second."""
    best, start = math.inf, time.perf_counter()
    while time.perf_counter() - start < 0.5:
        best = min(best, timed(work))
    return best


def answer(**values: object) -> None:
    print(json.dumps(values))
