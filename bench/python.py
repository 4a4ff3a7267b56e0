"""Times the Python package on small and large inputs, beside the command where it has the same job."""

import argparse
import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

import interlock
from interlock.torch import Decoder, RuleLoss, TemporalFilter

PROPERTY = "G(alarm -> F[0..3] reset)"


def show(name: str, call: Callable[[], object]) -> None:
    """The best of three rounds."""
    timer = timeit.Timer(call)
    count = max(1, int(0.05 / timer.timeit(1)))
    print(f"{name:58}{min(timer.repeat(3, count)) / count * 1000:12.4f} ms", flush=True)


def forward_and_back(function: Callable[[torch.Tensor], torch.Tensor], *shape: int) -> Callable[[], object]:
    given = torch.rand(*shape, requires_grad=True)
    return lambda: torch.autograd.grad(function(given).sum(), given)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path, nargs="+", help="labelled reports")
    parser.add_argument("--program", default="build/release/bin/interlock")
    options = parser.parse_args()

    def command(*arguments: str | Path, given: bytes = b"") -> object:
        return subprocess.run([options.program, *arguments], input=given, capture_output=True, check=True)

    reports, model = interlock.read_reports(*options.data), interlock.TextClassifier.load(options.model)
    show("predict, 1 report", lambda: model.predict(reports.texts[:1]))
    show(f"predict, {len(reports)} reports", lambda: model.predict(reports.texts))
    with tempfile.TemporaryDirectory() as folder:
        predict = ["text", "predict", options.model, *options.data, "-o", Path(folder, "coded.csv")]
        show("  the command, which also loads, reads and writes", lambda: command(*predict))

    monitor, values = interlock.Monitor(PROPERTY), {"alarm": False, "reset": True}
    lines = (json.dumps({"values": values}) + "\n").encode() * 1_000_000
    show("Monitor.update", lambda: monitor.update(values))
    show("Monitor.feed, a million lines", lambda: monitor.feed(lines))
    show("  the command", lambda: command("trace", "monitor", "--formula", PROPERTY, given=lines))
    automaton, steps = interlock.Formula(PROPERTY).compile(), np.random.default_rng(0).random((1_000_000, 2))
    for count in 1, len(steps):
        show(f"acceptance, {count} uncertain steps", partial(automaton.acceptance, steps[:count]))

    labels, rules = reports.labels, interlock.Rules.mine(reports.truth, reports.labels)
    print(f"{len(rules)} mined rules over {len(labels)} labels; forward and backward:")
    for count in 1, 4096:
        show(f"fuzzy loss, {count} reports", forward_and_back(RuleLoss(rules, labels), count, len(labels)))
        semantic, decoder = RuleLoss(rules, labels, "semantic"), Decoder(rules, labels, soft_cost=2)
        show(f"semantic loss, {count} reports", forward_and_back(semantic, count, len(labels)))
        show(f"marginals, {count} reports", forward_and_back(decoder.marginals, count, len(labels)))
        show(f"filter, {count} sequences of 50 steps", forward_and_back(TemporalFilter(PROPERTY), count, 50, 2))


if __name__ == "__main__":
    main()
