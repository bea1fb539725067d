"""Unknowns and their arguments, where the relations and the domain make them plain."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ses_ray.problem.errors import ProblemError, ambiguous
from ses_ray.problem.scope import CONSTANTS, INFINITIES, Scope, built_in, divisions, is_elementary
from ses_ray.problem.spelling import GREEK, is_letter, key
from ses_ray.problem.uses import LAPLACIAN, PRIME, Use, uses

Signatures = dict[str, tuple[str, ...]]
"""The arguments of each unknown. A constant has none."""

_USUAL = ("x", "y", "z", "r", "s", "theta", "phi", "xi", "eta", "tau", "time", "t")
"""Names that are usually variables, in the order of a function's arguments."""
_LIKE_A_DERIVATIVE = re.compile(r"\w_?(d{1,2}ot|dd|prime)|d\d?\w_?d[a-z]\d?|D\d?[a-z]|u(t|tt|xx+|yy)")
_DIFFERENTIATED_E = re.compile(r"(?<![\w.])(E(['′″]|_\{?[a-z]+)|[d∂] ?E ?/)")
"""A field, an energy or the exposed in an epidemic, and not Euler's number."""


@dataclass(frozen=True)
class Inferred:
    signatures: Signatures
    undeclared: tuple[str, ...] = ()
    """Constants beside functions, which may be unknowns or just parameters that were left without a value."""


def infer(texts: Sequence[str], listed: Signatures, parameters: Collection[str], ranged: Collection[str]) -> Inferred:
    """Completes `listed`, whose names without arguments may be functions too. If it is empty, finds every unknown."""
    variables = [name for args in listed.values() for name in args]
    spelt = {key(name): name for name in (*listed, *variables, *parameters, *ranged)}
    if any(key(match[0]) not in spelt for text in texts for match in _DIFFERENTIATED_E.finditer(text)):
        spelt["E"] = "E"
    found = _divided([use for text in texts for use in uses(text, frozenset(spelt))], spelt)
    valued, domain = {key(name) for name in parameters}, [key(name) for name in ranged]
    given = {key(name): tuple(map(key, args)) for name, args in listed.items()}
    found = [use for use in found if use.word not in valued and use.word not in INFINITIES]
    functions = _functions(found, given, valued, domain)
    if functions:
        signatures = _Arguments(found, functions, given, valued, domain).signatures()
    else:
        signatures = dict(given) or _algebraic(found, domain, sum(max(1, len(re.findall("=+", t))) for t in texts))
    taken = {*signatures, *(name for args in signatures.values() for name in args)}
    constants = [name for name in (given or dict.fromkeys(use.word for use in found)) if name not in taken]
    if functions:
        signatures = {name: signatures.get(name, ()) for name in given or (*signatures, *constants)}
    return Inferred(
        {spelt.get(name, name): tuple(spelt.get(arg, arg) for arg in args) for name, args in signatures.items()},
        tuple(name for name in constants if functions and not given and name not in domain),
    )


def _divided(found: Sequence[Use], spelt: dict[str, str]) -> list[Use]:
    """Uses of single names, by key: `2xy'` has x and y, and `u_xt` is u by x and t. Adds their spellings to `spelt`."""
    declared = frozenset(spelt)
    variables = {*declared, *_USUAL, *(key(name) for use in found for name in (*use.by, *(use.places or ())) if name)}
    heads = [_without_subscript(use, declared, variables) for use in found]
    letters = {*declared, *(key(use.word) for use in heads if is_letter(use.word))}
    letters |= {key(char) for use in heads for char in use.word if char in GREEK.values()}
    letters |= {key(name) for use in heads for name in use.by} - {PRIME, LAPLACIAN}
    likely = letters | set("xytuv" if any(use.by for use in heads) else "xyz")
    divided = []
    for use in heads:
        pieces = _pieces(use, declared, letters, likely)
        for piece in pieces:
            if key(piece) in declared or not (key(piece) in CONSTANTS or is_elementary(piece) or piece.isdecimal()):
                spelt.setdefault(key(piece), key(piece) if piece in GREEK.values() else piece)
                places = use.places and tuple(map(key, use.places))
                last = piece is pieces[-1]
                divided.append(Use(key(piece), tuple(map(key, use.by)), places) if last else Use(key(piece)))
    return divided


