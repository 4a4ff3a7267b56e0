"""Codes an archive of reports on a Dask cluster: score_archive.py MODEL OUTPUT FILE... [--scheduler ADDRESS]"""

import argparse
import json
from pathlib import Path

from distributed import Client, LocalCluster

from interlock import TextClassifier, read_reports


def code_file(file: Path, model: TextClassifier) -> str:
    """Runs on a worker, which must be able to read the file."""
    reports = read_reports(file)
    rows = zip(reports.ids, model.code(reports.texts).labels, strict=True)
    return "".join(json.dumps({"id": name, "labels": labels}) + "\n" for name, labels in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("output", type=Path, help="a new JSON Lines file")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--scheduler", help="by default, two workers are started on this machine")
    options = parser.parse_args()

    model = TextClassifier.load(options.model, threads=1)
    cluster = options.scheduler or LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with Client(cluster) as client, options.output.open("x") as output:
        shared = client.scatter(model, broadcast=True, hash=False)  # Each worker unpickles it once.
        for coded in client.map(code_file, [file.resolve() for file in options.files], model=shared):
            output.write(coded.result())


if __name__ == "__main__":
    main()
