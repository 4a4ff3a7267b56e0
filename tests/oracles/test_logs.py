"""Past operators against Reelay, a real flight against a direct evaluator, and a monitor that is stopped."""

import csv
import json
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from test_monitor import steps_of, write_log


def random_past(chance, depth):
    """In our syntax and in Reelay's."""
    if depth == 0:
        return chance.choice([("a", "{a}"), ("x > 2", "{x > 2}"), ("x <= 4", "{x <= 4}")])
    (ours, theirs), (other, their_other) = random_past(chance, depth - 1), random_past(chance, chance.randrange(depth))
    first = chance.randrange(3)
    last = first + chance.randrange(1, 4)
    bounds, their_bounds = chance.choice([("", ""), (f"[{first}..{last}]", f"[{first}:{last}]")])
    return chance.choice(
        [
            (f"!Y({ours})", f"not (pre({theirs}))"),
            (f"({other}) -> O{bounds}({ours})", f"({their_other}) -> (once{their_bounds}({theirs}))"),
            (f"H{bounds}({ours})", f"historically{their_bounds}({theirs})"),
            (f"({ours}) S{bounds} ({other})", f"({theirs}) since{their_bounds} ({their_other})"),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_past_formulas_fail_where_reelay_says(interlock, tmp_path, seed):
    reelay = pytest.importorskip("reelay")
    chance = random.Random(seed)
    ours, theirs = random_past(chance, 1 + seed % 3)
    rows = [{"a": chance.random() < 0.6, "x": float(chance.randrange(7))} for _ in range(80)]
    peer = reelay.discrete_timed_monitor(pattern=theirs, condense=False)
    failures = [i for i, row in enumerate(rows) if not peer.update(row)["value"]]
    result = interlock.json(
        "ltl", "check", f"G({ours})", write_log(tmp_path / "log.csv", rows), status=int(bool(failures))
    )
    assert steps_of(result["episodes"]) == failures


@pytest.mark.parametrize("seconds", [30, 60, 120, 300, 3600])
def test_a_deadline_on_a_real_flight_is_missed_where_the_times_say(interlock, data, seconds):
    with (data / "flight/sr22.csv").open(encoding="utf-8-sig") as file:
        header, *rows = [[cell.strip() for cell in row] for row in csv.reader(file)][2:]
    times = [sum(int(part) * unit for part, unit in zip(row[1].split(":"), (3600, 60, 1), strict=True)) for row in rows]
    heat = [float(row[header.index("E1 CHT1")]) for row in rows]
    missed, since = [], None
    for step, (time, degrees) in enumerate(zip(times, heat, strict=True)):
        if since is not None and time - since > seconds:
            missed.append(step)
            since = None
        since = None if degrees < 350 else time if since is None and degrees > 360 else since
    formula = f'G("E1 CHT1" > 360 -> F[0..{seconds}s] "E1 CHT1" < 350)'
    result = interlock.json("ltl", "check", formula, data / "flight/sr22.csv", status=int(bool(missed)))
    assert steps_of(result["episodes"]) == missed
    assert any("same time as the step before: 139 rows" in note for note in result["notes"])


def test_a_stopped_monitor_goes_on_from_its_state(interlock, tmp_path):
    command = ["trace", "monitor", "--formula", "G(x > 5 -> F[0..2s] x < 3)", "--state", tmp_path / "state"]
    with subprocess.Popen(
        [interlock.path, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as monitor:
        monitor.stdin.write(b'{"time": 1, "values": {"x": 6}}\n')
        assert json.loads(monitor.stdout.readline())["verdict"] == "currently_violated"
        monitor.send_signal(signal.SIGTERM)
        assert monitor.wait(30) == 0
    answer = json.loads(interlock(*command, input='{"time": 4, "values": {"x": 0}}\n').stdout)
    assert (answer["step"], answer["verdict"]) == (1, "violated")


def test_probabilities_rank_sequences_of_real_reports_better_than_thresholded_labels(interlock, build, data, tmp_path):
    pytest.importorskip("sklearn")
    interlock(
        "text", "train", data / "asrs/train.jsonl", "-o", tmp_path / "model", "--encoder", "ngram", "--holdout", 0
    )
    script = Path(__file__).resolve().parents[2] / "bench/report_sequences.py"
    command = [sys.executable, script, tmp_path / "model", data / "asrs/test.jsonl", "--build", build]
    results = [
        json.loads(line) for line in subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    ]
    assert len(results) == 3
    assert all(result["ours"][1] > result["thresholded"][1] for result in results)
    assert sum(result["ours"][0] - result["thresholded"][0] for result in results) > 0.2
