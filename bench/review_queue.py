"""How many wrong labels the head of the review queue holds, with a file's true labels in the analyst's place.

python bench/review_queue.py MODEL asrs/test.jsonl
"""

import argparse
import json
import subprocess
import tempfile
import urllib.request
from pathlib import Path
from statistics import mean
from typing import Any

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(url: str, body: bytes | None = None) -> Any:
    with DIRECT.open(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path, help="JSON Lines with id, text and labels, which the model has not seen")
    parser.add_argument("--first", type=int, default=200)
    parser.add_argument("--program", default="build/release/bin/interlock")
    args = parser.parse_args()

    def labels_in(file: Path) -> dict[str, set[str]]:
        with file.open() as lines:
            return {str(row["id"]): set(row["labels"]) for row in map(json.loads, lines)}

    with tempfile.TemporaryDirectory() as folder:
        coded = Path(folder) / "coded.jsonl"
        subprocess.run([args.program, "text", "predict", args.model, args.data, "-o", coded], check=True)
        truth = labels_in(args.data)
        wrong = {key: len(labels ^ truth[key]) for key, labels in labels_in(coded).items()}
        command = [args.program, "serve", args.model, "--review", f"{folder}/review.db", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().split()[-1]
                call(f"{url}/review/reports", args.data.read_bytes())
                queue = call(f"{url}/review/queue?limit={args.first}")["queue"]
            finally:
                server.terminate()

    print(f"all: {len(wrong)} reports, {mean(wrong.values()):.2f} wrong labels each")
    for sample in ["doubtful", "random"]:
        head = [item for item in queue if item["sample"] == sample]
        found, expected = mean(wrong[item["id"]] for item in head), mean(item["doubt"] for item in head)
        print(f"{sample}: {len(head)} reports, {found:.2f} wrong labels each, {expected:.2f} expected")


if __name__ == "__main__":
    main()
