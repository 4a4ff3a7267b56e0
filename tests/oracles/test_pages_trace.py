"""The pages about properties, logs and sequences, against the commands' own JSON and the monitor."""

import base64
import io
import json
import re

import pytest
from conftest import ROOT
from page import MARKUP, Page, texts

PUMPS = ROOT / "examples/logs/pumps"


@pytest.fixture
def paged(interlock, tmp_path):
    def run(*arguments, **options):
        results = interlock.json(*arguments, "--report", tmp_path / "page.html", **options)
        return results, Page(tmp_path / "page.html")

    return run


def heights(drawing, name, steps):
    """The bars of a timeline's row, read back from its outline."""
    shapes = list(drawing)
    lane, bars = shapes[[shape.text for shape in shapes].index(name) + 1 :][:2]
    left, width, height = (float(lane.get(key)) for key in ("x", "width", "height"))
    result = [0.0] * steps
    for bar in re.findall(r"M([\d.]+) ([\d.]+)V([\d.]+)H([\d.]+)", bars.get("d", "")):
        start, bottom, top, end = map(float, bar)
        for step in range(round((start - left) / width * steps), round((end - left) / width * steps)):
            result[step] = (bottom - top) / height
    return result


def test_every_state_and_edge_is_drawn(paged):
    results, page = paged("ltl", "compile", 'G("<b>" -> F[0..2] reset)', "--edges")
    drawn = texts(page.drawings("automaton")[0])
    for guard in {edge["guard"] for edge in results["edges"]}:
        assert drawn.count(guard.replace("true", "anything")) == sum(
            edge["guard"] == guard for edge in results["edges"]
        )
    assert {str(state) for state in range(results["states"])} <= set(drawn)
    assert sorted(row[2] for row in page.rows("State")) == sorted(results["obligations"])
    assert "unsatisfiable" in paged("ltl", "compile", "F(a & !a)")[1].text


@pytest.mark.parametrize("formula", ["G(a -> F[0..198] b)", " & ".join(f"F a{i}" for i in range(8))])
def test_a_large_automaton_is_shown_in_part(paged, formula):
    results, page = paged("ltl", "compile", formula)
    assert results["states"] >= 200
    assert f"Of {results['states']} states" in page.text and len(page.rows("State")) == 10


def test_a_timeline_has_the_readings_and_the_monitors_verdicts(interlock, paged):
    arguments = ["ltl", "check", "-f", f"{PUMPS}.ltl", f"{PUMPS}.csv"]
    results, page = paged(*arguments, status=1)
    assert results == interlock.json(*arguments, status=1)
    south = page.drawings("timeline")[0]
    assert f"violated at step {results['traces'][1]['violation']['step']}" in texts(south)
    assert heights(south, "dry", 8) == pytest.approx([0, 0, 0, 0, 0, 0, 0.7, 0.6], abs=0.01)
    lines = interlock("trace", "monitor", "-f", f"{PUMPS}.ltl", input=PUMPS.with_suffix(".jsonl").read_text()).stdout
    violated = [
        line["verdicts"]["violated"] for line in map(json.loads, lines.splitlines()) if line["stream"] == "south"
    ]
    (sink,) = [row[0] for row in page.rows("State") if row[1] == "violated"]
    assert heights(south, f"state {sink}", 8) == pytest.approx(violated, abs=0.01)


def test_a_long_log_gets_a_close_up_of_its_violation(paged, tmp_path):
    name = '"' + MARKUP.replace('"', '""') + '"'
    log = "trace,speed,mode\n" + "".join(f"{name},{30 if i == 7777 else 70 + i % 9},<up>\n" for i in range(10_000))
    (tmp_path / "log.csv").write_text(log)
    formula = "G(mode = '<up>' -> speed > 60 & speed < 75 | speed >= 75)"
    _, page = paged("ltl", "check", formula, tmp_path / "log.csv", status=1)
    whole, close = page.drawings("timeline")
    assert "violated at step 7,777" in texts(whole) and "violated at step 7,777" in texts(close)
    assert "30 to 78" in texts(whole) and f"Trace {MARKUP}" in page.text
    assert heights(close, "speed > 60", 25) == [float(step != 7777) for step in range(7758, 7783)]
    assert heights(close, "speed >= 75", 25) == [float(step != 7777 and step % 9 >= 5) for step in range(7758, 7783)]
    assert "through a pipe" in paged("ltl", "check", formula, "/dev/stdin", input=log, status=1)[1].text


@pytest.mark.parametrize("medium", ["sound", "image"])
def test_a_pipeline_shows_its_stimuli_and_scores(interlock, paged, tmp_path, medium):
    image = pytest.importorskip("PIL.Image")
    spec, model = ROOT / "examples/traces/two_sensors.yml", tmp_path / "model"
    interlock("trace", "synthesise", spec, "-o", tmp_path, "--clips", 4)
    for clip in list(tmp_path.rglob("*.wav")) if medium == "image" else []:
        image.new("RGB", (96, 64), (20 * int(clip.parent.name), 0, 255)).save(clip.with_suffix(".png"))
        clip.unlink()
    interlock("trace", "generate", spec, "-o", tmp_path, "--stimuli", tmp_path)
    _, page = paged(
        "trace",
        "train",
        spec,
        tmp_path,
        "-o",
        model,
        "--stimuli",
        tmp_path,
        "--epochs",
        2,
        "--image-size",
        16,
        "--threads",
        1,
    )
    assert page.drawings("Training loss") and page.drawings("automaton")

    results, page = paged("trace", "evaluate", model, tmp_path, "--threads", 1)
    assert [row[1] for row in page.rows("Stage")] == [f"{results[stage]:.3f}" for stage in ("ic", "cc", "nsp", "sc")]
    assert f"caught {results['violations'] - results['missed_violations']} of" in page.text
    timeline = next(own for own in page.drawings("timeline") if {"A", "B", "verdict"} <= set(texts(own)))
    if medium == "sound":
        assert timeline.findall("path[@class='stroke thin grey']")
    else:
        preview = image.open(io.BytesIO(base64.b64decode(timeline.find("image").get("href").split(",")[1])))
        assert preview.size == (48, 32) and preview.getpixel((5, 5))[1:] == (0, 255)
