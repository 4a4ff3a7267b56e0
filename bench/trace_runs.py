"""Stimuli, tasks and runs for bench/traces.py. Whatever is finished stays in the work folder and is not done again."""

import csv
import json
import subprocess
import sys
import threading
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parents[1]
Result = dict[str, Any]


@dataclass(frozen=True)
class Task:
    name: str
    spec: Path
    sequences: Path
    stimuli: Path


class Workshop:
    def __init__(self, program: Path, data: Path, fashion: Path, work: Path, extra: list[str]) -> None:
        self.program, self.data, self.work, self.extra = program, data, work, extra
        speakers = ["--val-speakers", "nicolas", "--test-speakers", "theo", "yweweler"]
        self.layouts: dict[str, tuple[str, list[object]]] = {
            "takes": ("takes", ["fsdd", data / "fsdd"]),
            "speakers": ("speakers", ["fsdd", data / "fsdd", *speakers]),
            "mnist": ("images", ["mnist", data / "mnist"]),
            "fmnist": ("images", ["fmnist", fashion]),
        }
        self.locks: dict[object, threading.Lock] = defaultdict(threading.Lock)
        for folder in ["tasks", "models", "results"]:
            (work / folder).mkdir(parents=True, exist_ok=True)

    def interlock(self, *arguments: object) -> Result:
        command = [str(self.program), "trace", *map(str, arguments), "--json"]
        return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))

    def stimuli(self, layout: str) -> Path:
        folder, (kind, source, *options) = self.layouts[layout]
        root = self.work / folder
        with self.locks[layout]:
            if not (root / "data/train" / str(kind)).exists():
                command = [sys.executable, ROOT / "scripts/lay_out_stimuli.py", kind, source, root, *options]
                subprocess.run(list(map(str, command)), stdout=sys.stderr, check=True)
        return root

    def task(self, example: str, layout: str, variant: str = "", **changes: object) -> Task:
        """A shipped spec on those stimuli, with 1,000 test sequences and any other changes."""
        name = "-".join(filter(None, [example, layout, variant]))
        folder = self.work / "tasks" / name
        task = Task(name, folder / "spec.yml", folder, self.stimuli(layout))
        with self.locks[folder]:
            if not (folder / "sequence_test.csv").exists():
                spec = yaml.safe_load((ROOT / f"examples/traces/{example}.yml").read_text()) | changes
                spec["splits"]["test"]["samples"] = 1000
                spec["types"]["digit"] = {digit: f"{self.layouts[layout][1][0]}/{digit}" for digit in range(10)}
                if layout == "mnist":
                    spec["splits"]["val"]["path"] = "data/train"
                folder.mkdir(exist_ok=True)
                task.spec.write_text(yaml.safe_dump(spec))
                self.interlock("generate", task.spec, "-o", folder, "--stimuli", task.stimuli, "--overwrite")
        return task

    def published(self, name: str) -> Task:
        self.stimuli("fmnist")
        folder = self.data / "ltlzinc" / name
        return Task(name, folder / "spec.yml", folder, self.stimuli("mnist"))

    def with_violations(self, example: str, layout: str, percent: int) -> Task:
        """Trains on 800 sequences of which that share violate, and tests on a balanced set."""
        splits = {name: {"path": f"data/{name}", "samples": 100} for name in ["train", "val", "test"]}
        splits["train"]["samples"] = 1600
        task = self.task(example, layout, f"{percent}-percent", splits=splits)
        path = task.sequences / "sequence_train.csv"
        with self.locks[path]:
            header, *rows = csv.reader(path.read_text().splitlines())
            kept = []
            for label, count in [("0", 8 * percent), ("1", 800 - 8 * percent)]:
                kept += list(dict.fromkeys(row[1] for row in rows if row[3] == label))[:count]
            chosen = set(kept)
            path.write_text(
                "".join(",".join(row) + "\n" for row in [header, *rows] if row is header or row[1] in chosen)
            )
        return task

    def with_few_values(self, example: str, layout: str) -> Task:
        """Trains on every sequence's label, and on the values of one step in a hundred."""
        task = self.task(example, layout, "few")
        path = task.sequences / "sequence_train.csv"
        header, *rows = csv.reader(path.read_text().splitlines())
        for row in rows:
            row[:] = [
                "" if name.startswith("var_") and int(row[0]) % 100 else cell
                for name, cell in zip(header, row, strict=True)
            ]
        path.write_text("".join(",".join(row) + "\n" for row in [header, *rows]))
        return task

    def kept(self, name: str, *arguments: object) -> Result:
        path = self.work / "results" / f"{name}.json"
        with self.locks[path]:
            if not path.exists():
                print(name, file=sys.stderr)
                result = self.interlock(*arguments, *self.extra)
                result.pop("sequences", None)
                path.with_suffix(".part").write_text(json.dumps(result))
                path.with_suffix(".part").rename(path)
        return dict(json.loads(path.read_text()))

    def model(self, task: Task, run: str) -> Path:
        return self.work / "models" / f"{task.name}.{run}"

    def train(self, task: Task, run: str, *options: object) -> Result:
        target = ["-o", self.model(task, run), "--stimuli", task.stimuli, "--resume", "--overwrite"]
        return self.kept(f"{task.name}.{run}.train", "train", task.spec, task.sequences, *target, *options)

    def evaluate(self, task: Task, run: str, *options: str) -> Result:
        name = f"{task.name}.{run}.test{''.join(options)}"
        return self.kept(name, "evaluate", self.model(task, run), task.sequences, "--stimuli", task.stimuli, *options)
