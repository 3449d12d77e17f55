"""A tree as LaTeX, in its writer's order, and showing how far each sum and fraction reaches."""

from collections.abc import Mapping
from itertools import groupby

from ._names import TAGS, accented, stem_latex
from ._tree import Node, inside, open_end

_AROUND = {
    "abs": (r"\left|", r"\right|"),
    "norm": (r"\left\|", r"\right\|"),
    "E": (r"\mathrm{E}\left[", r"\right]"),
    "Var": (r"\mathrm{Var}\left[", r"\right]"),
    "inv": (r"\left(", r"\right)^{-1}"),
}
_COMMANDS = {"log", "exp", "sin", "cos", "tan", "tanh", "min", "max", "det"}


def typeset(tree: Node, shown: Mapping[Node, str]) -> str:
    """`shown` holds what only the scope could tell: limits, and how a known name is printed."""
    return _Typesetter(shown).latex(tree)


def _round(latex: str) -> str:
    return rf"\left({latex}\right)"


class _Typesetter:
    def __init__(self, shown: Mapping[Node, str]) -> None:
        self.shown = shown

    def latex(self, node: Node) -> str:
        if self.shown.get(node) == "norm":
            return rf"\left\|{self.bare(node.parts[0])}\right\|^{{2}}"
        return self.shown.get(node) or str(getattr(self, f"_{node.kind}")(node))

    def bare(self, node: Node) -> str:
        """Without its brackets, in a place that has its own."""
        return self.shown.get(node) or self.latex(inside(node))

    def listed(self, nodes: tuple[Node, ...] | list[Node]) -> str:
        return ", ".join(map(self.bare, nodes))

    def tight(self, node: Node) -> str:
        """Fit to carry an exponent."""
        core = inside(node)
        if core.kind in ("name", "phrase", "call", "entry") or self._is_digits(core):
            return self.latex(core)
        is_closed = core.kind == "function" and core.text in ("abs", "norm", "E", "Gamma")
        return self.latex(core) if is_closed else _round(self.latex(core))

    @staticmethod
    def _is_digits(node: Node) -> bool:
        return node.kind == "number" and "e" not in node.text.lower()

    def _number(self, node: Node) -> str:
        digits, _, exponent = node.text.lower().partition("e")
        return _round(rf"{digits} \cdot 10^{{{int(exponent)}}}") if exponent else digits

    def _name(self, node: Node) -> str:
        name = accented(stem_latex(node.text), node.accent)
        if node.text == "star":
            return "*"
        separator = "," if any(part.text in TAGS for part in node.parts) else " "
        below = separator.join(map(self.bare, node.parts))
        return f"{name}_{{{below}}}" if below else name

    def _entry(self, node: Node) -> str:
        return f"{{{self.tight(node.parts[0])}}}_{{{self.listed(node.parts[1:])}}}"

    def _group(self, node: Node) -> str:
        inner = node.parts[0]
        if node.text == "{" and inner.kind not in ("terms", "minus") and not open_end(inner):
            is_quotient = any(part.kind == "over" for part in inner.parts)
            return _round(self.latex(inner)) if is_quotient else self.latex(inner)
        return (
            rf"\left[{self.latex(inner)}\right]" if node.text == "[" else _round(self.latex(inner))
        )

    def _terms(self, node: Node) -> str:
        latex = ""
        for position, term in enumerate(node.parts):
            sign = "-" if term.kind == "minus" else "+" * bool(position)
            term = term.parts[0] if term.kind == "minus" else term
            is_last = position == len(node.parts) - 1
            latex += f" {sign} {self.factor(term) if is_last else self.stopped(term)}"
        return latex.strip()

    def stopped(self, term: Node) -> str:
        """A term before a + or −, where a sum that ends there is bracketed."""
        operator = open_end(term)
        if operator is None or inside(operator.parts[-1]).kind == "terms":
            return self.factor(term)
        if term is not operator and term.parts[-1].kind == "over":
            return self.factor(term)
        closed = _round(self.operator(operator, bracket=False))
        return _Typesetter({**self.shown, operator: closed}).factor(term)

    def factor(self, node: Node) -> str:
        latex = self.latex(node)
        return _round(latex) if node.kind in ("minus", "terms") else latex

    def _minus(self, node: Node) -> str:
        return f"- {self.factor(node.parts[0])}"

    def _factors(self, node: Node) -> str:
        done: list[str] = []
        above: list[Node] = []
        for factor in node.parts:
            if factor.kind != "over":
                above.append(factor)
                continue
            top = self.bare(above[0]) if len(above) == 1 else self.side_by_side(above)
            done.append(rf"\frac{{{top or done.pop()}}}{{{self.bare(factor.parts[0])}}}")
            above = []
        return self.side_by_side(above, r" \, ".join(done))

    def side_by_side(self, factors: list[Node], latex: str = "") -> str:
        for position, factor in enumerate(factors):
            following = self.factor(factor)
            after_name = position and factors[position - 1].kind == "name"
            needs_dot = following[0] in ".0123456789" or (
                after_name and factor.kind == "group" and inside(factor).kind != "terms"
            )
            if position and factors[position - 1].kind == "number" and factor.kind == "frac":
                needs_dot = True  # 2 ½ would look like two and a half
            latex += (r" \cdot " if needs_dot else r" \, ") * bool(latex) + following
        return latex

    def _frac(self, node: Node) -> str:
        return r"\frac{{{}}}{{{}}}".format(*map(self.bare, node.parts))

    def _power(self, node: Node) -> str:
        return f"{{{self.tight(node.parts[0])}}}^{{{self.bare(node.parts[1])}}}"

    def _prime(self, node: Node) -> str:
        return rf"{{{self.tight(node.parts[0])}}}^{{\mathsf{{T}}}}"

    def _call(self, node: Node) -> str:
        name, primes = node.parts[0], ""
        while name.kind == "prime":
            name, primes = name.parts[0], primes + "'"
        return self.latex(name) + primes + _round(self.listed(node.parts[1:]))

    def _function(self, node: Node) -> str:
        first, *others = node.parts
        if node.text in _AROUND:
            opening, closing = _AROUND[node.text]
            return f"{opening} {self.listed(node.parts)} {closing}"
        if node.text == "sqrt":
            return rf"\sqrt{f'[{self.listed(others)}]' * bool(others)}{{{self.bare(first)}}}"
        if node.text == "factorial":
            return self.tight(first) + "!"
        if node.text == "binom":
            return rf"\binom{{{self.bare(first)}}}{{{self.listed(others)}}}"
        if node.text == "log" and others:
            return rf"\log_{{{self.listed(others)}}}{_round(self.bare(first))}"
        name = "\\" + node.text if node.text in _COMMANDS else stem_latex(node.text)
        return name + _round(self.listed(node.parts))

    def operator(self, node: Node, bracket: bool = True) -> str:
        limits, body = node.parts
        sign = (
            self.slope(limits, "")
            if node.kind == "derivative"
            else rf"\{node.kind}{self.latex(limits)}"
        )
        is_fraction = body.parts and body.parts[-1].kind == "over"
        if bracket and body.kind == "factors" and not is_fraction:
            return rf"{sign} \left[{self.latex(body)}\right]"
        return f"{sign} {self.factor(body)}"

    _sum = _prod = operator

    def _derivative(self, node: Node) -> str:
        limits, body = node.parts
        return self.operator(node) if node.reaches else self.slope(limits, self.factor(body))

    def slope(self, limits: Node, function: str) -> str:
        below = []
        for variable, repeats in groupby(limits.parts):
            times = len(list(repeats))
            if times > 1:
                below.append(rf"\partial {{{self.tight(variable)}}}^{{{times}}}")
            else:
                below.append(rf"\partial {self.latex(variable)}")
        order = f"^{{{len(limits.parts)}}}" * (len(limits.parts) > 1)
        return r"\frac{{\partial{} {}}}{{{}}}".format(order, function, r" \, ".join(below))

    def _int(self, node: Node) -> str:
        limits, body = node.parts
        variable, *ends = limits.parts
        span = self.shown.get(limits) or "_{{{}}}^{{{}}}".format(*map(self.bare, ends))
        return rf"\int{span} {self.factor(body)} \, d{self.latex(variable)}"
