"""Scores `--encoder ngram` on each test set, with and without enforced rules."""

import argparse
import json
import tempfile
from pathlib import Path

from recipe import HERE, answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with asrs/, siam2007/ and ntsb/")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build/release")
    options = parser.parse_args()
    program = options.build / "bin/interlock"
    asrs, siam, ntsb = (options.data / name for name in ["asrs", "siam2007", "ntsb"])

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)

        def run(name: str, train: Path, test: Path, rules: Path | None = None, enforce: str = "") -> None:
            given = ["--rules", rules] if rules else []
            model = ["-o", work / "model", "--overwrite", "--encoder", "ngram"]
            seconds = answer(program, "text", "train", train, *model, *given, "--json")["seconds"]
            for mode in ["none", enforce] if rules else ["hard"]:
                scores = answer(program, "text", "evaluate", work / "model", test, "--enforce", mode, "--json")
                cells = [f"{name}, `--enforce {mode}`" if rules else name]
                for key in ["micro_f1", "macro_f1"]:
                    low, high = scores["intervals"][key]
                    cells.append(f"{scores[key]:.4f} ({low:.3f}-{high:.3f})")
                cells += [f"{scores['calibration_error']:.3f}", f"{scores['violations']:,}" if rules else ""]
                print(f"| {' | '.join(cells)} | {seconds:.0f} |", flush=True)

        print("| test set | micro-F1 | macro-F1 | calibration error | violations | training, s |")
        print("|---|--:|--:|--:|--:|--:|")
        run("`asrs`", asrs / "train.jsonl", asrs / "test.jsonl")

        lines = [line for name in ["train", "test"] for line in (asrs / f"{name}.jsonl").read_bytes().splitlines(True)]
        for name, is_later in [("early", False), ("late", True)]:
            own = [line for line in lines if (str(json.loads(line)["date"]) >= "2023") == is_later]
            (work / f"{name}.jsonl").write_bytes(b"".join(own))
        run("`asrs` from 2023, trained up to 2022", work / "early.jsonl", work / "late.jsonl")

        loose = ["--min-confidence", 0.65, "--min-lift", 0, "--min-support", 1]
        answer(program, "rules", "mine", siam / "TrainCategoryMatrix.csv", "-o", work / "ten.rules", *loose, "--json")
        run("`tmc2007-500`", siam / "tmc2007-500-train.arff", siam / "tmc2007-500-test.arff", work / "ten.rules", "all")

        labels = answer(program, "data", "inspect", ntsb / "train.jsonl", "--json")["labels"]
        links = [(label, label.rpartition(" - ")[0]) for label in labels]
        hierarchy = [f"{json.dumps(label)} -> {json.dumps(parent)}\n" for label, parent in links if parent in labels]
        (work / "hierarchy.rules").write_text("".join(hierarchy))
        run("`ntsb`", ntsb / "train.jsonl", ntsb / "test.jsonl", work / "hierarchy.rules", "hard")


if __name__ == "__main__":
    main()
