"""LTLf automata against Spot's. With INTERLOCK_FULL=1 it takes every benchmark and 10,000 random formulas."""

import csv
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

FULL = os.environ.get("INTERLOCK_FULL") == "1"
LTLF2DFA = shutil.which("ltlf2dfa")
needs_spot = pytest.mark.skipif(LTLF2DFA is None, reason="Spot's ltlf2dfa is not on the PATH")

PREFIXES = ["!", "!", "X", "X[!]", "F", "G", "F", "G", "<>", "[]"]
BOUNDED = ["X[2]", "X[2!]", "F[0..2]", "F[1:3!]", "F[0..3!]", "G[0..2]", "G[1,2!]", "G[0..3!]", "F[2..]", "G[1..$!]"]
INFIXES = ["&", "|", "&&", "||", "->", "<->", "xor", "U", "U", "R", "W", "M"]
# In the catalogue's order.
SCOPES = ["globally", "before r", "after q", "between q and r", "after q until r"]
PATTERNS = [
    "absence(p)",
    "existence(p)",
    "bounded_existence(p)",
    "universality(p)",
    "precedence(s, p)",
    "response(p, s)",
    "chain_precedence(s, t, p)",
    "precedence_chain(p, s, t)",
    "chain_response(s, t, p)",
    "response_chain(p, s, t)",
    "constrained_chain(p, s, t, z)",
]


def rows(path):
    with path.open(newline="") as lines:
        return list(csv.DictReader(lines))


def spot_python(*arguments):
    python = Path(LTLF2DFA).resolve().with_name("python")
    done = subprocess.run([python, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def differences(build, tmp_path, formulas):
    assert formulas
    (tmp_path / "formulas").write_text("".join(f"{formula}\n" for formula in formulas))
    script = Path(__file__).with_name("spot_languages.py")
    return spot_python(script, build / "tests/bin/automaton_probe", tmp_path / "formulas").splitlines()


def random_text(rng, size):
    """Half of the parentheses are left out, so that the two parsers must also agree on how the rest groups."""
    if size <= 1:
        return rng.choice("01") if rng.random() < 0.03 else rng.choice(["a", "b", "c", "p0", '"d e"'])
    if rng.random() < 0.4:
        operator = rng.choice(BOUNDED if rng.random() < 0.15 else PREFIXES)
        operand = random_text(rng, size - 1)
        text = operator + (" " if operand[0] in "01" else "") + operand
    else:
        left = rng.randrange(1, size)
        text = f"{random_text(rng, left)} {rng.choice(INFIXES)} {random_text(rng, size - left - 1)}"
    return f"({text})" if rng.random() < 0.5 else text


@needs_spot
def test_random_formulas_have_spots_languages(build, tmp_path):
    rng = random.Random(1)
    formulas = [random_text(rng, rng.randrange(2, 20)) for _ in range(10_000 if FULL else 500)]
    found = differences(build, tmp_path, formulas)
    assert [line for line in found if not line.startswith("Spot is wrong")] == []
    assert len(found) == (3 if FULL else 0), found


@needs_spot
def test_benchmarks_have_spots_languages(build, tmp_path, data):
    benchmarks = [row for row in rows(data / "ltlf/benchmarks.csv") if FULL or int(row["spot_mtdfa_states"]) <= 64]
    assert differences(build, tmp_path, [row["formula"] for row in benchmarks]) == []


def test_dwyer_formulas_have_the_recorded_sizes(interlock, data):
    for row in rows(data / "ltlf/dwyer55.csv"):
        for empty in ("accept", "reject"):
            formula = row["formula_spot_syntax_strong_next"]
            result = interlock.json("ltl", "compile", formula, "--syntax", "spot", "--empty", empty)
            assert result["states"] == int(row[f"complete_dfa_states_empty_{empty}ed"]), formula


def test_named_patterns_have_the_recorded_sizes(interlock, data):
    names = [f"{pattern} {scope}" for pattern in PATTERNS for scope in SCOPES]
    differing = [
        name
        for name, row in zip(names, rows(data / "ltlf/dwyer55.csv"), strict=True)
        if interlock.json("ltl", "compile", name)["states"] != int(row["complete_dfa_states_empty_accepted"])
    ]
    assert differing == []


@needs_spot
def test_spot_reads_the_hoa_as_the_same_automaton(interlock, tmp_path):
    rules = " & ".join(f"G(a{i} -> b{i} | c{i})" for i in range(4))
    formulas = ['G("say \\"a\\"" -> X[!] F b)', "a U (b R X c)", "F(a & X[!](b & X[!] F c))", f"{rules} & F(x xor y)"]
    for number, formula in enumerate(formulas):
        hoa = interlock("ltl", "compile", formula, "--syntax", "spot", "--format", "hoa").stdout
        (tmp_path / f"{number}.hoa").write_text(hoa)
    check = """
import spot, sys
for number, text in enumerate(sys.argv[2:]):
    ours = spot.automaton(f"{sys.argv[1]}/{number}.hoa")
    assert spot.is_complete(ours) and spot.is_deterministic(ours)
    moves = spot.make_twa_graph(ours.get_dict())
    moves.copy_ap_of(ours)
    moves.set_buchi()
    moves.new_states(ours.num_states())
    for edge in ours.edges():
        moves.new_edge(edge.src, edge.dst, edge.cond, [0] if ours.state_is_accepting(edge.dst) else [])
    print(spot.product_xor(spot.twadfa_to_mtdfa(moves), spot.ltlf_to_mtdfa(spot.formula(text))).is_empty())
"""
    assert spot_python("-c", check, tmp_path, *formulas).split() == ["True"] * len(formulas)


@pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz's dot is not on the PATH")
def test_graphviz_shows_an_atom_as_it_is_written(interlock):
    dot = interlock("ltl", "compile", r'G "a\"]; x -> y [label=\\N &lt;"', "--format", "dot").stdout
    svg = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True).stdout
    assert svg.count('class="node"') == 3
    assert r"label=\\N &amp;lt;" in svg
