"""What each name means, and how a word such as `kxy` divides into names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

import sympy as sp

from ses_ray.operators import FUNCTIONS
from ses_ray.problem.errors import NotationError, ProblemError, ambiguous, excerpt, suggestion
from ses_ray.problem.model import Unknown
from ses_ray.problem.spelling import key, respell

CONSTANTS = {"pi": sp.pi, "Pi": sp.pi, "e": sp.E, "E": sp.E}
CONSTANTS |= {str(constant): constant for constant in (sp.EulerGamma, sp.GoldenRatio, sp.Catalan)}
DERIVED = ("sqrt", "cbrt", "root", "pow", "factorial", "log10", "log2", "Rational", "frac")
FORMS = ("diff", "Derivative", "D", "laplacian", "Subs", "Eq")

# Lower case finds `Sin`, `BesselJ` and `ArcTan`.
_BUILT_IN = {name.lower(): name for name in (*FUNCTIONS, *DERIVED, *FORMS)}
_BUILT_IN |= {f"{arc}{name}": f"a{name}" for name in FUNCTIONS if f"a{name}" in FUNCTIONS for arc in ("arc", "ar")}
_BUILT_IN |= {"ln": "log", "sgn": "sign", "cosec": "csc", "productlog": "LambertW", "expintegralei": "Ei"}
_BUILT_IN |= {"sinintegral": "Si", "cosintegral": "Ci", "power": "pow"}
_CASED = {name: name for name in ("D", "Ei", "Si", "Ci", "Eq")} | {"Ai": "airyai", "Bi": "airybi"}
_ELEMENTARY = re.compile(r"(a|arc)?(sin|cos|tan|sec|csc|cot)h?|exp|ln|log|sqrt|cbrt|abs|erf")
INFINITIES = ("oo", "inf", "Inf", "Infinity", "infinity")
_HINTS = {
    **dict.fromkeys(("i", "I", "j"), "; unknowns are real, so write a complex problem as its two parts"),
    **dict.fromkeys(INFINITIES, "; domains and places are finite, so use a large number"),
    **dict.fromkeys(("int", "integrate", "Integral", "Integrate"), "; integral equations are not supported"),
}


def built_in(word: str) -> str | None:
    """The standard name of the function or operator that `word` spells."""
    word = key(word)
    return _CASED.get(word) or (_BUILT_IN.get(word.lower()) if len(word) > 2 or word.lower() == "ln" else None)


def is_elementary(word: str) -> bool:
    """Whether it is a function that people write without brackets."""
    return bool(_ELEMENTARY.fullmatch(word.lower()))


def legal_name(typed: object) -> str:
    name = respell(str(typed), frozenset({"Delta"})).text.strip()
    if not re.fullmatch(r"[^\W\d_]\w{0,63}", name) or not name.isidentifier():
        raise ProblemError(f"'{excerpt(str(typed))}' is not a name: use a letter, then letters, digits or '_'")
    return name


def divisions(word: str, names: Collection[str], functions: bool = True) -> list[list[str]]:
    """Up to two ways to write `word` as a row of the keys `names`, and of built-in names with `functions`."""

    def fits(piece: str, position: int) -> bool:
        if key(piece) in names:
            return True
        digits = piece.isdecimal() and is_elementary(word[:position][-3:]) and word[position + len(piece) :].isalpha()
        return functions and (key(piece) in ("e", "pi") or is_elementary(piece) or digits)

    rows: list[list[list[str]]] = [[[]]]
    for stop in range(1, min(len(word), 64) + 1):
        ways = [[*row, word[at:stop]] for at in range(stop) if rows[at] and fits(word[at:stop], at) for row in rows[at]]
        rows.append(ways[:2])
    return rows[-1] if len(word) <= 64 else []


class Scope:
    """A problem's declared names, by key. They hide the built-in ones."""

    def __init__(
        self,
        parameters: Mapping[str, sp.Expr],
        variables: Iterable[sp.Symbol] = (),
        unknowns: Iterable[Unknown] = (),
    ) -> None:
        self.variables = {key(variable.name): variable for variable in variables}
        self.unknowns = {key(unknown.name): unknown for unknown in unknowns}
        self.values = {key(name): value for name, value in parameters.items()} | self.variables
        self.declared = frozenset(self.values) | frozenset(self.unknowns)

    def knows(self, word: str) -> bool:
        return key(word) in self.declared or key(word) in CONSTANTS or built_in(word) is not None

    def subscript(self, letters: str) -> list[sp.Symbol]:
        """The variables that `xx` or `x_t` lists, or none."""
        ways = divisions(letters.replace("_", ""), self.variables, functions=False)
        return [self.variables[key(name)] for name in ways[0]] if ways else []

    def divide(self, word: str, offset: int) -> list[str]:
        """`word` as known names and subscripts: `uu_x` is `u`, `u`, `_x`."""
        if self.knows(word):
            return [word]
        ways = [way for way in divisions(word, self.declared) if way[-1] != "e" or not is_elementary(way[-2])]  # sine
        if len(ways) > 1:
            raise ambiguous(word, " ".join(ways[0]), " ".join(ways[1]), offset)
        pieces = ways[0] if ways else self._with_subscript(word)
        if not pieces:
            raise NotationError(self.complaint(word), offset)
        if "e" in pieces[:-1] and "e" not in self.declared:  # a pasted e^x loses its superscript
            rest = "".join(pieces[pieces.index("e") + 1 :])
            raise ambiguous(word, f"e^({rest})", f"e*{rest}", offset)
        unknown, letters = self.unknowns.get(key(pieces[0])), pieces[1:]
        args = unknown.args if unknown else ()
        if len(args) * len(letters) > 1 and all(self.variables.get(key(letter)) in args for letter in letters):
            raise ambiguous(word, f"{pieces[0]}_{''.join(letters)}", "*".join(pieces), offset)
        return pieces

    def _with_subscript(self, word: str) -> list[str]:
        for mark in re.finditer("_", word[:64]):
            head = word[: mark.start()]
            heads = [[head]] if key(head) in self.declared else divisions(head, self.declared)
            if len(heads) != 1 or key(heads[0][-1]) not in self.unknowns:
                continue
            for stop in range(min(len(word), 64), mark.end(), -1):
                rest = word[stop:]
                if self.subscript(word[mark.end() : stop]):
                    # Only another derivative may follow, as in u_xu_y: u_xk is more likely a slip than u_x*k.
                    tail = self._with_subscript(rest) if rest else []
                    return [*heads[0], word[mark.start() : stop], *tail] if tail or not rest else []
        return []

    def complaint(self, word: str, is_call: bool = False) -> str:
        head, _, letters = word.partition("_")
        if letters and (unknown := self.unknowns.get(key(head))):
            return f"'{word}' is no derivative: {head} depends on {', '.join(map(str, unknown.args)) or 'nothing'}"
        if word[0] == "d" and key(word[1:]) in self.declared:
            return f"'{word}' is not declared; write a derivative as dy/dx or y'"
        names = [*sorted(self.declared), *FUNCTIONS, *DERIVED, "laplacian", "diff", "pi"]
        names = [name for name in names if name != word]
        hint = _HINTS.get(word) or suggestion(word, names)
        if is_call:
            return f"'{excerpt(word)}' is not a known function{hint or '; if it is an unknown, list it in unknowns'}"
        return f"'{excerpt(word)}' is not declared" + (
            hint or "; give it a value in parameters, or list it in unknowns"
        )
