"""The audit is grounded once and solved under assumptions. A report with a violation is grounded to be repaired."""

import json
import math
import re
from pathlib import Path

import clingo
from jobs import JOB, answer, timed

model = Path(JOB["model"])
labels = json.loads((model / "manifest.json").read_text())["contents"]["labels"]
names = [label["name"] for label in labels]
rules = [
    [names.index(name) for name in re.findall('"(.*?)"', line)]
    for line in (model / "model.rules").read_text().splitlines()
]
used = sorted({label for rule in rules for label in rule})
scores = [list(json.loads(line)["scores"].values()) for line in Path(JOB["scored"]).read_bytes().splitlines()]
CHOICE = "{" + ";".join(f"holds({label})" for label in used) + "}."
totals = [0, 0]


def log_odds(p: float) -> float:
    return math.log(max(p, 1e-12) / max(1 - p, 1e-8))


def repaired(own: list[float], chosen: list[bool]) -> int:
    """How many of the rules' labels it then has."""
    program = CHOICE + "".join(f":- holds({a}), not holds({b})." for a, b in rules)
    for i in used:
        price = max(1, round(1000 * abs(log_odds(own[i]) - log_odds(labels[i]["threshold"]))))
        program += f":~ {'not ' * chosen[i]}holds({i}). [{price},{i}]"
    control = clingo.Control()
    control.add(program)
    control.ground([("base", [])])
    with control.solve(yield_=True) as handle:
        return [len(found.symbols(atoms=True)) for found in handle][-1]


def run() -> None:
    audit = clingo.Control()
    audit.add(CHOICE + "".join(f"broken({a},{b}) :- holds({a}), not holds({b})." for a, b in rules) + "#show broken/2.")
    audit.ground([("base", [])])
    atoms = {atom.symbol.arguments[0].number: atom.literal for atom in audit.symbolic_atoms.by_signature("holds", 1)}
    for row in range(JOB["count"]):
        own = scores[row % len(scores)]
        chosen = [score >= label["threshold"] for score, label in zip(own, labels, strict=True)]
        with audit.solve([atom if chosen[i] else -atom for i, atom in atoms.items()], yield_=True) as handle:
            broken = len(next(iter(handle)).symbols(shown=True))
        totals[0] += broken
        totals[1] += sum(chosen) + (repaired(own, chosen) - sum(chosen[i] for i in used) if broken else 0)


answer(seconds=timed(run), check=totals)