def _without_subscript(use: Use, declared: Collection[str], variables: Collection[str]) -> Use:
    def listed(letters: str) -> list[str]:
        return next(iter(divisions(letters.replace("_", ""), variables, functions=False)), [])

    by = tuple(name for mark in use.by for name in listed(mark) or [mark])
    match = re.fullmatch(r"(.+?)_(\D.*)", use.word)
    if match and key(use.word) not in declared and (subscript := listed(match[2])):
        return Use(match[1], (*by, *subscript), use.places)
    return Use(use.word, by, use.places)


def _pieces(use: Use, declared: frozenset[str], letters: set[str], likely: set[str]) -> list[str]:
    word = use.word
    if key(word) in letters:
        return [word]
    if _LIKE_A_DERIVATIVE.fullmatch(word) and not use.by and not divisions(word, declared):
        raise ambiguous(f"'{word}'", "a derivative as y', dy/dx or u_x", f"'{word}' among the unknowns or parameters")
    ways = divisions(word, letters) or divisions(word, likely)
    if not ways and use.by and divisions(word[:-1], declared, functions=False):  # EIw''
        ways = divisions(word, {*declared, key(word[-1])})
    if not ways and (match := re.fullmatch(r"(.*?)(a?(?:sin|cos|tan)h?|exp|ln|log|sqrt)\d*([xyzt])", word)):
        ways = divisions(word, likely | {match[3]})
    if ways and not (use.places and built_in(ways[0][0]) and ways[0][-1] == "e"):  # sine(x)
        return ways[0]
    if use.places and not use.by and any(use.places) and len(use.places) == 1 and "_" not in word:
        return [word]
    if len(word) == 2 and word.isalpha() and not use.by and ({*letters, "x"} & set(word) or word[0] == "d"):
        raise ambiguous(f"'{word}'", "*".join(word), f"'{word}' among the unknowns or parameters")
    return [word]


def _functions(found: Sequence[Use], given: Signatures, valued: set[str], domain: Sequence[str]) -> list[str]:
    """What is differentiated, or is applied to variables, or is taken at a place beside other functions."""
    variables = {name for use in found for name in use.by} | {name for args in given.values() for name in args}
    bare = {use.word for use in found if use.places is None}
    applied = [use for use in found if use.places and use.word not in variables]
    variables |= {name for use in applied if use.by for name in use.places or ()} & set(_USUAL)
    differentiated = {use.word for use in found if use.by} - variables
    functions = {name for name, args in given.items() if args} | (differentiated - set(domain) or differentiated)
    for use in applied:
        names = set(use.places or ()) - valued - {""}
        on_variables = names and names <= {*variables, *domain, *_USUAL} - functions - {use.word}
        if use.word not in functions and use.word not in domain and (not given or use.word in given):
            if not is_letter(use.word) and not given and use.word not in bare:
                raise ProblemError(Scope({}).complaint(use.word, is_call=True))
            if on_variables or (differentiated and not given and not any(use.places or ()) and _only_at(use, found)):
                functions.add(use.word)
    return [name for name in given or dict.fromkeys(use.word for use in found) if name in functions]


def _only_at(use: Use, found: Sequence[Use]) -> bool:
    """Whether a name that is applied somewhere is also used bare, as z is in `y' = z; z(0) = 1`."""
    return use.word not in _USUAL[:1] + _USUAL[-1:] and any(o.word == use.word and o.places is None for o in found)


def _algebraic(found: Sequence[Use], domain: Sequence[str], equations: int) -> Signatures:
    """Every name is a constant, unless those with a range are just the ones too many, as x is in `y^2 = x`."""
    names = list(dict.fromkeys(use.word for use in found))
    free = [name for name in names if name not in domain]
    if len(free) == equations < len(names):
        return dict.fromkeys(free, tuple(name for name in domain if name in names))
    return dict.fromkeys(names, ())


