"""Every step's transition matrix at once, from dense tensors or from a KLay circuit, and then a product along time."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from jobs import JOB, answer, fastest

table = JOB["table"]
sizes, states = table["sizes"], len(table["next"])
weights = torch.tensor(JOB["weights"], requires_grad=True)
accepting = torch.tensor(table["accepting"], dtype=torch.float32)
Matrices = Callable[[Any], Any]


def dense() -> Matrices:
    moves = torch.nn.functional.one_hot(torch.tensor(table["next"]).T, states).flatten(1).float()

    def matrices(steps: Any) -> Any:
        joint = functools.reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).flatten(1), steps.split(sizes, 1))
        return joint @ moves

    return matrices


def circuit() -> Matrices:
    """Each transition's condition is a reduced decision diagram, and they share their nodes."""
    import klay

    built = klay.Circuit()

    @functools.cache
    def node(truths: tuple[bool, ...], variable: int) -> Any:
        if all(truths):
            return built.true_node()
        width = len(truths) // sizes[variable]
        branches: dict[tuple[bool, ...], list[Any]] = {}
        for value in range(sizes[variable]):
            if any(rest := truths[value * width : (value + 1) * width]):
                branches.setdefault(rest, []).append(built.literal_node(1 + sum(sizes[:variable]) + value))
        return built.or_node(
            [built.and_node([built.or_node(values), node(rest, variable + 1)]) for rest, values in branches.items()]
        )

    conditions = {
        i * states + to: tuple(one == to for one in row) for i, row in enumerate(table["next"]) for to in set(row)
    }
    distinct = list({truths for truths in conditions.values() if not all(truths)})
    for truths in distinct:
        built.set_root(node(truths, 0))
    module = built.to_torch_module(semiring="real", compile=False)
    # After the circuit's outputs come a 1 and a 0.
    order = {truths: i for i, truths in enumerate(distinct)}
    places = torch.tensor(
        [order.get(conditions[i], len(distinct)) if i in conditions else -1 for i in range(states**2)]
    )
    constants = torch.tensor([1.0, 0.0])
    return lambda steps: torch.cat([module(steps), constants.expand(len(steps), 2)], 1)[:, places]


def run() -> float:
    moves = transitions(weights.flatten(0, 1)).view(*weights.shape[:2], states, states)
    belief = torch.eye(states)[0].expand(len(weights), 1, states)
    for step in moves.unbind(1):
        belief = belief.bmm(step)
    loss = -(belief[:, 0] @ accepting).log().sum()
    weights.grad = None
    loss.backward()
    return float(loss.item())


transitions = circuit() if JOB["engine"] == "KLay" else dense()
answer(check=run(), seconds=fastest(run))
