"""Exported programs in the clingo program, and mined figures against Python's own counting."""

import itertools
import json
import random
import shutil
import subprocess
from collections import Counter

import pytest

LABELS = ["Smoke", 'say "no". #show. %*', "back\\slash\nØ", "not holds"]
needs_clingo = pytest.mark.skipif(shutil.which("clingo") is None, reason="the clingo program is not on the PATH")


def quoted(label, newline):
    return '"' + label.replace("\\", "\\\\").replace('"', '\\"').replace("\n", newline) + '"'


def clingo(program, *options):
    done = subprocess.run(
        ["clingo", "--outf=2", "--warn=all", *options], input=program, capture_output=True, text=True, check=False
    )
    assert done.stderr == ""
    return json.loads(done.stdout)


def random_formula(rng, depth):
    """Its text, and a function of the set of labels that hold."""
    if depth == 0 or rng.random() < 0.2:
        if rng.random() < 0.1:
            value = rng.random() < 0.5
            return str(value), lambda _: value
        label = rng.choice(LABELS)
        return quoted(label, "\\x0a"), lambda held: label in held
    (left, a), (right, b) = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    return rng.choice(
        [
            (f"!{left}", lambda held: not a(held)),
            (f"({left} & {right})", lambda held: a(held) and b(held)),
            (f"({left} | {right})", lambda held: a(held) or b(held)),
            (f"({left} -> {right})", lambda held: not a(held) or b(held)),
            (f"({left} <-> {right})", lambda held: a(held) == b(held)),
        ]
    )


@needs_clingo
@pytest.mark.parametrize("seed", range(15))
def test_clingo_gives_every_label_set_the_cost_of_its_violations(interlock, tmp_path, seed):
    rng = random.Random(seed)
    hard, keeps_hard = random_formula(rng, 2)
    soft = [(rng.randint(1, 1000), *random_formula(rng, rng.randint(1, 3))) for _ in range(6)]
    soft += [soft[0], (1, "false", lambda _: False)]  # A rule that is written twice costs twice.
    rules = tmp_path / "random.rules"
    rules.write_text("\n".join([hard, *(f"{cost / 1000}: {text}" for cost, text, _ in soft)]), encoding="utf-8")

    atoms = ["holds(" + quoted(label, "\\n") + ")" for label in LABELS]
    choose = "".join(f"{{{atom}}}. bit({i}) :- {atom}.\n" for i, atom in enumerate(atoms))
    program = interlock("rules", "export", rules).stdout + choose + "#show bit/1."
    answers = clingo(program, "--opt-mode=enum,1000000", "0")["Call"][0].get("Witnesses", [])
    costs = {
        frozenset(label for i, label in enumerate(LABELS) if f"bit({i})" in answer["Value"]): answer["Costs"][0]
        for answer in answers
    }
    subsets = [frozenset(held) for size in range(len(LABELS) + 1) for held in itertools.combinations(LABELS, size)]
    assert costs == {
        held: sum(cost for cost, _, keeps in soft if not keeps(held)) for held in subsets if keeps_hard(held)
    }


@needs_clingo
@pytest.mark.parametrize("text", ["", "a -> b", "0.0001: a -> b\n0.5: a -> a\n0.5: !(a & c)\n!(a <-> !b)"])
def test_clingo_runs_an_export_as_it_is(interlock, tmp_path, text):
    rules = tmp_path / "coding.rules"
    rules.write_text(text)
    assert clingo(interlock("rules", "export", rules).stdout)["Result"] in ("SATISFIABLE", "OPTIMUM FOUND")


def test_mining_and_auditing_real_reports_equals_counting(interlock, data, tmp_path):
    path = data / "asrs/train.jsonl"
    with path.open(encoding="utf-8") as lines:
        reports = [set(json.loads(line)["labels"]) for line in lines]
    single = Counter(label for labels in reports for label in labels)
    pairs = Counter(pair for labels in reports for pair in itertools.permutations(labels, 2))
    expected = {
        (a, b): (both, both / single[a], both * len(reports) / (single[a] * single[b]))
        for (a, b), both in pairs.items()
    }
    expected = {
        pair: (n, conf, lift) for pair, (n, conf, lift) in expected.items() if n >= 20 and conf >= 0.65 and lift >= 1.5
    }

    rules = tmp_path / "mined.rules"
    mined = interlock.json("rules", "mine", path, "-o", rules)["rules"]
    assert expected
    assert {(r["premise"], r["conclusion"]): (r["support"], r["confidence"], r["lift"]) for r in mined} == expected
    audit = interlock.json("rules", "audit", rules, path, status=1)
    assert audit["violations"] == sum(single[a] - pairs[a, b] for a, b in expected)
    assert audit["active_premises"] == sum(single[a] for a, _ in expected)