class _Arguments:
    """Finds the arguments of functions from where they are applied and what they are differentiated by."""

    def __init__(
        self, found: Sequence[Use], functions: Sequence[str], given: Signatures, valued: set[str], domain: Sequence[str]
    ) -> None:
        self.found, self.functions, self.given = found, functions, given
        self.excluded = {*functions, *given, *valued, PRIME, LAPLACIAN, ""}
        self.domain = self._free(domain)
        self.words = self._free(use.word for use in found)
        self.marks = {name for use in found for name in use.by}
        self.by = self._free(name for use in found for name in use.by)

    def _free(self, names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name not in self.excluded]

    def signatures(self) -> Signatures:
        known = {name: self.given.get(name) or self._from_places(name) for name in self.functions}
        shared = max(known.values(), key=len) or self._ordered(self._pool())
        return {name: args or shared for name, args in known.items()}

    def _from_places(self, function: str) -> tuple[str, ...]:
        calls = [use.places for use in self.found if use.word == function and use.places]
        if not calls:
            return ()
        arity = max(map(len, calls))
        slots = [self._free(call[index] for call in calls if len(call) == arity) for index in range(arity)]
        plausible = {*self.by, *self.domain, *_USUAL}
        slots = [
            [name for name in names if name in plausible]
            or names * (arity > 1 or len(calls) < 2 or all(map(all, calls)))
            for names in slots
        ]
        named = [names[0] for names in slots if names]
        missing = arity - len(named)
        spare = [name for name in self._pool() if name not in named] if missing else []
        spare = [name for name in self.by if name in spare] if len(spare) > missing else spare
        if len(spare) != missing or len(set(named)) < len(named) or any(len(names) > 1 for names in slots):
            raise ProblemError(f"cannot tell the arguments of {function}; declare it, as in {function}(x, t)")
        rest = iter(self._ordered(spare))
        return tuple(names[0] if names else next(rest) for names in slots)

    def _ordered(self, names: Sequence[str]) -> tuple[str, ...]:
        usual = sorted(names, key=lambda name: (_USUAL.index(name) if name in _USUAL else 0, name))
        return tuple(name for name in self.domain if name in names) if {*names} <= {*self.domain} else tuple(usual)

    def _pool(self) -> list[str]:
        """The variables that the functions may have."""
        if "n" in self.by and "n" not in self.domain and len(self.by) > 1:
            raise ProblemError("write a normal derivative for each face, as in u_x(0, t) = 0")
        if PRIME in self.marks:
            return self.by if len(self.by) == 1 else [self._primed_variable()]
        placed = [name for use in self.found if use.word in self.functions for name in use.places or ()]
        spatial = [name for name in self.words if name in "xyzt"] if len(self.by) != 1 else []
        pool = self._free([*self.by, *placed, *self.domain, *spatial])
        if LAPLACIAN in self.marks and not set(pool) - {"t"}:
            raise ProblemError("cannot tell what the Laplacian is over; declare the unknown, as in u(x, y)")
        return pool

    def _primed_variable(self) -> str:
        function = self.functions[0]
        explicit = self._free(name for use in self.found if use.word in self.functions for name in use.places or ())
        for names in (
            [name for name in explicit if name in _USUAL],
            [name for name in self.domain if name in _USUAL or name not in self.words],
            [name for name in self.words if name in ("x", "t")],
        ):
            if len(names) > 1:
                raise ambiguous("a prime", f"the unknown as {function}({names[0]})", f"as {function}({names[1]})")
            if names:
                return names[0]
        ranged = [name for name in self.domain if name != "lambda"]  # which is an eigenvalue
        if doubtful := ranged or [name for name in self.words if name in _USUAL[2:] and name != "r"]:
            raise ambiguous(f"'{doubtful[0]}'", f"the unknown as {function}({doubtful[0]})", f"as {function}(x)")
        return next(iter(self._free(["x", "t", "s", "tau"])), "time")


def free_constants(text: str, declared: frozenset[str]) -> list[str]:
    """The names that an ansatz leaves open: `a` and `b` in `a*tanh(bx)`."""
    names = []
    for use in uses(text, declared):
        word = use.word
        if key(word) in declared or divisions(word, declared):
            continue
        ways = [] if is_letter(word) else divisions(word[1:], declared)
        if not (ways or is_letter(word)) and use.places is not None:
            raise ProblemError(Scope({}).complaint(word, is_call=True))
        names.append(word[0] if ways else word)
    return names
