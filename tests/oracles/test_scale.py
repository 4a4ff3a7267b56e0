"""Memory stays flat as the reports grow."""

import json
import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/reports"
# A child's peak includes that of its parent, so a small one starts it.
PEAK = """
import os, sys
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss, file=sys.stderr)
"""


def test_predicting_and_auditing_take_flat_memory(interlock, tmp_path):
    model, coded, rules = tmp_path / "model", tmp_path / "coded.jsonl", tmp_path / "test.rules"
    interlock("text", "train", EXAMPLES / "reports.csv", "--encoder", "ngram", "-o", model)
    first, second = list(interlock.json("data", "inspect", EXAMPLES / "reports.csv")["labels"])[:2]
    rules.write_text(f'"{first}" & "{second}"\n')

    def peak(*arguments):
        command = [sys.executable, "-S", "-c", PEAK, interlock.path, *arguments]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | {"TMPDIR": str(tmp_path)}, check=True
        )
        return int(done.stderr.split()[-1]), done.stdout

    peaks = []
    for count in (60_000, 400_000):
        (tmp_path / "new.csv").write_text("id,text\n" + "".join(f"report-{i},smoke {i}\n" for i in range(count)))
        predicting, _ = peak("text", "predict", model, tmp_path / "new.csv", "-o", coded)
        auditing, answer = peak("rules", "audit", rules, coded, "--json")
        assert json.loads(answer)["rules"][0]["reports"] == [f"report-{i}" for i in range(count)]
        peaks.append((predicting, auditing))
    assert all(large < 1.25 * small for small, large in zip(*peaks, strict=True)), peaks
    assert not list(tmp_path.glob("interlock-*"))
