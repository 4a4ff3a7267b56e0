"""N-grams from file to file, and rules on their scores."""

import json

from harness import Bench, Timing, require_same, show


def ngrams(bench: Bench) -> None:
    test = bench.data / "asrs/test.jsonl"
    model = bench.work / "model"
    peers = {"scikit-learn": "tfidf.py", "fastText": "fast_text.py"}
    for count in (700, 7014):
        training = bench.repeated("asrs/train.jsonl", count)
        ours = bench.interlock("text", "train", training, "--encoder", "ngram", "-o", model, "--overwrite")
        bench.interlock("text", "evaluate", model, test, "--json")
        f1 = bench.answer()["micro_f1"]
        for name, script in peers.items():
            job: dict[str, object] = {"model": bench.work / name, "reports": training}
            peer = bench.job(script, job | {"work": "train"})
            bench.job(script, job | {"work": "predict", "reports": test, "output": bench.work / "coded.jsonl"})
            show(
                "n-gram training", f"{count:,} reports", ours, {name: peer}, f"micro-F1 {f1:.3f} and {f1_of(bench):.3f}"
            )
    for count in (1000, 50_000):
        reports = bench.repeated("asrs/test.jsonl", count)
        output = bench.work / "coded.jsonl"
        ours = bench.interlock("text", "predict", model, reports, "-o", output)
        for name, script in peers.items():
            job = {"work": "predict", "model": bench.work / name, "reports": reports, "output": output}
            show("n-gram prediction", f"{count:,} reports", ours, {name: bench.job(script, job)})


def f1_of(bench: Bench) -> float:
    with (bench.work / "coded.jsonl").open() as lines:
        found = {(row["id"], label) for row in map(json.loads, lines) for label in row["labels"]}
    true = {(row["id"], label) for row in bench.reports("asrs/test.jsonl") for label in row["labels"]}
    return 2 * len(found & true) / (len(found) + len(true))


def repair(bench: Bench) -> None:
    program, model, scored = bench.build / "bin/interlock", bench.work / "model", bench.work / "scored.jsonl"
    test = bench.data / "asrs/test.jsonl"
    bench.run(program, "text", "train", bench.data / "asrs/train.jsonl", "--encoder", "ngram", "--mine", "-o", model)
    bench.run(program, "text", "predict", model, test, "--enforce", "none", "-o", scored)
    for count in (1000, 100_000):
        job = {"work": "repair", "model": model, "reports": test, "scored": scored, "count": count}
        ours: Timing = bench.job("library_bench", job)
        peer = bench.job("clingo_loop.py", job)
        require_same(ours, peer, 1e-4)
        show(
            "auditing and repairing",
            f"{count:,} reports",
            ours,
            {"clingo from Python": peer},
            f"{ours.answer['check'][0]:,} violations",
        )
