"""`ltl check` and `trace monitor` as programs: against Reelay, and on a live pipe."""

import csv
import json
import random
import select
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PUMPS = EXAMPLES / "logs/pumps.ltl"


def write_log(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def steps_of(episodes):
    return [step for episode in episodes for step in range(episode["start"], episode["end"] + 1)]


# Each future-time property beside the past-time condition that fails at the steps which break it. Where obligations
# overlap, one correction meets several, so only the first such step is compared.
@pytest.mark.parametrize(
    ("formula", "past", "compared"),
    [
        ("G(a -> b)", "{a} -> {b}", None),
        ("G(a -> WX b)", "pre{a} -> {b}", None),
        ("G(a -> WX G !b)", "pre(once{a}) -> !{b}", None),
        ("!b W a", "{b} -> once{a}", 1),
        ("G(a -> F[0..3] b)", "!(pre(pre(pre{a})) and historically[0:3](!{b}))", 1),
    ],
)
def test_episodes_are_where_reelay_fails(interlock, tmp_path, formula, past, compared):
    reelay = pytest.importorskip("reelay")
    chance = random.Random(formula)
    rows, expected = [], []
    for trace in range(12):
        peer = reelay.discrete_timed_monitor(pattern=past, condense=False)
        steps = [{"a": chance.random() < 0.15, "b": chance.random() < 0.4} for _ in range(30)]
        expected.append([i for i, step in enumerate(steps) if not peer.update(step)["value"]])
        rows += [{"trace": trace, **step} for step in steps]
    traces = interlock.json("ltl", "check", formula, write_log(tmp_path / "log.csv", rows), status=1)["traces"]
    for trace, failures in zip(traces, expected, strict=True):
        assert steps_of(trace["episodes"])[:compared] == failures[:compared]
        assert (trace["verdict"] == "violated") == bool(failures)
        assert not failures or trace["violation"]["step"] == failures[0]


def test_the_example_gives_one_result_as_a_table_and_as_a_stream(interlock):
    traces = interlock.json("ltl", "check", "-f", PUMPS, EXAMPLES / "logs/pumps.csv", status=1)["traces"]
    assert [trace["probability"] for trace in traces] == pytest.approx([0.98, (1 - 0.9 * 0.8) * 0.3 * 0.4])
    assert [(episode["start"], episode["end"]) for episode in traces[1]["episodes"]] == [(4, 4), (6, 7)]
    answers = interlock("trace", "monitor", "-f", PUMPS, input=(EXAMPLES / "logs/pumps.jsonl").read_text()).stdout
    for trace, line in zip(traces, answers.splitlines()[-2:], strict=True):
        assert json.loads(line)["verdicts"] == trace["verdicts"]
    text = interlock("ltl", "check", "-f", PUMPS, EXAMPLES / "logs/pumps.csv", status=1).stdout
    assert "Violated at step 4 (line 11)" in text


def test_exit_statuses(interlock):
    single = interlock.json("ltl", "check", "G p", "/dev/stdin", input="p\n0.5\n")
    assert single["probability"] == single["traces"][0]["probability"] == 0.5
    interlock("ltl", "check", "G p", "/dev/stdin", input="p\n0.49\n", status=1)
    assert not interlock("ltl", "check", "G p", "/dev/stdin", "--json", input="q\n1\n", status=2).stdout
    interlock("ltl", "check", "G p", status=2)
    interlock("trace", "monitor", input="", status=2)
    interlock("trace", "monitor", "--formula", "G p", input='{"values": {"p": false}}')
    faulty = interlock("trace", "monitor", "--formula", "G p", input='oops\n{"values": {"P": true}}\n', status=2)
    assert len(faulty.stdout.splitlines()) == 2
    assert "line 1: this line is not" in faulty.stderr
    assert 'did you mean "p"?' in faulty.stderr


def test_a_live_pipe_gets_each_answer_at_once(interlock):
    command = [interlock.path, "trace", "monitor", EXAMPLES / "traces/two_sensors.yml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as monitor:
        # The first write ends inside the second line.
        for sent, probability in [(b'{"values": {"A": 4, "B": 0}}\n{"values": ', 0), (b'{"A": 0, "B": 7}}\n', 1)]:
            monitor.stdin.write(sent)
            assert select.select([monitor.stdout], [], [], 30)[0]
            assert json.loads(monitor.stdout.readline())["probability"] == probability
    assert monitor.returncode == 0
