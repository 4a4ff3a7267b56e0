"""Run by Spot's own Python, as `spot_languages.py PROBE FORMULAS`: prints the lines whose automata differ from Spot's.

Both get one order of atoms, so their diagrams can be walked together without listing an edge.
"""

import json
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
    theirs = list(spot.ltlf_to_mtdfa_compose(spot.formula(text), dict=names).states)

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
        is_leaf = key in constants or buddy.bdd_is_terminal(other)
        # Minimal automata of one language differ only in the names of their states, and so do their diagrams.
        if is_leaf != (mine < 0) or (not is_leaf and variables[ours["nodes"][mine][0]] != buddy.bdd_var(other)):
            return "the diagrams have different shapes"
        if not is_leaf:
            _, low, high = ours["nodes"][mine]
            pairs += [(low, buddy.bdd_low(other)), (high, buddy.bdd_high(other))]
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
