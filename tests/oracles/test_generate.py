"""`trace generate` on LTLZinc's own specs, beside the files that LTLZinc published, and the script that feeds it."""

import collections
import csv
import itertools
import math
import struct
import subprocess
import sys
import zlib

import pytest
from conftest import ROOT

yaml = pytest.importorskip("yaml")


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def read_yaml(path):
    return yaml.safe_load(path.read_text())


def holds(guard, names):
    return eval(guard.replace("~", " not ").replace("&", "and").replace("|", "or").strip(), {}, names)


def follow(automaton, state, letter):
    names = {f"p_{i}": truth for i, truth in enumerate(letter)}
    (target,) = [to for to, guard in automaton[state].items() if holds(guard, names)]
    return target


def match_states(ours, theirs):
    """Our name for each of their states. Fails unless the two automata differ in nothing else."""
    names = {theirs["initial"]: ours["initial"]}
    queue = list(names)
    for state in queue:
        assert (state in theirs["accepting"]) == (names[state] in ours["accepting"])
        for letter in itertools.product([False, True], repeat=2):
            target, our_target = follow(theirs, state, letter), follow(ours, names[state], letter)
            if target not in names:
                queue.append(target)
            assert names.setdefault(target, our_target) == our_target
    assert sorted(names.values()) == ours["states"]
    return names


@pytest.fixture(scope="module", params=["task1", "task2", "task3", "task4"])
def folders(request, interlock, data, tmp_path_factory):
    """Our output and LTLZinc's, for an unchanged spec. Only the names of stimuli matter."""
    theirs, root = data / "ltlzinc" / request.param, tmp_path_factory.mktemp("generate")
    folders = {folder for type_ in read_yaml(theirs / "spec.yml")["types"].values() for folder in type_.values()}
    for split, folder, name in itertools.product(["train", "test"], folders, ["0.png", "1.png"]):
        (root / "data" / split / folder).mkdir(parents=True, exist_ok=True)
        (root / "data" / split / folder / name).touch()
    summary = interlock.json("trace", "generate", theirs / "spec.yml", "-o", root / "out", "--stimuli", root)
    assert [(split["sequences"], split["accepted"]) for split in summary["splits"]] == [(320, 160), (40, 20), (40, 20)]
    return root / "out", theirs


def test_descriptions_and_columns_are_ltlzincs(folders):
    ours, theirs = folders
    for name in ["mappings.yml", "domain_values.yml"]:
        assert read_yaml(ours / name) == read_yaml(theirs / name)
    for split in ["train", "val", "test"]:
        assert list(read_rows(ours / f"sequence_{split}.csv")[0]) == list(
            read_rows(theirs / f"sequence_{split}.csv")[0]
        )


def test_walks_and_marks_are_ltlzincs(folders):
    ours, theirs = folders
    names = match_states(read_yaml(ours / "automaton.yml"), read_yaml(theirs / "automaton.yml"))

    def steps(folder, rename):
        for row in read_rows(folder / "sequence_train.csv"):
            edge = tuple(rename(int(state)) for state in row["transition"].split("->"))
            yield int(row["time"]), edge, tuple(cell.startswith("(") for cell in row.values())

    our_steps, their_steps = list(steps(ours, int)), list(steps(theirs, names.get))
    our_marks, their_marks = ({edge: marks for _, edge, marks in each} for each in (our_steps, their_steps))
    assert all(our_marks[edge] == their_marks[edge] for edge in our_marks.keys() & their_marks.keys())
    # Early in a walk, each transition is as frequent as theirs, within four standard deviations.
    a, b = (collections.Counter(step[:2] for step in each if step[0] < 3) for each in (our_steps, their_steps))
    assert all(abs(a[key] - b[key]) <= 4 * math.sqrt(a[key] + b[key]) for key in a | b)


def lay_out(*args):
    command = [sys.executable, ROOT / "scripts/lay_out_stimuli.py", *args]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_images_are_laid_out_by_class_and_index(tmp_path):
    for stem in ["train", "t10k"]:
        (tmp_path / f"{stem}-images-idx3-ubyte").write_bytes(struct.pack(">4I", 0x803, 2, 2, 3) + bytes(range(12)))
        (tmp_path / f"{stem}-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, 2) + bytes([0, 9]))
    assert lay_out("fmnist", tmp_path, tmp_path).returncode == 0
    png = (tmp_path / "data/test/fmnist/boot/1.png").read_bytes()
    assert struct.unpack(">2I", png[16:24]) == (3, 2)
    assert zlib.decompress(png[png.index(b"IDAT") + 4 :]) == bytes([0, 6, 7, 8, 0, 9, 10, 11])
    assert "exists" in lay_out("fmnist", tmp_path, tmp_path).stderr

    (tmp_path / "t10k-labels-idx1-ubyte").write_bytes(b"cut")
    assert "not a whole IDX file" in lay_out("mnist", tmp_path, tmp_path).stderr
    assert not (tmp_path / "data/train/mnist").exists()


def test_sounds_are_laid_out_for_the_shipped_specs(interlock, tmp_path):
    for digit, speaker, take in itertools.product(range(10), ["ann", "bo", "cy"], [9, 10, 14, 15]):
        (tmp_path / f"{digit}_{speaker}_{take}.wav").touch()

    def used(root, split, part):
        rows = read_rows(tmp_path / root / f"out/sequence_{split}.csv")
        return {row["img_x"].removesuffix(".wav").split("_")[part] for row in rows}

    for root, options in [("takes", []), ("speakers", ["--val-speakers", "bo", "--test-speakers", "cy"])]:
        assert lay_out("fsdd", tmp_path, tmp_path / root, *options).returncode == 0
        spec = ROOT / "examples/traces/liveness.yml"
        interlock("trace", "generate", spec, "-o", tmp_path / root / "out", "--stimuli", tmp_path / root)
    assert [used("takes", split, 2) for split in ["train", "val", "test"]] == [{"15"}, {"10", "14"}, {"9"}]
    assert [used("speakers", split, 1) for split in ["train", "val", "test"]] == [{"ann"}, {"bo"}, {"cy"}]
