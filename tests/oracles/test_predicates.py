"""Predicates have the solutions that MiniZinc gives them. INTERLOCK_BATCHES asks for more random ones."""

import json
import os
import random
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(shutil.which("minizinc") is None, reason="minizinc is not installed")

TYPES = {"signed": [-2, -1, 0, 1, 2, 3], "gaps": [0, 1, 3, 4], "pet": ["eel", "cat", "dog"], "wild": ["ant", "dodo"]}
DOMAINS = {"A": "signed", "B": "gaps", "C": "pet"}
PREFIX = """
include "all_different.mzn";
include "all_equal.mzn";
include "increasing.mzn";
include "decreasing.mzn";
include "strictly_increasing.mzn";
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


def minizinc_solutions(folder, prefix, expressions):
    """The model that LTLZinc writes: one enum of all names, and each predicate reified."""
    names = sorted(value for values in TYPES.values() for value in values if isinstance(value, str))
    lines = [prefix, f"enum global_enum_t = {{{', '.join(names)}}};"]
    lines += [f"set of global_enum_t: {name} = {{{', '.join(TYPES[name])}}};" for name in ["pet", "wild"]]
    lines += [f"var {{{', '.join(map(str, TYPES[type_]))}}}: {name};" for name, type_ in DOMAINS.items()]
    lines += [f"var bool: p_{i}; constraint p_{i} <-> ({text});" for i, text in enumerate(expressions)]
    truths = ", ".join(f"show(bool2int(p_{i}))" for i in range(len(expressions)))
    lines += ["solve satisfy;", rf'output ["\(A) \(B) \(C) ", {truths}];']
    (folder / "model.mzn").write_text("\n".join(lines))
    done = subprocess.run(["minizinc", "--solver", "gecode", "-a", folder / "model.mzn"], capture_output=True, text=True)
    assert done.returncode == 0 and "==========" in done.stdout, done.stdout + done.stderr[-2000:]
    rows = {tuple(line.split()) for line in done.stdout.splitlines() if " " in line}
    assert len({row[:-1] for row in rows}) == len(rows)
    return {row[:-1]: row[-1] for row in rows}


def compare(build, folder, prefix, expressions):
    """Returns how many of the expressions are neither always true nor always false."""
    ours = our_solutions(build, folder, prefix, expressions)
    theirs = minizinc_solutions(folder, prefix, expressions)
    assert ours.keys() == theirs.keys()
    wrong = {text: key for key in ours for i, text in enumerate(expressions) if ours[key][i] != theirs[key][i]}
    assert not wrong, "\n".join(f"{text} at {key}" for text, key in wrong.items())
    return sum(len({truths[i] for truths in ours.values()}) == 2 for i in range(len(expressions)))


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
        "[<int>, <int>, <int>][<var>]",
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
    "global": ["all_different", "all_equal", "increasing", "decreasing", "strictly_increasing"],
}


def expand(kind, depth, rng):
    form = rng.choice(GRAMMAR[kind] if depth > 0 and kind in GRAMMAR else LEAVES[kind])
    return re.sub(r"<(\w+)>", lambda hole: expand(hole[1], rng.randint(0, max(depth - 1, 0)), rng), form)


@pytest.mark.parametrize("seed", range(int(os.environ.get("INTERLOCK_BATCHES", "3"))))
def test_random_expressions(build, tmp_path, seed):
    rng = random.Random(seed)
    expressions = [expand("bool", rng.randint(1, 4), rng) for _ in range(150)]
    assert compare(build, tmp_path, PREFIX, expressions) > 90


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
        "not [A > 0, B > 0][B]",
        "all_different([A div B, 2])",
        "sum(i in 0..2 where i != A)(6 div (i - A)) > 0",
        "sum(i in 1..B)(i) > A",
        "C + 0 = 2",
        "C > cat /\\ C != eel",
        "C in pet diff furry",
        "A in {B, 1}",
        "A in [B, 1]",
        "product([A, B, 2]) < length(cost)",
        "forall(i in index_set(cost))(cost[i] != A)",
        "min(odd) = A \\/ max(odd) = B",
        "(A > 0) + (B > 0) = 1",
        "-A mod 2 = - B + 2",
    ]
    assert compare(build, tmp_path, PREFIX, expressions) == len(expressions)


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
    assert compare(build, tmp_path, prefix, ["big", "grade = high", "total > limit[grade]", "big xor A > 0"]) == 4
