"""A tick means right: spoil each lesson's solution in one place, and the check must notice.

A mutant that keeps its tick has to be the same function. That is judged on random inputs of
this file's own, which share nothing with the check's.
"""

import ast
import copy
import inspect
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
import sympy as sp

from helpers.exercises._catalogue import course_tasks

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow, ast.MatMult]
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
FUNCTIONS = [
    {"sum", "mean", "median", "prod", "max", "min"},
    {"sqrt", "log", "log2", "exp", "abs", "square"},
    {"argmin", "argmax"},
    {"argsort", "sort"},
    {"zeros", "ones"},
]
STATISTICS = ["np.mean({})", "np.median({})", "np.std({})", "np.max({})", "len({})"]
DISTORTIONS = ["np.abs({})", "np.round({})", "np.sort({})", "np.unique({})", "{}[:-1]", "{}.T"]


@pytest.fixture(scope="module")
def solutions():
    """Each task's definition in its lesson, after those of the lesson's imports that it uses."""
    found = {}
    for path in NOTEBOOKS:
        cells = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
        nodes = [n for cell in cells if not cell.startswith("%") for n in ast.parse(cell).body]
        imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in nodes:
            if isinstance(node, ast.FunctionDef) and node.name in course_tasks():
                used = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
                needed = [i for i in imports if used & {a.asname or a.name for a in i.names}]
                namespace = {"np": np}
                exec(compile(ast.Module(needed, []), path.name, "exec"), namespace)
                found[node.name] = node, namespace
    return found


def variants(node, parameters):
    """What could stand in the place of one node."""

    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    def parsed(templates, names):
        return [ast.parse(t.format(name), mode="eval").body for t in templates for name in names]

    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (changed(op=operator()) for operator in OPERATORS)
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right, changed(left=right, right=left))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.Compare():
            yield from (changed(ops=[comparison()]) for comparison in COMPARISONS)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from map(ast.Constant, (value + 1, value - 1, -value, 2 * value, value + 0.01))
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            yield from parsed(["{}", *STATISTICS], parameters) + parsed(DISTORTIONS, [name])
        case ast.Attribute(attr=name):
            yield from (changed(attr=f) for kin in FUNCTIONS if name in kin for f in sorted(kin))
        case ast.Tuple(elts=parts, ctx=ast.Load()):
            yield changed(elts=parts[::-1])
        case ast.Call(args=arguments, keywords=keywords):
            yield from (
                *arguments[:1],
                changed(args=arguments[::-1]),
                changed(keywords=keywords[1:]),
            )


def mutants(definition):
    parameters = [argument.arg for argument in definition.args.args]
    tree, sources = copy.deepcopy(definition), set()
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            slots = value if isinstance(value, list) else vars(parent)
            for key in range(len(value)) if isinstance(value, list) else [field]:
                original = slots.get(key) if isinstance(slots, dict) else slots[key]
                for slots[key] in list(variants(original, parameters)):
                    sources.add(ast.unparse(tree))
                slots[key] = original
    return sorted(sources - {ast.unparse(definition)})


def fresh_arguments(solution, seed):
    """Valid arguments by their names, of random sizes and scales."""
    rng, parameters = np.random.default_rng(seed), inspect.signature(solution).parameters
    N, M, K = rng.integers(8, 30), rng.integers(1, 5), rng.integers(2, 6)
    root, order = rng.normal(size=(M, M)), rng.permutation(N)
    known = {
        "X": rng.normal(size=(N, M)),
        "covariance": root @ root.T,
        "labels": rng.choice([-1.0, 1.0], N),
        "draws": np.eye(K)[rng.integers(K, size=rng.integers(1, 9))],
        "counts": rng.poisson(2, K).astype(float),
        "weights": rng.dirichlet(np.ones(K)),
        "rows": rng.permutation(2 * N)[:N],
        "folds": [(np.setdiff1d(order, held), held) for held in np.array_split(order, K)],
        "w": rng.normal(size=M),
        "means": rng.normal(size=K),
        "sigmas": rng.lognormal(size=K),
        "mu": rng.normal(),
        "x_new": rng.normal(size=M if "covariance" in parameters else None),
        "alpha": rng.lognormal(size=None if "sigma" in parameters else K),
    }
    known |= {name: rng.normal(size=N) for name in ("x", "y", "x_train", "y_train")}
    known |= {name: rng.lognormal(size=K) for name in ("validation_errors", "test_errors")}
    known |= {name: rng.lognormal() for name in ("sigma", "c", "rate", "bandwidth")}
    known |= {name: int(rng.integers(1, 5)) for name in ("k", "steps")}
    if "values 0 and 1" in (solution.__doc__ or ""):
        known["y"] = (known["labels"] + 1) / 2
    # A new task's parameter that is not listed here is taken to be a positive vector.
    return [known.get(name, rng.lognormal(size=N)) for name in parameters]


def flat(result):
    parts = result if isinstance(result, tuple) else [result]
    return np.hstack([np.append(part, np.size(part)) for part in parts])


@cache
def fresh_trials(solution):
    arguments = [fresh_arguments(solution, seed) for seed in range(20)]
    return [(given, flat(solution(*copy.deepcopy(given)))) for given in arguments]


def same_function(mutant, solution, task):
    if isinstance(task.inputs[0][0], sp.Symbol):
        return sp.simplify(mutant(*task.inputs[0]) - solution(*task.inputs[0])) == 0
    results = ((flat(mutant(*given)), right) for given, right in fresh_trials(solution))
    return all(a.shape == b.shape and np.allclose(a, b) for a, b in results)


def passes(mutant, task):
    """The check's own comparison, without the time that it takes to word a cross."""
    try:
        trials = range(len(task.inputs))
        return not any(task.difference(mutant(*task.arguments(n)), n) for n in trials)
    except Exception:
        return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", course_tasks())
def test_every_mutant_that_changes_the_function_is_rejected(name, solutions, feedback):
    (definition, namespace), task = solutions[name], course_tasks()[name]

    def function(source):
        exec(source, namespace)
        return namespace[name]

    solution = function(ast.unparse(definition))
    assert feedback(name, solution).startswith("✓")
    passed = {source: passes(function(source), task) for source in mutants(definition)}
    ticked = [source for source in passed if passed[source]]
    assert len(ticked) < len(passed) / 2
    assert [s for s in ticked if not same_function(function(s), solution, task)] == []
    for source in list(passed)[::25]:
        assert feedback(name, function(source))[0] == ("✓" if passed[source] else "✗"), source
