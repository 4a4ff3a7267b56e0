"""Run by Spot's own Python, as `spot_languages.py PROBE FORMULAS`: prints the lines whose automata differ from Spot's.

Both get one order of atoms, so their diagrams can be walked together without listing an edge.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

import buddy
import spot


def difference(text, ours):
    names = spot.make_bdd_dict()
    owner = spot.make_twa_graph(names)
    variables = [owner.register_ap(atom) for atom in ours["atoms"]]
    assert variables == sorted(variables)
    automaton = spot.ltlf_to_mtdfa_compose(spot.formula(text), dict=names)
    theirs = automaton.states

    # Spot's terminal is twice a state, plus one if the trace may end there; the two constants are the sinks.
    constants = {buddy.bddfalse.id(): False, buddy.bddtrue.id(): True}
    reached = {}
    seen = set()
    pairs = [(ours["states"][0][0], theirs[0])]
    while pairs:
        mine, other = pairs.pop()
        key = other.id()
        if (mine, key) in seen:
            continue
        seen.add((mine, key))
        my_level = math.inf if mine < 0 else variables[ours["nodes"][mine][0]]
        its_level = math.inf if key in constants or buddy.bdd_is_terminal(other) else buddy.bdd_var(other)
        if (level := min(my_level, its_level)) < math.inf:
            my_children = ours["nodes"][mine][1:] if my_level == level else (mine, mine)
            its_children = (buddy.bdd_low(other), buddy.bdd_high(other)) if its_level == level else (other, other)
            pairs += zip(my_children, its_children, strict=True)
            continue
        state, accepts = (None, constants[key]) if key in constants else divmod(buddy.bdd_get_terminal(other), 2)
        root, accepting = ours["states"][-1 - mine]
        if accepting != bool(accepts):
            return "a trace is accepted by only one"
        if reached.setdefault(key, mine) != mine:
            return "two states are equivalent"
        pairs.append((root, other if state is None else theirs[state]))
    return None


def main(probe, path):
    with Path(path).open() as source, subprocess.Popen([probe], stdin=source, stdout=subprocess.PIPE) as compiled:
        for text, line in zip(Path(path).read_text().splitlines(), compiled.stdout, strict=True):
            if fault := difference(text, json.loads(line)):
                print(f"{fault}: {text[:300]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
