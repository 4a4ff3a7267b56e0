"""Predicates have the solutions that MiniZinc gives them. INTERLOCK_BATCHES asks for more random ones.

MiniZinc is asked in two ways: it evaluates an expression on each assignment, and it solves the model that LTLZinc
writes. Version 2.6.4 does not always agree with itself: with B = 0, it evaluates `[1, 1, 3][B] * 2 < 3` to false, as
its manual says, but solves it to true. So random partial expressions go to the evaluator, total ones to the solver.
"""

import itertools
import json
import os
import random
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(shutil.which("minizinc") is None, reason="minizinc is not installed")

BATCH = 150
SEEDS = range(int(os.environ.get("INTERLOCK_BATCHES", "2")))
TYPES = {"signed": [-2, -1, 0, 1, 2, 3], "gaps": [0, 1, 3, 4], "pet": ["eel", "cat", "dog"], "wild": ["ant", "dodo"]}
DOMAINS = {"A": "signed", "B": "gaps", "C": "pet"}
PREFIX = """
include "all_different.mzn";
include "all_equal.mzn";
include "increasing.mzn";
include "decreasing.mzn";
set of int: odd = {-1, 1, 3};
set of pet: furry = {cat, dog};
array[0..3] of int: cost = array1d(0..3, [4, 0, -1, 2]);
int: two = 2;
"""


