"""Definitions: `S := …`, `p_i := …`, `sigma(z) := …`."""

from dataclasses import replace
from typing import Any

import sympy as sp

from .._entries import applied
from .._notation import assume, define
from ._arithmetic import ANY_SIZE
from ._functions import Function
from ._meaning import Meaning
from ._names import GREEK, Spelling
from ._parser import parse
from ._scope import Scope, indices_in, template
from ._tokens import ReadError, Token
from ._tree import walk
from ._typeset import typeset
from ._variables import one_name, require_new


def definition(tokens: list[Token], scope: Scope) -> tuple[Any, str]:
    """Add `name := formula` to the scope. Gives the name, and the formula as it was read."""
    assumed = tokens[0].text == "assume"
    tokens = tokens[tokens[0].text in ("assume", "let", "define") :]
    sign = next(position for position, token in enumerate(tokens) if token.text == ":=")
    if sign in (0, len(tokens) - 1):
        raise ReadError("A definition has a name before its := and a formula after.", tokens[sign])
    spelling = one_name(tokens[:sign])
    parameters = _parameter_names(spelling)
    if spelling.stem in ("p", "P") and scope.stems.issuperset(parameters):
        parameters = []  # p(w) and p(y) are two densities, not one function
    if parameters:
        spelling = replace(spelling, brackets=())

    inner = Scope(scope) if parameters else scope
    inner.stems.update(parameters)
    tree = parse(tokens[sign + 1 :], inner)
    subscripted = {node.text for node in walk(tree) if node.kind == "name" and node.parts}
    variables = {name: _parameter(name, name in subscripted, scope) for name in parameters}
    meaning = Meaning(inner)
    with meaning.binding({n: v for n, v in variables.items() if v not in scope.known}):
        body = meaning.whole(tree)
    if body.has(ANY_SIZE):
        raise ReadError("Nothing here says how large I is. Write its size, as in I_M.", tree.at)

    running = {s.name: s for s in body.free_symbols if s.is_Symbol and s.name in ("i", "j", "k")}
    running = {n: s for n, s in running.items() if s.is_integer and not s.is_nonnegative}
    running |= {index.name: index for index in scope.ranges}
    indices = indices_in(spelling, running)
    if parameters:
        thing = Function(spelling.latex(), list(variables.values()), body, assumed)
        table: dict[Any, Any] = scope.functions
    elif indices:
        at = [running[letter] for letter in indices]
        thing = applied(template(spelling, indices), body, *at, assumed=assumed)
        table = scope.arrays
    else:
        thing = (assume if assumed and not body.is_Matrix else define)(spelling.latex(), body)
        table = scope.plain
    if not spelling.brackets:
        require_new(table, spelling.key(0 if parameters else len(indices)), tokens[0])
    scope.add(thing)
    return thing, typeset(tree, meaning.shown)


def _parameter_names(spelling: Spelling) -> list[str]:
    """The z of σ(z). Brackets that hold more than letters, as in p(y | w), are part of the name."""
    inner = spelling.brackets[1:-1]
    names, commas = [t.text for t in inner[::2]], {t.text for t in inner[1::2]}
    are_letters = all(name in GREEK or (len(name) == 1 and name.isalpha()) for name in names)
    return names if are_letters and commas <= {",", ";"} and len(set(names)) == len(names) else []


def _parameter(name: str, is_subscripted: bool, scope: Scope) -> sp.Expr:
    plain, array = scope.plain.get((name, "", "")), scope.arrays.get((name, "", ""))
    if isinstance(plain, sp.MatrixSymbol):
        return plain
    if isinstance(array, sp.IndexedBase) and (is_subscripted or plain is None):
        return array
    if isinstance(plain, sp.Symbol) and not (is_subscripted and name not in scope.labels):
        return plain
    if isinstance(plain, sp.Symbol) and any(k[0] == name and k[2] for k in scope.plain):
        return plain  # μ beside a known μ₀
    return (sp.IndexedBase if is_subscripted else sp.Symbol)(name, real=True)
