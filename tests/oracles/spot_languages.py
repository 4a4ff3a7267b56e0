"""Run by Spot's own Python, as `spot_languages.py PROBE FORMULAS`: prints the lines whose automata differ from Spot's.

Both get one order of atoms, so their diagrams can be walked together without listing an edge. Spot 2.15.1 mistranslates
a few formulas, so where the two disagree on a trace, the definition of LTLf says which is wrong.
"""

import collections
import json
import math
import random
import subprocess
import sys
from pathlib import Path

import buddy
import spot


def holds(formula, trace):
    """By the definition, on Spot's own syntax tree. A step is the set of its true atoms."""
    kind = formula.kindstr()
    if kind in ("ap", "tt", "ff"):
        return formula.ap_name() in trace[0] if kind == "ap" else kind == "tt"
    if kind in ("X", "strong_X"):
        return holds(formula[0], trace[1:]) if trace[1:] else kind == "X"
    now = [holds(operand, trace) for operand in formula]
    a, b = now[0], now[-1]
    if kind not in "FGUWRM":
        return {"Not": not a, "And": all(now), "Or": any(now), "Xor": a != b, "Equiv": a == b, "Implies": a <= b}[kind]
    later = holds(formula, trace[1:]) if trace[1:] else kind in "GWR"
    if kind in "FG":
        return a or later if kind == "F" else a and later
    return b or (a and later) if kind in "UW" else b and (a or later)


def accepts(ours, trace):
    node, accepting = ours["states"][0]
    for step in trace:
        while node >= 0:
            variable, low, high = ours["nodes"][node]
            node = high if ours["atoms"][variable] in step else low
        node, accepting = ours["states"][-1 - node]
    return accepting


def to_trace(path):
    """A path is (the path before, a true atom or None for the start of a step)."""
    trace = [set()]
    while path:
        path, atom = path
        if atom is None:
            trace.insert(0, set())
        else:
            trace[0].add(atom)
    return trace


def compare(formula, ours):
    """A trace that only one accepts, or None; and whether none of our states is one that Spot does without."""
    names = spot.make_bdd_dict()
    owner = spot.make_twa_graph(names)
    variables = [owner.register_ap(atom) for atom in ours["atoms"]]
    assert variables == sorted(variables)
    atoms = dict(zip(variables, ours["atoms"], strict=True))
    automaton = spot.ltlf_to_mtdfa_compose(formula, dict=names)
    theirs = automaton.states

    # Spot's terminal is twice a state, plus one if the trace may end there; the two constants are the sinks.
    constants = {buddy.bddfalse.id(): False, buddy.bddtrue.id(): True}
    reached = {}
    minimal = True
    seen = set()
    pairs = collections.deque([(ours["states"][0][0], theirs[0], None)])
    while pairs:
        mine, other, path = pairs.popleft()
        key = other.id()
        if (mine, key) in seen:
            continue
        seen.add((mine, key))
        my_level = math.inf if mine < 0 else variables[ours["nodes"][mine][0]]
        its_level = math.inf if key in constants or buddy.bdd_is_terminal(other) else buddy.bdd_var(other)
        if (level := min(my_level, its_level)) < math.inf:
            my_children = ours["nodes"][mine][1:] if my_level == level else (mine, mine)
            its_children = (buddy.bdd_low(other), buddy.bdd_high(other)) if its_level == level else (other, other)
            pairs += zip(my_children, its_children, (path, (path, atoms[level])), strict=True)
            continue
        state, may_end = (None, constants[key]) if key in constants else divmod(buddy.bdd_get_terminal(other), 2)
        root, accepting = ours["states"][-1 - mine]
        if accepting != bool(may_end):
            return to_trace(path), minimal
        minimal &= reached.setdefault(key, mine) == mine
        pairs.append((root, other if state is None else theirs[state], (path, None)))
    return None, minimal


def fault(text, ours):
    formula = spot.formula(text)
    witness, minimal = compare(formula, ours)
    if witness is None:
        return None if minimal else "ours is not minimal"
    rng = random.Random(0)
    others = [[{a for a in ours["atoms"] if rng.random() < 0.5} for _ in range(1 + i % 7)] for i in range(200)]
    if all(accepts(ours, trace) == holds(formula, trace) for trace in [witness, *others]):
        return f"Spot is wrong on {[sorted(step) for step in witness]}"
    return "ours is wrong"


def main(probe, path):
    with Path(path).open() as source, subprocess.Popen([probe], stdin=source, stdout=subprocess.PIPE) as compiled:
        for text, line in zip(Path(path).read_text().splitlines(), compiled.stdout, strict=True):
            if found := fault(text, json.loads(line)):
                print(f"{found}: {text[:300]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
