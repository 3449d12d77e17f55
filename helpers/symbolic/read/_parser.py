"""Tokens to a tree, by recursive descent: terms, factors, powers, atoms."""

from collections.abc import Callable
from dataclasses import replace

from ._calculus import Grammar, derivative, fraction, gradient, integral, loop
from ._limits import MAX_DEPTH, MAX_TOKENS
from ._names import ACCENTS, TAGS, pattern
from ._scope import Scope
from ._tokens import CLOSING, OPENING, ReadError, Token, closing, outside_brackets
from ._tree import Node, bracketed, inside, joined
from ._words import FUNCTIONS, split_words


def parse(tokens: list[Token], scope: Scope) -> Node:
    """The tree of one formula. There must be at least one token."""
    if len(tokens) > MAX_TOKENS:
        message = f"This has more than {MAX_TOKENS} symbols. Split it into smaller steps."
        raise ReadError(message, tokens[MAX_TOKENS])
    parser = Parser(split_words(tokens, scope), scope)
    tree = parser.terms()
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


class Parser(Grammar):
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
            elif token.kind == "number" and touching and node.kind == "name":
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
        if token.text == "(" and self.is_bracketed_ds():
            return derivative(self, braced=True)
        if token.text in OPENING:
            return self.group()
        if token.text in ("|", "‖"):
            return self.bars()
        if token.kind != "name":
            raise self.unexpected()
        if self.is_d(0) and self.is_quotient_of_ds():
            return derivative(self)
        if self.is_loop():
            return loop(self)
        if word in FUNCTIONS and not self.is_labelled():
            return self.function()
        if word in ACCENTS:
            self.take()
            return _accented(self.argument(), token)
        special = {"frac": fraction, "int": integral, "grad": gradient, "nabla": gradient}
        return special[word](self) if word in special else self.name()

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
        if not name.is_letter or (name.text, "", number.text) not in self.scope.plain:
            options = [sign + number.text for sign in "_^*"]
            raise ReadError(
                "A digit after a name is unclear. Write {}, {} or {}.".format(*options), number
            )
        return name.holding(Node("number", number, text=number.text))

    def call(self, node: Node, touching: bool) -> Node | None:
        """A name with its brackets, unless they are a factor."""
        name = node
        while name.kind == "prime":
            name = name.parts[0]
        if name.kind != "name":
            return None
        key = name.key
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
            # Beside a density p(y | w), p(y) is another density and no product.
            is_density = touching and end == self.position + 2 and self.scope.has_phrases(name.text)
            is_call = is_density or self.is_list(end) or self.is_argument(plain, end, touching)
        return Node("call", name.at, (node, *self.arguments())) if is_call else None

    # Functions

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
