"""Times each feature of Interlock beside its peers, and prints the tables of docs/speed.md."""

import argparse
import os
import tempfile
from pathlib import Path

import automata
import encoders
import learning
import monitoring
import reports
import scaling
import sequences
from harness import HEADER, ROOT, Bench

PARTS = {
    "fine-tuning": encoders.fine_tuning,
    "prediction": encoders.prediction,
    "start": encoders.start_and_tokenising,
    "ngrams": reports.ngrams,
    "repair": reports.repair,
    "automata": automata.compare,
    "learning": learning.compare,
    "filter": sequences.filtering,
    "monitor": monitoring.compare,
    "resnet": sequences.resnet,
    "scaling": scaling.measure,
    "gpu": encoders.on_gpu,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all but the last")
    parser.add_argument("--data", type=Path, default=os.environ.get("INTERLOCK_DATA"), help="or INTERLOCK_DATA")
    parser.add_argument("--build", type=Path, default=ROOT / "build/release")
    parser.add_argument("--kept", type=Path, required=True, help="a folder for the peers' converted models")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {unknown.pop()}")
    if options.data is None and options.parts != ["gpu"]:
        parser.error("--data or INTERLOCK_DATA must name the real data")
    options.kept.mkdir(parents=True, exist_ok=True)
    print(HEADER)
    for name in options.parts or list(PARTS)[:-1]:
        with tempfile.TemporaryDirectory() as work:
            PARTS[name](Bench(options.build.resolve(), options.data, Path(work), options.kept.resolve()))


if __name__ == "__main__":
    main()
