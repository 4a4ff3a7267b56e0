"""Time `interlock trace generate`, from the start of the process to its end, and predicates beside MiniZinc.

ROOT holds fsdd and mnist, as scripts/lay_out_stimuli.py writes them.
"""

import argparse
import json
import shutil
import statistics
import string
import subprocess
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples/traces"
RUNS = 7


def median_seconds(command: list[str | Path], runs: int = RUNS) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def equal_sums(digits: int) -> tuple[str, str]:
    """A spec for one step of A+B+... = G+H+..., and the model whose solutions LTLZinc would list for it."""
    names = string.ascii_uppercase[:digits]
    equation = f"{'+'.join(names[: digits // 2])} = {'+'.join(names[digits // 2 :])}"
    atom = f"p({','.join(names)})"
    spec = {
        "formula": atom,
        "predicates": {atom: equation},
        "types": {"digit": list(range(10))},
        "domains": dict.fromkeys(names, "digit"),
        "length": 1,
        "splits": {"train": {"samples": 2}},
    }
    return json.dumps(spec), "".join(f"var 0..9: {name};" for name in names) + f"constraint {equation};"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interlock", type=Path)
    parser.add_argument("root", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def generate(name: str, text: str) -> None:
            (folder / "spec.yml").write_text(text)
            command = [args.interlock, "trace", "generate", folder / "spec.yml", "-o", folder / "out", "--overwrite"]
            print(f"{name:<48}{median_seconds([*command, '--stimuli', args.root]):.3f} s")

        for spec in sorted(EXAMPLES.glob("*.yml")):
            generate(f"1,000 sequences, {spec.stem}", spec.read_text())
        on_images = (EXAMPLES / "real_time_response.yml").read_text().replace("fsdd", "mnist")
        generate("1,000 sequences, real_time_response, MNIST", on_images.replace("data/val", "data/train"))

        for digits in (6, 12):
            generate(f"equal sums of {digits} digits", equal_sums(digits)[0])
        if shutil.which("minizinc"):
            (folder / "model.mzn").write_text(equal_sums(6)[1])
            seconds = median_seconds(["minizinc", "--solver", "gecode", "-a", folder / "model.mzn"], runs=1)
            print(f"{'equal sums of 6 digits, listed by MiniZinc':<48}{seconds:.3f} s")


if __name__ == "__main__":
    main()
