"""Rebuilds the temporal paper's table and the other results of docs/trace-results.md.

It can be stopped at any time: the same command goes on from the finished runs and the checkpoints in --work.
"""

import argparse
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

from trace_runs import ROOT, Result, Workshop

TASKS = {"immediate_failure": "Immediate Failure", "liveness": "Liveness", "real_time_response": "Real-Time Response"}
STAGES = ["ic", "cc", "nsp", "sc"]
RECIPES = ["paper-neural", "paper-nesy", "default"]
FUZZY = ["--logic", "fuzzy"]
LADDER = {
    "fuzzy automaton": [*FUZZY, "--no-calibration"],
    "fuzzy automaton, calibrated": FUZZY,
    "exact filter": ["--prior", "uniform", "--no-calibration"],
    "exact filter, calibrated": ["--prior", "uniform"],
    "exact filter, calibrated, learned prior (the default)": [],
}


def table(header: list[str], rows: Iterable[Iterable[object]], names: int = 1) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * names}{'--:|' * (len(header) - names)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)


def with_interval(result: Result, stage: str) -> str:
    low, high = result["intervals"][stage]
    return f"{result[stage]:.3f} ({low:.3f}-{high:.3f})"


class Experiments:
    def __init__(self, shop: Workshop, options: argparse.Namespace) -> None:
        self.shop, self.options = shop, options

    def each(self, run: Callable[..., Any], *choices: Iterable[Any]) -> dict[Any, Any]:
        cases = list(product(*choices))
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return dict(zip(cases, pool.map(lambda case: run(*case), cases), strict=True))

    def plot(self, name: str, panels: dict[str, dict[str, dict[int, float]]]) -> None:
        from matplotlib import pyplot

        pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": name, "font.size": 9})
        figure, axes = pyplot.subplots(1, len(panels), figsize=(9, 3), sharey=True, layout="constrained")
        for axis, (title, lines) in zip(axes, panels.items(), strict=True):
            for label, points in lines.items():
                axis.plot(list(points), list(points.values()), marker=".", label=label)
            places = sorted({place for points in lines.values() for place in points})
            ticks = places if len(places) <= 8 else [place for place in places if place.bit_count() == 1]
            axis.set(xlabel=title, xscale="log", xticks=ticks, xticklabels=ticks)
            axis.minorticks_off()
            axis.grid(alpha=0.3)
        axes[0].set_ylabel("accuracy")
        axes[0].legend()
        figure.savefig(self.options.work / f"{name}.svg", metadata={"Date": None, "Creator": None})

    def pipeline(self, recipe: str, example: str, layout: str = "takes") -> Result:
        task = self.shop.task(example, layout)
        size = [] if recipe == "default" else ["--image-size", self.options.image_size]
        run = "-".join([recipe, *map(str, size[1:])])
        return self.shop.train(task, run, "--recipe", recipe, *size) | self.shop.evaluate(task, run)

    def borrowed(self, example: str, layout: str) -> list[object]:
        self.pipeline("default", example, layout)
        return ["--perception", self.shop.model(self.shop.task(example, layout), "default")]

    def table(self) -> None:
        recipes = self.options.recipe or RECIPES
        results = self.each(self.pipeline, recipes[::-1], TASKS)
        rows: list[list[object]] = []
        for example, title in TASKS.items():
            for baseline in ["random", "majority"]:
                rows.append([title, baseline, *(results[recipes[0], example][baseline][stage] for stage in STAGES), ""])
            for recipe in recipes:
                result = results[recipe, example]
                errors = f"{result['missed_violations']} / {result['false_alarms']}"
                rows.append([title, recipe, *(with_interval(result, stage) for stage in STAGES), errors])
        table(["task", "pipeline", *map(str.upper, STAGES), "missed / false alarms"], rows, 2)
        for recipe in recipes:
            own = [results[recipe, example] for example in TASKS]
            seconds = mean(result["seconds"] for result in own)
            logic = mean(result.get("logic_seconds", 0) for result in own) / seconds
            share = f", {logic:.1%} of it on logic" if logic else ""
            print(f"{recipe}: sequence error {1 - mean(r['sc'] for r in own):.3f}, {seconds:.0f} s{share}")

        def curve(recipe: str, stage: str) -> dict[int, float]:
            runs = zip(*(results[recipe, example]["epochs"] for example in TASKS), strict=False)
            return {number: mean(epoch[stage] for epoch in epochs) for number, epochs in enumerate(runs, 1)}

        self.plot("learning", {f"{s.upper()}, by epoch": {r: curve(r, s) for r in recipes} for s in STAGES})

    def speakers(self) -> None:
        defaults = self.each(self.pipeline, ["default"], TASKS, ["speakers"]).values()
        results = self.each(
            lambda name, example: self.shop.evaluate(self.shop.task(example, "speakers"), "default", *LADDER[name]),
            LADDER,
            TASKS,
        )
        rows = []
        for name in LADDER:
            own = [results[name, example] for example in TASKS]
            totals = [sum(result[key] for result in own) for key in ["missed_violations", "false_alarms"]]
            means = [mean(r["sc"] for r in own), mean(r["calibration"]["sc"]["error"] for r in own)]
            rows.append([name, *(with_interval(result, "sc") for result in own), *means, *totals])
        table(["logic", *TASKS.values(), "mean", "calibration error", "missed", "false alarms"], rows)
        print(f"IC: {mean(result['ic'] for result in defaults):.3f}")

    def rare(self) -> None:
        def run(example: str, percent: int) -> list[object]:
            task = self.shop.with_violations(example, "speakers", percent)
            self.shop.train(task, "default", *self.borrowed(example, "speakers"))
            results = [self.shop.evaluate(task, "default", *prior) for prior in ([], ["--prior", "uniform"])]
            return [TASKS[example], f"{percent}%", *(result["missed_violations"] for result in results)]

        table(["task", "violating", "missed", "missed with --prior uniform"], self.each(run, TASKS, [0, 1]).values())

    def ltlzinc(self) -> None:
        def run(name: str) -> Result:
            task = self.shop.published(name)
            return self.shop.train(task, "default") | self.shop.evaluate(task, "default")

        results = self.each(run, [f"task{number}" for number in range(1, 5)])
        rows = [[name, *(r[s] for s in STAGES[:3]), with_interval(r, "sc")] for (name,), r in results.items()]
        table(
            ["task", *map(str.upper, STAGES)],
            [*rows, ["mean", *(mean(r[s] for r in results.values()) for s in STAGES)]],
        )

    def labels(self) -> None:
        def run(example: str, levels: str) -> list[object]:
            task = (self.shop.task if levels == "sc" else self.shop.with_few_values)(example, "mnist")
            self.shop.train(task, levels, "--annotations", levels)
            result = self.shop.evaluate(task, levels)
            given = "labels" if levels == "sc" else "labels, and 1% of the steps' values"
            return [TASKS.get(example, "Section 2"), given, result["ic"], result["nsp"], with_interval(result, "sc")]

        rows = self.each(run, ["two_sensors", *TASKS], ["sc"]) | self.each(run, TASKS, ["ic,sc"])
        table(["task", "annotations", "IC", "NSP", "SC"], rows.values(), 2)

    def complexity(self) -> None:
        def run(layout: str, example: str, variant: str, **changes: object) -> dict[str, float]:
            task = self.shop.task(example, layout, variant, **changes)
            self.shop.train(task, "default", *self.borrowed(example, layout))
            own = {"default": [], "fuzzy automaton": FUZZY}
            return {f"{name}, new {layout}": self.shop.evaluate(task, "default", *own[name])["sc"] for name in own}

        # No p comes k steps after an r. The automaton must remember the last k values of r.
        def delayed(layout: str, k: int) -> dict[str, float]:
            return run(layout, "immediate_failure", f"delay-{k}", formula=f"G(r(X,Y,Z) -> {'WX ' * k}!p(X,Y,Z))")

        def stretched(layout: str, length: int) -> dict[str, float]:
            runs = [run(layout, example, f"length-{length}", length=length) for example in TASKS]
            return {name: mean(result[name] for result in runs) for name in runs[0]}

        layouts = ["takes", "speakers"]
        by_size = {(layout, 2**k + 1): r for (layout, k), r in self.each(delayed, layouts, range(1, 7)).items()}
        by_length = self.each(stretched, layouts, [10, 25, 50, 100, 200])
        panels: dict[str, dict[str, dict[int, float]]] = {}
        for title, results in [("states", by_size), ("steps", by_length)]:
            lines = panels[title] = {}
            for (_, place), accuracies in results.items():
                for name, accuracy in accuracies.items():
                    lines.setdefault(name, {})[place] = accuracy
            places = list(next(iter(lines.values())))
            table([title, *map(str, places)], ([name, *line.values()] for name, line in lines.items()))
        self.plot("complexity", panels)


def main() -> None:
    parts = ["table", "speakers", "rare", "ltlzinc", "labels", "complexity"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with fsdd/, mnist/ and ltlzinc/")
    parser.add_argument("--part", choices=parts, action="append", help="by default all")
    parser.add_argument("--recipe", choices=RECIPES, action="append", help="for the table; by default all")
    parser.add_argument("--work", type=Path, default=ROOT / "build/traces")
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--build", type=Path, default=ROOT / "build/release")
    parser.add_argument("--image-size", type=int, default=64, help="for the paper's recipes")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads", default="0")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    options = parser.parse_args()
    extra = ["--device", options.device, "--threads", options.threads]
    shop = Workshop(options.build / "bin/interlock", options.data, options.fashion, options.work, extra)
    for part in options.part or parts:
        getattr(Experiments(shop, options), part)()


if __name__ == "__main__":
    main()
