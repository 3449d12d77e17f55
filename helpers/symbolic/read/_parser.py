"""Tokens to a tree, by recursive descent: terms, factors, powers, atoms."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from .._notation import Abbreviation
from ._limits import MAX_DEPTH, MAX_ORDER, MAX_TOKENS
from ._names import ACCENTS, TAGS, pattern
from ._scope import Scope
from ._tokens import CLOSING, OPENING, ReadError, Token, closing, outside_brackets, place
from ._tree import Node, bracketed, factors_of, inside, joined, subscript_letters
from ._words import FUNCTIONS, LOOPS, split_words

_ONLY_EQUATIONS = "Only =, ∝ and arrows are checked, so leave the comparison out."
_ADVICE = dict.fromkeys(["<", ">", "<=", ">=", "≈", "~", "∈"], _ONLY_EQUATIONS) | {
    "≠": "≠ is not checked. To set something to zero, write = 0.",
    "..": "Dots cannot be checked. Write a sum or a product, such as sum_i x_i.",
    ",": "A comma cannot stand here. Give each equation a line, and write decimals as 0.5.",
    ":=": "A definition has one name on its left, and a line of its own.",
    "=": "One formula is wanted here, not an equation.",
    "%": "% has no meaning here. Start a comment with #.",
    "±": "± cannot be checked. Write the one sign that is allowed here.",
}


def parse(tokens: list[Token], scope: Scope) -> Node:
    """The tree of one formula. There must be at least one token."""
    if len(tokens) > MAX_TOKENS:
        message = f"This has more than {MAX_TOKENS} symbols. Split it into smaller steps."
        raise ReadError(message, tokens[MAX_TOKENS])
    parser = _Parser(split_words(tokens, scope), scope)
    tree = parser.terms()
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


class _Parser:
    def __init__(self, tokens: list[Token], scope: Scope) -> None:
        last = tokens[-1]
        self.tokens = [*tokens, place(last.source, last.line, last.end)]
        self.scope = scope
        self.position = 0
        self.depth = 0
        self.within = [""]  # what each open construct ends at: a bracket, a bar, or "d"

    # Moving along

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def ahead(self, steps: int) -> Token:
        return self.tokens[min(self.position + steps, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.next.text in texts else None

    def close(self, opening: Token, text: str) -> None:
        if self.accept(text):
            return
        if self.next.kind == "end":
            raise ReadError(f"This {opening.text} is never closed.", opening)
        if self.next.text in CLOSING:
            raise ReadError(f"This {self.next.text} does not match the {opening.text}.", self.next)
        raise self.unexpected()

    def unexpected(self) -> ReadError:
        token = self.next
        if token.kind == "end":
            return ReadError("Something is missing at the end.", token)
        if token.text in CLOSING and len(self.within) == 1:
            return ReadError(f"This {token.text} closes nothing.", token)
        if token.kind == "stray":
            fallback = f"{token.typed!r} is not part of the notation."
        else:
            fallback = f"Something is missing before this {token.typed}, or it is one too many."
        return ReadError(_ADVICE.get(token.text, fallback), token)

    def until(self, end: str, read: Callable[[], Node]) -> Node:
        self.within.append(end)
        node = read()
        self.within.pop()
        return node

    def built_in(self, token: Token) -> str:
        """The token's text, unless the scope has taken that name for something else."""
        key = (self.scope.stem(token.text), "", "")
        taken = key in self.scope.plain or key in self.scope.functions or key in self.scope.arrays
        return token.text if token.kind == "name" and not taken else ""

    # From loosest to tightest

    def terms(self) -> Node:
        terms = [self.term()]
        while self.next.text in ("+", "-"):
            terms.append(self.term())
        return joined("terms", terms)

    def term(self) -> Node:
        sign = self.accept("+", "-")
        term = self.factors()
        return Node("minus", sign, (term,)) if sign and sign.text == "-" else term

    def factors(self) -> Node:
        factors = [self.signed(self.factor)]
        while True:
            if slash := self.accept("/"):
                factors.append(Node("over", slash, (self.signed(self.factor),)))
            elif self.accept("*", "×"):
                factors.append(self.signed(self.factor))
            elif self.starts_factor():
                if self.next.kind == factors[-1].kind == "number":
                    raise ReadError(
                        "Two numbers stand side by side. Put * between them.", self.next
                    )
                factors.append(self.factor())
            else:
                return joined("factors", factors)

    def signed(self, read: Callable[[], Node]) -> Node:
        sign = self.accept("-")
        return Node("minus", sign, (read(),)) if sign else read()

    def starts_factor(self) -> bool:
        token = self.next
        if token.text in ("|", "‖"):
            return self.within[-1] != token.text
        if self.within[-1] == "d" and self.is_d(0) and not self.is_quotient_of_ds():
            return False
        return token.text in OPENING or (
            token.kind in ("name", "number") and token.text != "choose"
        )

    def factor(self) -> Node:
        return self.with_suffixes(self.atom())

    def with_suffixes(self, node: Node, calls: bool = True) -> Node:
        for _ in range(MAX_DEPTH):
            token = self.next
            touching = self.tokens[self.position - 1].touches(token)
            if self.accept("^"):
                node = self.raised(node, token)
            elif self.accept("_"):
                node = _subscripted(node, self.subscripts())
            elif token.kind == "accent":
                node = _accented(node, self.take())
            elif self.accept("'"):
                node = Node("prime", token, (node,))
            elif self.accept("!"):
                if self.next.text == "!":
                    raise ReadError("For a factorial of a factorial, write (n!)!.", self.next)
                node = Node("function", token, (bracketed(node),), "factorial")
            elif token.kind == "number" and touching and node.is_letter:
                node = self.numbered(node)
            elif token.text == "[" and touching and self.is_indexing(node):
                node = _subscripted(node, self.arguments())
            elif token.text == "(" and calls and (called := self.call(node, touching)):
                node = called
            else:
                return node
        raise ReadError(f"This is nested more than {MAX_DEPTH} deep.", self.next)

    def atom(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ReadError(f"This is nested more than {MAX_DEPTH} deep.", self.next)
        node = self._atom()
        self.depth -= 1
        return node

    def _atom(self) -> Node:
        token, word = self.next, self.built_in(self.next)
        if token.kind == "number":
            return Node("number", self.take(), text=token.text)
        if token.text in OPENING:
            return self.group()
        if token.text in ("|", "‖"):
            return self.bars()
        if token.kind != "name":
            raise self.unexpected()
        if self.is_d(0) and self.is_quotient_of_ds():
            return self.derivative()
        if self.is_loop():
            return self.loop()
        if word in FUNCTIONS and not self.is_labelled():
            return self.function()
        if word in ACCENTS:
            self.take()
            return _accented(self.argument(), token)
        special = {"frac": self.fraction, "int": self.integral, "grad": self.gradient}
        return special.get("grad" if word == "nabla" else word, self.name)()

    def name(self) -> Node:
        token = self.take()
        return Node("name", token, text=self.scope.stem(token.text))

    # Brackets

    def group(self) -> Node:
        opening = self.take()
        inner = self.until(")", self.terms)
        if choose := self.accept("choose"):
            inner = Node("function", choose, (inner, self.until(")", self.terms)), "binom")
        self.close(opening, OPENING[opening.text])
        return Node("group", opening, (inner,), opening.text)

    def bars(self) -> Node:
        opening = self.take()
        doubled = opening.text == self.next.text == "|" and opening.touches(self.next)
        if doubled:
            self.take()
        inner = bracketed(self.until(opening.text, self.terms))
        for _ in range(1 + doubled):
            self.close(opening, opening.text)
        if opening.text == "|" and not doubled:
            return Node("function", opening, (inner,), "abs")
        if (mark := self.accept("_")) and [s.text for s in self.subscripts()] != ["2"]:
            raise ReadError("Only the Euclidean norm is known.", mark)
        return Node("function", opening, (inner,), "norm")

    def arguments(self) -> tuple[Node, ...]:
        """A list in brackets. A lone bar separates, as in p(y | w)."""
        inner = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        bars = sum(token.text == "|" for _, token in outside_brackets(inner))
        opening, end = self.take(), "|" if bars == 1 else ")"
        arguments = [self.until(end, self.terms)]
        while self.accept(",", ";", "|"):
            arguments.append(self.until(end, self.terms))
        self.close(opening, OPENING[opening.text])
        return tuple(arguments)

    def argument(self) -> Node:
        """What LaTeX takes for one argument: a group, a letter or a digit."""
        token = self.next
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            self.tokens[self.position] = replace(token, text=token.text[1:], start=token.start + 1)
            return Node("number", token, text=token.text[0])
        return self.atom()

    # What follows a name

    def raised(self, base: Node, mark: Token) -> Node:
        texts = [self.ahead(n).text for n in range(3)]
        braced = texts[0] == "{" and texts[2] == "}"
        if (tag := texts[braced]) == "*" or (tag in TAGS and tag not in self.scope.stems):
            self.position += 3 if braced else 1
            return _subscripted(base, (Node("name", mark, text="star" if tag == "*" else tag),))
        if texts[braced] == "'":
            self.position += 3 if braced else 1
            return Node("prime", mark, (base,))
        return Node("power", mark, (base, self.signed(self.exponent)))

    def exponent(self) -> Node:
        """In p^y_i the subscript belongs to y, and in x^2_i or x^T_i to x."""
        node = self.atom()
        is_transpose = node.text in ("T", "top")
        if node.kind == "name" and not is_transpose:
            while self.next.kind == "accent":
                node = _accented(node, self.take())
            if self.accept("_"):
                node = _subscripted(node, self.subscripts())
            elif self.next.text == "[" and self.is_indexing(node):
                node = _subscripted(node, self.arguments())
        if node.kind != "group" and not is_transpose and (mark := self.accept("^")):
            self.depth += 1
            node = self.raised(node, mark)
            self.depth -= 1
        return node

    def subscripts(self) -> tuple[Node, ...]:
        if self.next.text not in ("{", "("):
            if self.next.kind not in ("name", "number"):
                raise self.unexpected()
            return (self.atom() if self.next.kind == "number" else self.name(),)
        opening = self.take()
        subscripts: list[Node] = []
        while True:
            end = self.position
            while self.tokens[end].kind in ("name", "number"):
                end += 1
            if end > self.position and self.tokens[end].text in (",", "}", ")"):
                run = self.tokens[self.position : end]
                subscripts += [Node(token.kind, token, text=token.text) for token in run]
                self.position = end
            else:
                subscripts.append(self.until(")", self.terms))
            if not self.accept(","):
                self.close(opening, OPENING[opening.text])
                return tuple(subscripts)

    def numbered(self, name: Node) -> Node:
        number = self.take()
        if (name.text, "", number.text) not in self.scope.plain:
            options = [f"{name.text}{sign}{number.text}" for sign in ("_", "^", " * ")]
            raise ReadError("Write {}, {} or {}.".format(*options), name.at)
        return name.holding(Node("number", number, text=number.text))

    def is_indexing(self, node: Node) -> bool:
        """Whether the square brackets hold subscripts, as in x[i], or a factor, as in X[y − Xw]."""
        if node.kind != "name":
            return False
        key = (node.text, "", "".join(part.text for part in node.parts))
        plain = self.scope.plain.get(key)
        if plain is None:
            return key in self.scope.arrays or (node.text.upper(), "", "") in self.scope.plain
        inner = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        known = [self.scope.plain.get((token.text, "", "")) for token in inner]
        whole = all(value is None or value.is_integer for value in known)
        return whole and (plain.is_Matrix or key in self.scope.arrays)

    def call(self, node: Node, touching: bool) -> Node | None:
        """A name with its brackets, unless they are a factor."""
        name = node
        while name.kind == "prime":
            name = name.parts[0]
        if name.kind != "name":
            return None
        key = (name.text, name.accent, "".join(part.text for part in name.parts))
        end = closing(self.tokens, self.position) or self.position
        text, letters = pattern(self.tokens[self.position : end + 1])
        if node is name and (key, text) in self.scope.phrases:
            self.position = end + 1
            indices = [Node("name", token, text=token.text) for token in letters]
            return Node("phrase", name.at, (name, *indices), text)
        plain = self.scope.plain.get(key)
        if key in self.scope.functions:
            # Where σ is a number too, σ(z) is a call and σ (z) a product.
            before = self.tokens[self.position - 1]
            touching |= before.source[before.end :].startswith((r"\left", r"\big", r"\Big"))
            is_call = touching or plain is None
        else:
            is_call = self.is_list(end) or self.is_argument(plain, end, touching)
        return Node("call", name.at, (node, *self.arguments())) if is_call else None

    def is_list(self, end: int) -> bool:
        inner = [t.text for _, t in outside_brackets(self.tokens[self.position + 1 : end])]
        return "," in inner or ";" in inner or inner.count("|") == 1

    def is_argument(self, value: sp.Expr | None, end: int, touching: bool) -> bool:
        """Whether the brackets after a defined name look like an argument, as in ℓ(μ) or ℓ(0)."""
        if not isinstance(value, Abbreviation):
            return False
        inner = self.tokens[self.position + 1 : end]
        names = [t.text for t in inner if t.kind == "name" and t.text not in (*ACCENTS, *TAGS)]
        if any(t.kind == "sign" and t.text not in "^_{}" for t in inner) or len(names) > 1:
            return False
        is_own = any(self.scope.is_own(self.scope.stem(name), value) for name in names)
        return is_own or (touching and not isinstance(value, sp.MatrixExpr))

    # Functions

    def is_labelled(self) -> bool:
        """Whether a built-in's letter starts a known name, as in B_0."""
        return (
            self.next.text in self.scope.stems
            and self.ahead(1).text in ("_", "(")
            and (
                self.ahead(1).text == "_"
                or any(key[0] == self.next.text for key, _ in self.scope.phrases)
            )
        )

    def function(self) -> Node:
        token = self.take()
        name = FUNCTIONS[token.text]
        is_latex = token.typed.startswith("\\")
        if name == "binom" and is_latex:
            return Node("function", token, (self.argument(), self.argument()), name)
        if name == "sqrt" and is_latex:
            degree = self.group() if self.next.text == "[" else None
            root = bracketed(self.argument())
            return Node("function", token, (root, degree) if degree else (root,), name)
        if self.next.kind == "number" and token.touches(self.next) and token.typed == "log":
            raise ReadError("Write log(2) for the logarithm of 2, and log_2 for base 2.", token)
        base = self.subscripts() if name == "log" and self.accept("_") else ()
        mark = self.accept("^")
        exponent = self.argument() if mark else None
        if mark and exponent and not inside(exponent).text.isdigit():
            raise ReadError(f"This could be an inverse or a power. Write ({name}(x))^a.", mark)
        if self.next.text in OPENING:
            arguments = self.function_arguments(name)
        elif len(token.text) == 1 or token.text in ("gamma", "psi"):
            return Node("name", token, text=token.text)
        else:
            arguments = (self.bare_argument(),)
        node = Node("function", token, (*arguments, *base), name)
        return Node("power", mark, (node, exponent)) if mark and exponent else node

    def function_arguments(self, name: str) -> tuple[Node, ...]:
        if self.next.text == "{":
            start = self.position
            inner_end = closing(self.tokens, start + 1)
            if self.ahead(1).text != "(" or inner_end != (closing(self.tokens, start) or 0) - 1:
                group = self.group()
                return (self.with_suffixes(group) if name == "log" else group,)
            opening = self.take()  # SymPy prints \log{\left(x\right)}
            arguments = self.function_arguments("")
            self.close(opening, "}")
            return arguments
        arguments = self.arguments()
        if len(arguments) > 1:
            return arguments
        argument = bracketed(arguments[0])
        exponent = [self.ahead(n) for n in (1, 2, 3)]
        is_number = exponent[0].kind == "number" or (
            exponent[1].kind == "number" and exponent[2].text in CLOSING
        )
        # Nobody raises a logarithm to the power N/2: log(a)^(N/2) is the logarithm of a power.
        if name == "log" and self.next.text == "^" and not is_number:
            return (self.raised(argument, self.take()),)
        return (argument,)

    def bare_argument(self) -> Node:
        """In log 2πσ² Σ…, the letters and numbers up to the next function, bracket or sign."""
        factors = [self.signed(self.factor)]
        while factors[0].kind in ("name", "number", "power") and self.starts_factor():
            word = self.built_in(self.next)
            ends = word in FUNCTIONS or word in ("frac", "int", "grad") or self.is_loop()
            if ends or self.next.kind != "name" or (self.is_d(0) and self.is_quotient_of_ds()):
                break
            factors.append(self.factor())
        return joined("factors", factors)

    # Sums, products and integrals

    def is_loop(self) -> bool:
        if self.built_in(self.next) in LOOPS and not self.is_labelled():
            return True
        if self.next.text not in ("Sigma", "Pi") or self.ahead(1).text != "_":
            return False
        # Beside a matrix Σ, Σ_i is still a sum, while Σ_{ij} is an entry.
        index, after = self.ahead(3), self.ahead(4)
        is_label = (self.next.text, "", index.text) in self.scope.plain
        return index.kind == "name" and after.text in ("}", "=") and not is_label

    def loop(self) -> Node:
        token = self.take()
        indices, ends = self.loop_limits(token)
        if not self.starts_factor() and self.next.text != "-":
            raise ReadError(f"Nothing follows this {LOOPS[token.text]}.", token)
        body, rest = _without_later_loops(self.factors(), indices)
        for limits in [(index, *ends) for index in reversed(indices)] or [()]:
            body = Node(LOOPS[token.text], token, (Node("limits", token, limits), body))
        return joined("factors", [bracketed(body), *rest]) if rest else body

    def loop_limits(self, token: Token) -> tuple[list[Node], list[Node]]:
        high = self.atom() if self.accept("^") else None
        indices: list[Node] = []
        low = None
        if self.accept("_"):
            opening = self.accept("{", "(")
            while self.next.kind == "name" and (opening or not indices):
                indices.append(Node("name", self.next, text=self.take().text))
                self.accept(",")
            if not indices:
                raise ReadError("An index is wanted here, as in sum_i or sum_{i=1}^N.", self.next)
            if opening and self.accept("="):
                low = self.until(")", self.terms)
                high = self.until(")", self.terms) if self.accept("..") else high
            if opening:
                self.close(opening, OPENING[opening.text])
            if not opening or self.ahead(2).text == "^":
                low = self.argument() if self.accept("=") else low
        if high is None and self.accept("^"):
            high = self.atom()
        if high and not indices:
            raise ReadError("Name the index too, as in sum_{i=1}^N.", token)
        if high and not low:
            low = Node("number", token, text="1")
        return indices, [end for end in (low, high) if end]

    def integral(self) -> Node:
        token = self.take()
        ends = [self.signed(self.atom) for mark in "_^" if self.accept(mark)]
        body = self.until("d", self.terms)
        if not self.is_d(0):
            raise ReadError("This integral has no variable. End it with one, such as dt.", token)
        self.take()
        return Node("int", token, (Node("limits", token, (self.variable(), *ends)), body))

    # Fractions and derivatives

    def fraction(self) -> Node:
        token = self.take()
        end = closing(self.tokens, self.position)
        if end and self.next.text == "{" and self.tokens[end + 1].text == "{":
            above, below = self.ahead(1).text, self.is_d(end + 2 - self.position)
            if above in ("d", "partial") and self.ahead(2).text != "_" and below:
                return self.derivative(braced=True)
        return Node("frac", token, (self.argument(), self.argument()))

    def is_d(self, steps: int) -> bool:
        """Whether a differential starts here. A name d, or dᵢ, may be known as well."""
        d, after = self.ahead(steps), self.ahead(steps + 1)
        if d.text != "d" or "d" not in self.scope.stems:
            return d.text in ("d", "partial")
        is_first = after.text in ("/", "^") and self.within[-1] != "d" and steps == 0
        return is_first or after.kind == "name" or after.text in OPENING

    def is_quotient_of_ds(self) -> bool:
        rest = self.tokens[self.position + 1 :]
        for steps, token in outside_brackets(rest):
            if token.text == "/":
                return self.is_d(steps + 2 + (self.ahead(steps + 2).text == "("))
            if token.text in ("+", "-", "d", "partial") and rest[steps - 1].text != "^":
                break
        if self.next.text == "partial":
            raise ReadError("Write a derivative as ∂f/∂x or ∂/∂x (…).", self.next)
        return False

    def derivative(self, braced: bool = False) -> Node:
        opening = self.take() if braced else None
        token = self.take()
        order = self.order() if self.accept("^") else 1
        body = None
        if opening:
            body = None if self.next.text == "}" else self.until(")", self.terms)
            self.close(opening, "}")
        else:
            factors = []
            while not self.accept("/"):
                self.accept("*")
                factors.append(self.factor())
            body = joined("factors", factors) if factors else None
        opening = self.accept("{", "(")
        limits = Node("limits", token, self.variables(order))
        if opening:
            self.close(opening, OPENING[opening.text])
        if body:
            return Node("derivative", token, (limits, body))
        return Node("derivative", token, (limits, self.factors()), "operator")

    def order(self) -> int:
        token, order = self.next, self.argument()
        text = (order.parts[0] if order.kind == "group" else order).text
        if text not in map(str, range(1, MAX_ORDER + 1)):
            raise ReadError(f"The order of a derivative is a number up to {MAX_ORDER}.", token)
        return int(text)

    def variables(self, order: int) -> tuple[Node, ...]:
        """Under d², dσ² is σ twice. Under a plain d, it is the variable σ²."""
        variables: list[Node] = []
        while len(variables) < order:
            if not self.accept("d", "partial"):
                raise ReadError(
                    f"A derivative of order {order} needs as many variables.", self.next
                )
            variable = self.variable()
            times = variable.parts[1] if variable.kind == "power" else variable
            times = times.parts[0] if times.kind == "group" else times
            if times.text in map(str, range(2, order - len(variables) + 1)):
                variables += [variable.parts[0]] * int(times.text)
            else:
                variables.append(variable)
        return tuple(variables)

    def variable(self) -> Node:
        is_letter = self.next.kind == "name" and self.next.text not in ACCENTS
        return self.with_suffixes(self.name() if is_letter else self.atom(), calls=False)

    def gradient(self) -> Node:
        token = self.take()
        order = self.order() if self.accept("^") else 1
        if not self.accept("_"):
            raise ReadError("Say what the gradient is taken by, as in grad_w ell.", token)
        variable = self.atom()
        order = self.order() if self.accept("^") else order
        limits = Node("limits", token, (variable,) * order)
        return Node("derivative", token, (limits, self.factors()), "operator")


def _subscripted(node: Node, subscripts: tuple[Node, ...]) -> Node:
    if node.kind == "name":
        return node.holding(*node.parts, *subscripts)
    if node.kind in ("power", "prime") or (node.text == "{" and node.parts[0].kind == "name"):
        inner = _subscripted(node.parts[0], subscripts)
        return inner if node.kind == "group" else node.holding(inner, *node.parts[1:])
    return Node("entry", node.at, (node, *subscripts))


def _accented(node: Node, accent: Token) -> Node:
    if node.kind == "group":
        return _accented(node.parts[0], accent)
    if node.kind == "power":
        return node.holding(_accented(node.parts[0], accent), node.parts[1])
    if node.kind != "name" or node.accent:
        raise ReadError(f"A {accent.text} can stand only on one name.", accent)
    return replace(node, accent=accent.text)


def _without_later_loops(body: Node, indices: list[Node]) -> tuple[Node, tuple[Node, ...]]:
    """Πₖ aₖ / Πₖ bₖ is two products: a loop cannot hold another over the same index."""
    factors = factors_of(body)
    own = {index.text for index in indices} or set(subscript_letters(factors[0]))
    for n, factor in enumerate(factors):
        later = factor.parts[0] if factor.kind == "over" else factor
        later = later.parts[0] if later.kind == "factors" else later
        later = later.parts[0] if later.kind == "group" and later.at is later.parts[0].at else later
        if later.kind not in ("sum", "prod"):
            continue
        limits, inner = later.parts
        over = {limits.parts[0].text} if limits.parts else set(subscript_letters(inner))
        using = [m for m in range(n) if own & set(subscript_letters(factors[m]))]
        if using and over and over <= own:
            return joined("factors", factors[: using[-1] + 1]), factors[using[-1] + 1 :]
    return body, ()