def our_solutions(build, folder, prefix, expressions):
    predicates = {f"p{i}(A,B,C)": text for i, text in enumerate(expressions)}
    spec = {"formula": "p0(A,B,C)", "predicates": predicates, "types": TYPES, "domains": DOMAINS}
    (folder / "spec.yml").write_text(json.dumps(spec | {"minizinc_prefix": prefix}, indent=1))
    done = subprocess.run([build / "tests/bin/predicates_probe", folder / "spec.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    names, *rows = [line.split() for line in done.stdout.splitlines()]
    return {tuple(row[names.index(name)] for name in DOMAINS): row[-1] for row in rows}


def run_minizinc(folder, prefix, items):
    """All solutions' lines. As in LTLZinc, the names of all types are one enum."""
    names = sorted(value for values in TYPES.values() for value in values if isinstance(value, str))
    lines = [prefix, f"enum global_enum_t = {{{', '.join(names)}}};", "solve satisfy;"]
    lines += [f"set of global_enum_t: {name} = {{{', '.join(TYPES[name])}}};" for name in ["pet", "wild"]]
    (folder / "model.mzn").write_text("\n".join(lines + items))
    command = ["minizinc", "--solver", "gecode", "-a", folder / "model.mzn"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "==========" in done.stdout, done.stdout + done.stderr[-1000:]
    return {line for line in done.stdout.splitlines() if not line.startswith(("--", "=="))}


def domain(name):
    return f"{{{', '.join(map(str, TYPES[DOMAINS[name]]))}}}"


def solved(folder, prefix, expressions):
    items = [f"var {domain(name)}: {name};" for name in DOMAINS]
    items += [f"var bool: p_{i}; constraint p_{i} <-> ({text});" for i, text in enumerate(expressions)]
    truths = ", ".join(f"show(bool2int(p_{i}))" for i in range(len(expressions)))
    rows = [line.split() for line in run_minizinc(folder, prefix, [*items, rf'output ["\(A) \(B) \(C) ", {truths}];'])]
    solutions = {tuple(row[:-1]): row[-1] for row in rows}
    assert len(solutions) == len(rows)
    return solutions


def evaluated(folder, prefix, expressions):
    generators = ", ".join(f"{name} in {domain(name)}" for name in DOMAINS)
    items = [f"array[int] of bool: p_{i} = [true /\\ {text} | {generators}];" for i, text in enumerate(expressions)]
    columns = ", ".join(f"show(p_{i})" for i in range(len(expressions)))
    (line,) = run_minizinc(folder, prefix, [*items, f'output ["[", join(",", [{columns}]), "]"];'])
    keys = itertools.product(*(map(str, sorted(TYPES[type_])) for type_ in DOMAINS.values()))
    rows = zip(*json.loads(line), strict=True)
    return {key: "".join(str(int(truth)) for truth in row) for key, row in zip(keys, rows, strict=True)}


def differences(expressions, ours, theirs):
    """For each expression that has one, an assignment on which the two disagree."""
    assert ours.keys() == theirs.keys()
    return {text: key for key in ours for i, text in enumerate(expressions) if ours[key][i] != theirs[key][i]}


def count_contingent(solutions):
    return sum(len(set(column)) == 2 for column in zip(*solutions.values(), strict=True))


# By type. Each <type> is filled in at random. Unbracketed forms test precedence.
GRAMMAR = {
    "bool": [
        "(<int> <cmp> <int>)",
        "(<int> <cmp> <int>)",
        "(<int> + <int> * <int> <cmp> <int> - <int> - <int>)",
        "(<bool> <con> <bool>)",
        "(<bool> <con> <bool> <con> <bool>)",
        "(not <bool> <con> <int> <cmp> <int>)",
        "(not <bool>)",
        "(<bool> <cmp> <bool>)",
        "(<int> in <set>)",
        "(<int> in <int>..<int>)",
        "(<set> <setcmp> <set>)",
        "if <bool> then <bool> else <bool> endif",
        "<global>(<ints>)",
        "<quantifier>([<bool>, <bool>])",
        "<quantifier>(i in <set>)(<int> + i <cmp> <int>)",
        "<quantifier>(i, j in 1..3 where i < j)(<int> * i <cmp> j)",
        "[<bool>, <bool>][<var>]",
    ],
    "int": [
        "(<int> <op> <int>)",
        "(<int> <op> <int> <op> <var>)",
        "(- <int>)",
        "abs(<int>)",
        "<extreme>(<int>, <int>)",
        "<extreme>(<ints>)",
        "sum(<ints>)",
        "sum(i in 1..3 where <var> <cmp> i)(<int> + i)",
        "sum(x in <ints>)(x * x)",
        "count([<bool>, <bool>, <bool>])",
        "count(<ints>, <int>)",
        "bool2int(<bool>)",
        "if <bool> then <int> elseif <bool> then <int> else <int> endif",
        "cost[<var> <op> <int>]",
        "[<var>, 2, C][<int>]",
        "card(<set>)",
    ],
    "ints": ["[<int>, <int>]", "[<int>, <int>, <int>]", "[<int> - i | i in 1..2]", "([<int>] ++ [<var>, <int>])"],
    "set": ["(<set> <setop> <set>)", "(<set> <setop> <set> <setop> <set>)", "{i * 2 | i in <set> where i != 1}"],
}
LEAVES = {
    "bool": ["(<var> <cmp> <int>)", "(C in furry)", "(C <cmp> dog)", "(<var> in <set>)"],
    "int": ["<var>", "<var>", "<var>", "C", "0", "1", "two", "3", "(-2)"],
    "ints": ["[A, B]", "[B, 1, A]"],
    "set": ["odd", "(0..2)", "{1, 4}", "(-2..1)", "{3}"],
    "var": ["A", "B"],
    "cmp": ["=", "==", "!=", "<", "<=", ">", ">="],
    "con": ["/\\", "\\/", "->", "<-", "<->", "xor"],
    "op": ["+", "-", "*", "div", "mod"],
    "setop": ["union", "intersect", "diff", "symdiff"],
    "setcmp": ["=", "!=", "subset", "superset"],
    "extreme": ["min", "max"],
    "quantifier": ["forall", "exists"],
    "global": ["all_different", "all_equal", "increasing", "decreasing"],
}


def random_expressions(seed, total):
    """If `total`, none indexes an array or divides by a variable. Otherwise none has a global, which needs a solver,
    or ranges over an array, which costs MiniZinc all solutions of the model when an element is undefined."""
    left_out = r"(cost|\])\[" if total else "<global>|x in <ints>"
    rng = random.Random(seed)
    leaves = LEAVES | ({"op": ["+", "-", "*", "div 2 +", "mod 3 -", "div -2 *", "mod -2 +"]} if total else {})

    def expand(kind, depth):
        forms = GRAMMAR[kind] if depth > 0 and kind in GRAMMAR else leaves[kind]
        form = rng.choice([form for form in forms if not re.search(left_out, form)])
        return re.sub(r"<(\w+)>", lambda hole: expand(hole[1], rng.randint(0, max(depth - 1, 0))), form)

    return [expand("bool", rng.randint(1, 4)) for _ in range(BATCH)]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_expressions_against_the_evaluator(build, tmp_path, seed):
    expressions = random_expressions(seed, total=False)
    ours = our_solutions(build, tmp_path, PREFIX, expressions)
    assert not differences(expressions, ours, evaluated(tmp_path, PREFIX, expressions))
    assert count_contingent(ours) > BATCH / 3


@pytest.mark.parametrize("seed", SEEDS)
def test_random_expressions_against_the_solver(build, tmp_path, seed):
    expressions = random_expressions(seed, total=True)
    ours = our_solutions(build, tmp_path, PREFIX, expressions)
    # It also misjudges `forall(i, j in 1..3 where i < j)(bool2int(b) * i != j)`. Its evaluator must then side with us.
    if disputed := list(differences(expressions, ours, solved(tmp_path, PREFIX, expressions))):
        assert len(disputed) == 1
        assert our_solutions(build, tmp_path, PREFIX, disputed) == evaluated(tmp_path, PREFIX, disputed)
    assert count_contingent(ours) > BATCH / 3


def check_against_the_solver(build, folder, prefix, expressions):
    ours = our_solutions(build, folder, prefix, expressions)
    assert not differences(expressions, ours, solved(folder, prefix, expressions))
    assert count_contingent(ours) == len(expressions)


def test_undefined_results_and_enums(build, tmp_path):
    expressions = [
        "A div B = 0",
        "A div B != 0",
        "not (A mod B = 1)",
        "A div B > 0 \\/ B = 0",
        "B div A = -1 /\\ B mod A = 1",
        "bool2int(A div B = 1) = 0",
        "if B = 0 then 1 else A div B endif = 1",
        "if A > 0 then B > 1 endif",
        "cost[A] < 9",
        "[1, 2 div B][A] > 0",
        "not [A > 0, B > 0][B]",
        "all_different([A div B, 2])",
        "sum(i in 0..2 where i != A)(6 div (i - A)) > 0",
        "sum(i in 1..B)(i) > A",
        "C + 0 = 2",
        "C > cat /\\ C != eel",
        "C in pet diff furry",
        "A in {B, 1}",
        "A in [B, 1]",
        "A * B < product([1, 2]) + length(cost)",
        "forall(i in index_set(cost))(cost[i] != A)",
        "min(odd) = A \\/ max(odd) = B",
        "(A > 0) + (B > 0) = 1",
        "-A mod 2 = - B + 2",
    ]
    check_against_the_solver(build, tmp_path, PREFIX, expressions)


def test_prefix_variables_and_constraints(build, tmp_path):
    prefix = """
    enum level = {low, middle, high};
    var bool: big;
    var level: grade;
    var 0..5: total = A + B;
    array[level] of int: limit = [0, 2, later];
    int: later = 3;
    constraint big <-> B > 2;
    constraint grade = if A < 0 then low elseif A < 2 then middle else high endif;
    constraint A != B \\/ C = cat;
    """
    check_against_the_solver(build, tmp_path, prefix, ["big", "grade = high", "total > limit[grade]", "big xor A > 0"])
