"""Implicit products, calls and powers: what things written side by side mean."""

from __future__ import annotations

import re
from collections import deque
from typing import TYPE_CHECKING

import sympy as sp
from lark import Token, Tree

from ses_ray.problem import forms, limits
from ses_ray.problem.errors import NotationError, ambiguous
from ses_ray.problem.model import Probe
from ses_ray.problem.scope import CONSTANTS, built_in, is_elementary
from ses_ray.problem.spelling import key
from ses_ray.problem.syntax import Node, arguments, end, kind, start

if TYPE_CHECKING:
    from ses_ray.problem.reader import Reader


class Run:
    """Things written side by side, taken from the left: a name decides what follows it."""

    def __init__(self, reader: Reader, tree: Tree) -> None:
        self.reader, self.scope, self.algebra, self.tree = reader, reader.scope, reader.algebra, tree
        self.items: deque[Node] = deque(piece for item in tree.children for piece in self._divided(item))
        self.last: Node = self.items[0]
        self.first_end = 0
        self.open_at: int | None = None
        """Where an argument or exponent without brackets starts, if a division after the run might belong to it."""

    def _divided(self, item: Node) -> list[Node]:
        if not isinstance(item, Token) or item.type != "NAME":
            return [item]
        if item.startswith("log_") and key(item) not in self.scope.declared:
            words = ["log", item[3:]]
        else:
            words = self.scope.divide(item.value, start(item))
        pieces: list[Node] = []
        for word in words:
            name = "SUBSCRIPT" if word[0] == "_" else "NUMBER" if word.isdecimal() else "NAME"
            pieces.append(Token(name, word, end(pieces[-1]) if pieces else start(item)))
        return pieces

    @property
    def ahead(self) -> str:
        return kind(self.items[0]) if self.items else ""

    def take(self) -> Node:
        if not self.items:
            raise NotationError(f"something must follow {self.reader.span(self.last)}", start(self.last))
        self.last = self.items.popleft()
        return self.last

    def group(self) -> Tree:
        item = self.take()
        if not isinstance(item, Tree):
            raise NotationError("expected a bracket", start(item))
        return item

    def factors(self) -> list[sp.Expr]:
        factors = [self.power()]
        self.first_end = end(self.last)
        while self.items:
            if self.ahead == "NUMBER":
                raise NotationError("an operator is missing before this number", start(self.items[0]))
            self.open_at = None
            factors.append(self.power())
        return factors

    def power(self) -> sp.Expr:
        first = self.items[0] if self.items else self.last
        self.reader.depth += 1
        try:
            limits.check(self.reader.depth, 2 * limits.NESTING, "the nesting of powers and functions")
            base = self._postfixed()
            return self._raised(base, first) if self.ahead == "POWER" else base
        except NotationError as error:
            error.offset = start(first) if error.offset is None else error.offset
            raise
        finally:
            self.reader.depth -= 1

    def _raised(self, base: sp.Expr, first: Node) -> sp.Expr:
        below, sign = self.reader.span(first, self.last), str(self.take())
        top = self.items[0] if self.items else self.last
        exponent = self.power()
        above = "-" * sign.endswith("-") + self.reader.span(top, self.last)
        probe = self.algebra.probes.get(base)
        if probe and len(probe.at) == 1 and below.isalnum() and re.fullmatch(r"\^\([2-9]\)", sign + above):
            raise ambiguous(f"{below}^{above}", f"{below}^{exponent}", f"{below}^{{{above}}} for the derivative")
        if kind(top) != "group" and self.items and self._continues_exponent(base, exponent, first):
            rest = self.reader.span(self.items[0])
            typed = self.reader.span(first, self.items[0])
            raise ambiguous(typed, f"{below}^({above} {rest})", f"{below}^({above})*{rest}")
        if above in ("1", "-1") and base is not sp.E and (above == "1" or not base.is_number):
            self.open_at = start(top) - (above == "-1")
        return self.algebra.power(base, -exponent if sign.endswith("-") else exponent)

    def _continues_exponent(self, base: sp.Expr, exponent: sp.Expr, first: Node) -> bool:
        """`x^2y` is a product, but `e^2x` and `2^xy` are often typed for one exponent."""
        touches = start(self.items[0]) == end(self.last)
        if exponent.is_number and (base is sp.E or (kind(first) == "NUMBER" and touches)):
            return True
        return touches and kind(self.last) == self.ahead == "NAME" and not self.function_ahead()

    def function_ahead(self) -> bool:
        word = str(self.items[0]) if self.ahead == "NAME" else ""
        return self.ahead == "OPERATOR" or (key(word) not in self.scope.declared and built_in(word) is not None)

    def _postfixed(self) -> sp.Expr:
        guards = len(self.algebra.guards)
        value = self._primary()
        placed = False
        while True:
            probe = self.algebra.probes.get(value)
            if self.ahead in ("PRIMES", "SUBSCRIPT", "BY"):
                value = forms.differentiate(self.algebra, value, forms.marked(self.reader, value, self.take()))
            elif self.ahead == "METHOD":
                value = forms.method(self.reader, value, str(self.take()), self.group(), guards)
            elif self.ahead == "FACTORIAL":
                self.take()
                value = self.algebra.call("factorial", [value])
            elif probe and self.ahead == "POWER" and (order := self._bracketed_order()):
                value = forms.differentiate(self.algebra, value, forms.primed(self.reader, value, order))
            elif probe and probe.at and self.ahead == "group" and not placed and (at := self._place(probe)):
                value, placed = self.algebra.probe(probe.unknown, probe.orders, at), True
            else:
                return value

    def _bracketed_order(self) -> int:
        """Takes the `^{(4)}` of a fourth derivative."""
        text = self.reader.span(self.items[0], self.items[1]).replace(" ", "") if len(self.items) > 1 else ""
        if not (text.startswith("^{(") and text.endswith(")}") and text[3:-2].isdecimal() and len(text) < 9):
            return 0
        self.take(), self.take()
        return int(text[3:-2])

    def _place(self, probe: Probe) -> list[sp.Expr]:
        """Takes the bracket after an unknown function, unless it is a factor, as in `y(1 - y)`."""
        before, group = self.last, self.items[0]
        assert isinstance(group, Tree)
        name, variables = probe.symbol.name, probe.unknown.args
        if probe.at != variables or group.children[0] == "{":
            return []
        at = [self.reader.value(argument) for argument in arguments(group)]
        if len(at) == 1 and at != list(variables):
            text = self.reader.span(group)[1:-1]
            if self.algebra.probes_in(at[0]) or (kind(before) == "group" and not at[0].is_number):
                return self._keep(at[0])
            if not at[0].is_number and start(group) > end(before):
                return self._keep(at[0])
            is_sum = sum(kind(part) == "product" for part in arguments(group)[0].children[0].children) > 1
            if len(variables) > 1 and is_sum:
                return self._keep(at[0])
            if len(variables) == 1 and group.children[0] == "(" and (is_sum or not at[0].is_number):
                self.reader.doubt(
                    at[0],
                    ambiguous(
                        f"{name}({text})", f"{name}*({text})", f"{name}[{text}] for its value there", start(before)
                    ),
                )
        if len(at) != len(variables):
            raise NotationError(f"{probe.unknown.name} takes the arguments ({', '.join(map(str, variables))})")
        self.take()
        return at

    def _keep(self, value: sp.Expr) -> list[sp.Expr]:
        self.reader.read[start(self.items[0])] = value
        return []

    def _primary(self) -> sp.Expr:
        item = self.take()
        if isinstance(item, Tree):
            first, *others = arguments(item)
            if others:
                raise NotationError("unexpected ','; decimals take a point", end(first))
            known = self.reader.read.get(start(item))
            return self.reader.value(first) if known is None else known
        if item.type == "NUMBER":
            return self.algebra.number(item.value)
        if item.type == "OPERATOR":
            return forms.differentiate(self.algebra, self._operand(), forms.marked(self.reader, sp.S.Zero, item))
        if item.type != "NAME":
            raise NotationError(f"unexpected {item.value!r}")
        return self._named(item)

    def _named(self, word: Token) -> sp.Expr:
        name, following = key(word.value), self.items[0] if self.items else None
        inside = arguments(following) if isinstance(following, Tree) else []
        if name not in self.scope.declared and name in CONSTANTS:
            return CONSTANTS[name]
        if name in self.scope.unknowns and self.scope.unknowns[name].args:
            return self.algebra.probe(self.scope.unknowns[name])
        if name not in self.scope.declared or (name == "D" and len(inside) > 1):
            return self._function(word)
        if len(inside) == 1 and name not in self.scope.variables and self.scope.variables:
            text = self.reader.span(inside[0])
            if key(text) in self.scope.variables or (name in self.scope.unknowns and text.isdigit()):
                raise ambiguous(f"{word}({text})", f"{word}*{text}", f"{word} alone, as it is a constant")
        return self.scope.values[name] if name in self.scope.values else self.algebra.probe(self.scope.unknowns[name])

    def _function(self, word: Token) -> sp.Expr:
        name = built_in(word.value) or ""
        if name == "laplacian" and self.ahead != "group":
            return forms.laplacian(self.algebra, self._operand(), [])
        base = self._subscript_value() if name == "log" and self.ahead == "SUBSCRIPT" else None
        exponent = self._function_power(word) if self.ahead == "POWER" and is_elementary(word) else sp.S.One
        if self.ahead == "group":
            groups = [self.group()]
            while self.ahead == "group" and len(groups) < forms.group_count(name, groups[0]):
                groups.append(self.group())
            value = forms.call(self.reader, word.value, groups, base)
        elif is_elementary(word) and self.items:
            value = self.algebra.call(name, [self._bare_argument(word), *([] if base is None else [base])])
        else:
            raise NotationError(f"'{word}' is not declared; as a function, it needs an argument in brackets")
        return self.algebra.power(value, exponent)

    def _subscript_value(self) -> sp.Expr:
        name = str(self.take())[1:]
        value = self.algebra.number(name) if name.isdecimal() else (CONSTANTS | self.scope.values).get(key(name))
        if value is None:
            raise NotationError("write a logarithm to a base as log(x, base)")
        return value

    def _function_power(self, word: Token) -> sp.Expr:
        """The 2 of `sin^2 x`."""
        sign, item = str(self.take()), self.take()
        text = self.reader.span(item).strip("{()} ")
        if sign.endswith("-") or text.startswith("-"):
            raise ambiguous(f"{word} to a negative power", f"a{word}(...)", f"1/{word}(...)")
        if not text.isdecimal():
            raise NotationError(f"write the power after the argument, as in {word}(x)^2")
        return self.algebra.number(text)

    def _bare_argument(self, word: Token) -> sp.Expr:
        """`sin 2x` and `sin ωt`: constants, up to and with the first thing that varies."""
        first = self.items[0]
        factors = [self.power()]
        while self.ahead == "NAME" and factors[-1].is_number and not self.function_ahead() and word != "sqrt":
            factors.append(self.power())
        argument = self.reader.span(first, self.last)
        if self.items and not self.function_ahead():
            rest = self.reader.span(self.items[0], self.items[-1])
            if word != "sqrt" or start(self.items[0]) == end(self.last):
                typed = self.reader.span(word, self.items[-1])
                raise ambiguous(typed, f"{word}({argument} {rest})", f"{word}({argument})*{rest}")
        self.open_at = None if word == "sqrt" and factors[0].is_number else start(first)
        return self.algebra.multiply(factors)

    def _operand(self) -> sp.Expr:
        """What `d/dx` or `∇²` acts on: a bracket, or else all that is left of the run."""
        if self.ahead == "group":
            return self._primary()
        first = self.items[0] if self.items else self.last
        value = self.power()
        if self.items and self.ahead != "OPERATOR":
            head, rest = self.reader.span(first, self.last), self.reader.span(self.items[0], self.items[-1])
            raise ambiguous(f"the derivative of {head} {rest}", f"d/dx({head} {rest})", f"d/dx({head})*{rest}")
        return value
