"""Loads a server of its own on loopback with wrk, and compares its throughput with that of `text predict`.

Both code the same reports over and over, and neither's start-up counts. wrk shares the server's processors.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCRIPT = """
local requests, sent = {}, 0
function init(args)
  for body in io.lines(args[1]) do table.insert(requests, wrk.format("POST", "/v1/predict", nil, body)) end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  local e = summary.errors
  print(e.connect + e.read + e.write + e.timeout, latency:percentile(50), latency:percentile(99))
end
"""


def batch_rate(program: Path, model: Path, rows: list[str], seconds: float, work: Path) -> float:
    def timed(lines: list[str]) -> float:
        (work / "in.jsonl").write_text("\n".join(lines))
        start = time.perf_counter()
        command = [program, "text", "predict", model, work / "in.jsonl", "-o", work / "out.jsonl"]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - start

    start_up = min(timed(rows[:1]) for _ in range(2))
    once = timed(rows) - start_up
    rounds = int(seconds / max(once, 0.01))
    return len(rows) / once if rounds < 2 else rounds * len(rows) / (timed(rows * rounds) - start_up)


def metrics(port: int) -> dict[str, float]:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/metrics")
    lines = connection.getresponse().read().decode().splitlines()
    connection.close()
    return {name: float(value) for name, value in (line.split() for line in lines if not line.startswith("#"))}


def load(port: int, options: argparse.Namespace, work: Path) -> tuple[float, str]:
    """The reports a second, and the other cells of the table's row."""
    (work / "load.lua").write_text(SCRIPT)
    command = ["wrk", "-t1", f"-c{options.clients}", f"-d{options.seconds}", "--timeout=300", "-s", work / "load.lua"]
    command += [f"http://127.0.0.1:{port}", "--", work / "bodies"]
    memory = []
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as client:
        while client.poll() is None:
            memory.append(metrics(port)["process_resident_memory_bytes"] / 2**20)
            with suppress(subprocess.TimeoutExpired):
                client.wait(0.5)
        lost, median, slowest = map(float, client.communicate()[0].splitlines()[-1].split())
    while (counts := metrics(port))["interlock_connections"] > 1:  # The last requests are still being answered.
        time.sleep(0.02)
    rate = counts["interlock_reports_total"] / (time.perf_counter() - start)

    prefix = 'interlock_requests_total{route="/v1/predict"'
    statuses = {name[-5:-2]: count for name, count in counts.items() if name.startswith(prefix)}
    refused = statuses.pop("429", 0)
    errors = lost + sum(statuses.values()) - statuses["200"]
    thirds = [max(memory[i * len(memory) // 3 : (i + 1) * len(memory) // 3]) for i in range(3)]
    batch = counts["interlock_reports_total"] / counts["interlock_batches_total"]
    latency = f"{median / 1000:,.0f} / {slowest / 1000:,.0f}"
    return rate, f"{batch:.0f} | {latency} | {refused:.0f} | {errors:.0f} | {', '.join(f'{m:.0f}' for m in thirds)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path, help="JSON Lines with `text`, such as asrs/test.jsonl")
    parser.add_argument("--reports", type=int, default=256, help="how many of its first reports to use")
    parser.add_argument("--per-request", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--build", type=Path, default=HERE.parent / "build/release")
    options = parser.parse_args()
    program = options.build / "bin/interlock"
    lines = options.data.read_bytes().splitlines()[: options.reports]
    rows = [json.dumps({"id": i, "text": json.loads(line)["text"]}) for i, line in enumerate(lines)]
    os.environ.pop("INTERLOCK_TOKEN", None)

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        baseline = batch_rate(program, options.model, rows, options.seconds / 10, work)
        print("| reports a request | `text predict`, a second | `serve` | share | mean batch ", end="")
        print("| latency p50 / p99, ms | 429 | other errors | peak MiB by third |\n" + "|--:" * 9 + "|")
        for size in options.per_request:
            groups = (",".join(rows[i : i + size]) for i in range(0, len(rows), size))
            (work / "bodies").write_text("".join(f'{{"reports":[{group}]}}\n' for group in groups))
            command = [program, "serve", options.model, "--port", "0", "--json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    assert server.stdout is not None
                    rate, cells = load(json.loads(server.stdout.readline())["port"], options, work)
                finally:
                    server.terminate()
            print(f"| {size} | {baseline:,.1f} | {rate:,.1f} | {rate / baseline:.0%} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
