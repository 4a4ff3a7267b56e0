"""Reelay reads only the past, so it gets the pattern in that form: when r closes a scope, each p has had its s.

The whole process is timed, from lines to lines.
"""

import orjson
import reelay
from jobs import JOB, answer, timed

PAST = "{r} -> !(pre((!{r} and !{s}) since ({p} and !{s} and (!{r} since ({q} and !{r})))))"

update = reelay.discrete_timed_monitor(pattern=PAST, condense=False).update
with open(JOB["steps"], "rb") as lines, open(JOB["output"], "wb") as output:
    if JOB["work"] == "updates":
        steps = [orjson.loads(line)["values"] for line in lines]
        if not all(update(step)["value"] for step in steps[:10_000]):
            raise RuntimeError("Reelay finds a violation in a log that has none")
        answer(seconds=timed(lambda: all(map(update, steps))))
    else:
        output.writelines(orjson.dumps(update(orjson.loads(line)["values"])) + b"\n" for line in lines)
        answer()
