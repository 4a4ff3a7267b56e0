"""Times `interlock ltl learn` and Scarlet on traces/, in CPU seconds of search, with each file's own operators.

Scarlet's answers are kept, so a run that was cut short goes on. Interlock runs twice: until it has a formula as small
as Scarlet's, and to its own end. `ltl check` checks every answer of both sides.
LEARNING_SKIP, a regular expression, leaves problems out. LEARNING_LIMIT shortens Interlock's second run.
"""

import json
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import PEERS, Bench, Timing, show

LIMIT = 60


def output_of(*command: object) -> Any:
    """With no limit on the wall clock, so that a busy machine changes nothing."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}")
    return json.loads(done.stdout)


def size_of(formula: str) -> int:
    """Atoms and operators. Scarlet searches by this size too, though its log counts shared subformulas once."""
    return len(re.findall(r"\w+|[!&|]", formula))


def scarlet(bench: Bench, problem: Path) -> Any:
    kept = bench.kept / "scarlet" / f"{problem.stem}.json"
    if not kept.exists():
        job = bench.work / "job.json"
        job.write_text(json.dumps({"traces": str(problem), "limit": LIMIT, "log": str(bench.work / "log.csv")}))
        answer = output_of(sys.executable, PEERS / "formula_search.py", job)
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps(answer))
    return json.loads(kept.read_text())


def separates(bench: Bench, problem: Path, formula: str) -> bool:
    accepted, rejected, _, atoms = (section.split() for section in problem.read_text().split("---"))
    rows = [f"{i},{step}\n" for i, trace in enumerate(accepted + rejected) for step in trace.split(";")]
    (bench.work / "steps.csv").write_text(f"trace,{atoms[0]}\n{''.join(rows)}")
    checked = output_of(bench.build / "bin/interlock", "ltl", "check", formula, bench.work / "steps.csv", "--json")
    return [trace["probability"] > 0.5 for trace in checked["traces"]] == [True] * len(accepted) + [False] * len(
        rejected
    )


def interlock(bench: Bench, problem: Path, *flags: object) -> Any:
    learnt = output_of(bench.build / "bin/interlock", "ltl", "learn", problem, "--json", *flags)
    solved = learnt["accuracy"] == 1
    if solved and not (separates(bench, problem, learnt["formula"]) and size_of(learnt["formula"]) == learnt["size"]):
        sys.exit(f"{problem.name}: {learnt['formula']} is wrong")
    return learnt if solved else None


def measure(bench: Bench, problem: Path) -> dict[str, Any]:
    peer = scarlet(bench, problem)
    row: dict[str, Any] = {"problem": problem.stem}
    if peer["found"] and separates(bench, problem, peer["found"][-1]["formula"]):
        size = size_of(peer["found"][-1]["formula"])
        found = min(step["seconds"] for step in peer["found"] if size_of(step["formula"]) <= size)
        row |= {"peer_size": size, "peer_found": found, "peer_ended": peer["seconds"]}
        matching = interlock(bench, problem, "--time-limit", LIMIT, "--enough", size)
        if matching and matching["size"] <= size:
            row["found"] = matching["cpu_seconds"]
    if whole := interlock(bench, problem, "--time-limit", os.environ.get("LEARNING_LIMIT", LIMIT)):
        row |= {"size": whole["size"], "minimal": whole["minimal"], "ended": whole["cpu_seconds"]}
    print(json.dumps(row), file=sys.stderr)
    return row


def compare(bench: Bench) -> None:
    skipped = re.compile(os.environ.get("LEARNING_SKIP", "^$"))
    problems = [path for path in sorted((bench.data / "traces").glob("*.trace")) if not skipped.search(path.name)]
    rows = [measure(bench, problem) for problem in problems]
    theirs = [row for row in rows if "peer_size" in row]
    both = [row for row in theirs if "size" in row]
    notes = {
        "found": f"Scarlet solves {len(theirs)}; Interlock matches its size on {sum('found' in row for row in theirs)}",
        "ended": f"Interlock solves {sum('size' in row for row in rows)}, "
        f"proves {sum(row.get('minimal', False) for row in rows)} minimal, "
        f"is smaller on {sum(row['size'] < row['peer_size'] for row in both)} "
        f"and larger on {sum(row['size'] > row['peer_size'] for row in both)}",
    }
    for key, work in [("found", "Learn a formula of Scarlet's size"), ("ended", "Learn, to the search's end")]:
        ours, peer = (
            Timing(statistics.geometric_mean(row.get(side + key, LIMIT) for row in theirs)) for side in ("", "peer_")
        )
        show(work, f"{len(rows)} problems", ours, {"Scarlet": peer}, f"geometric means; {notes[key]}")
