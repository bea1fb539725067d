"""Unicode, LaTeX, Mathematica and Leibniz spellings, rewritten into the grammar's own."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial

from ses_ray.problem import limits
from ses_ray.problem.errors import NotationError

_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon"
GREEK = dict(zip(f"{_NAMES} phi chi psi omega".split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items()}
_SPELT_OUT = str.maketrans({letter: name for name, letter in GREEK.items()})

_CHARACTERS = {
    **dict.fromkeys("−–—‐‑", "-"),
    **dict.fromkeys("×·⋅∗∙•", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("′’‘´ʹ", "'"),
    **dict.fromkeys('″”"', "''"),
    **dict.fromkeys("\u200b\u2061\ufeff", ""),
    **{"‴": "'''", "⁗": "''''", "√": " sqrt ", "∛": " cbrt ", "∆": "Δ", "ˆ": "^", "\u2062": " ", "∞": " oo "},
}
_COMMANDS = {
    **GREEK,
    **{f"var{name}": GREEK[name] for name in ("epsilon", "theta", "phi", "rho")},
    **dict.fromkeys(("left", "right", "big", "Big", "bigg", "bigl", "bigr", "Bigl", "Bigr", "displaystyle"), ""),
    **dict.fromkeys(("vert", "lvert", "rvert"), "|"),
    **{"cdot": "*", "times": "*", "div": "/", "partial": "∂", "nabla": "∇", "prime": "'", "quad": " ", "qquad": " "},
    **{"dfrac": " frac", "tfrac": " frac", "infty": " oo"},
}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᶻᵗᵃᵇᶜᵏᵐʳ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ₓₜᵣᵧₙₐₑₒₖₘₚₛᵢ"


def _nested(opening: str, closing: str) -> str:
    inside = rf"[^{opening}{closing}]"
    pattern = rf"{opening}{inside}*+{closing}"
    for _ in range(4):
        pattern = rf"{opening}(?:{inside}|{pattern})*+{closing}"
    return pattern


_ROUND, _CURLY = _nested(r"\(", r"\)"), _nested(r"\{", r"\}")
_WORD = r"[^\W\d_]\w{0,63}+"
_ORDER = r"(?:\^|\*\*)(?:[0-9]{1,3}|\{[0-9]{1,3}\}|\([0-9]{1,3}\))"
_PART = rf"[d∂] ?{_WORD} ?(?:{_ORDER})?"
_PARTS = rf"{_PART}(?: ?(?>{_PART})(?! ?/ ?[d∂]))*"
_LEIBNIZ = re.compile(
    rf"[d∂](?P<order>{_ORDER}|[2-9])? ?(?P<name>{_WORD}'*)? ?(?P<group>{_ROUND})? ?/ ?"
    rf"(?P<by>(?(order)(?:{_PARTS}|\({_PARTS}\))|(?:{_PART}|\({_PART}\))))"
)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What the spellings of one name share: `θ_1`, `theta_1` and `theta1` are the same."""
    return re.sub(r"_(?=\d)", "", name.translate(_SPELT_OUT)).replace("lamda", "lambda")


def is_letter(name: str) -> bool:
    """Whether it is one Latin or Greek letter, perhaps numbered."""
    stem = key(name).rstrip("0123456789")
    return len(stem) == 1 or stem in GREEK


class Source:
    """A text under rewriting, which remembers where each of its characters was typed."""

    def __init__(self, typed: str) -> None:
        self.typed = self.text = typed
        self.origin: Sequence[int] = range(len(typed) + 1)

    def rewrite(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> None:
        parts: list[str] = []
        origin: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            new = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
            parts += [self.text[done : match.start()], new]
            origin += [*self.origin[done : match.start()], *[self.origin[match.start()]] * len(new)]
            done = match.end()
        if parts:
            self.text, self.origin = "".join(parts) + self.text[done:], [*origin, *self.origin[done:]]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("ᵧ", "y")).replace("−", "-")


def _character(match: re.Match[str]) -> str:
    char = match[0]
    if char in _CHARACTERS:
        return _CHARACTERS[char]
    if unicodedata.name(char, "").startswith("VULGAR FRACTION"):
        return f" frac{{{_plain(char).replace('⁄', '}{')}}}"
    parts = unicodedata.normalize("NFKD", char)
    return parts if parts[-1] == "\u0307" or parts in ("x\u0308", "y\u0308", "u\u0308") else _plain(char)


def _dots(name: str, count: int) -> str:
    return f" {name}⟨{' '.join('t' * count)}⟩"


_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (f"[{_SUPERSCRIPTS}]+", lambda m: f"^{{{_plain(m[0])}}}"),
    (f"[{_SUBSCRIPTS}]+", lambda m: f"_{{{_plain(m[0])}}}"),
    (r'[^\x00-\x7f]|"', _character),
    (r"\\\[(Capital)?([A-Z][a-z]+)\]", lambda m: GREEK.get(m[2] if m[1] else m[2].lower(), m[0])),
    (r"\\(?:left|right)\.|\\[,;:! ()\[\]]|\$|&(?==)|(?<==)&", " "),
    (r"\\(?:mathrm|mathit|text|operatorname) ?\{ ?(\w+) ?\}", r" \1"),
    (r"\\([{}])", r"\1"),
    (r"\\([A-Za-z]+)(?=(\\?))", lambda m: _COMMANDS.get(m[1], f" {m[1]}{' ' * len(m[2])}")),
    (r"\s{2,}|[^\S ]", " "),
    (r"\b(?:np|numpy|sp|sym|sympy|math)\.(?=[A-Za-z])", ""),
    (r"(?<=[^\d.])\.(?=[*/^]| ?$)", ""),
    (r"(?<=[0-9.])\*\^(?=[-+]?[0-9])", "e"),
    (r"\^\{ ?((?:' ?)+)\}|\^(')", lambda m: "'" * m[0].count("'")),
    (r"\| ?_? ?\{ ?(\w+) ?= ?((?:[^{}=]|\{[^{}]*\})+)\}", r".subs(\1, \2)"),
    (r"^([^=]+)=+([^=]+) (?:at|on|when) (\w+) ?=+([^=]+)$", r"(\1).subs(\3, \4) = (\2).subs(\3, \4)"),
    (r"\|([^|]+)\|", r" abs(\1)"),
    (r"(?<=_)\{([\w ,]+)\}(\w?)", lambda m: re.sub("[ ,]", "", m[1]) + (f" {m[2]}" if m[2] else "")),
    (r"\bfrac ?([0-9]) ?([0-9])", r"frac{\1}{\2}"),
    (r"\b(d{1,3})ot(?: ?\{ ?(\w+) ?\}| (\w))", lambda m: _dots(m[2] or m[3], len(m[1]))),
    (r"(\w)([\u0307\u0308])", lambda m: _dots(m[1], 1 + (m[2] == "\u0308"))),
    (r"∇ ?(?:\^ ?2|\^\{2\}|\*\*2|\* ?∇)", " laplacian "),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]
_FRACTION = re.compile(rf"\bfrac ?(?=\{{ ?[d∂])({_CURLY}) ?({_CURLY})")
_SUBSCRIPTED = re.compile(rf"∂({_ORDER})?_(\w+)({_ORDER})?")
_DELTA = re.compile(r"Δ(?=(\w*))")
_BRACKETED_OPERATOR = re.compile(r"\( ?(⟪[\w ]+⟫) ?\)")


def _count(order: str | None) -> int:
    count = int(re.sub(r"\D", "", order or "1"))
    limits.check(count, limits.ORDER, "the order of a derivative")
    return count


def _variables(by: str, order: int, declared: Container[str]) -> list[str] | None:
    """The variables of a denominator such as `dx^2 dy`, or None where it is an ordinary name."""
    variables = []
    for mark, word, power in re.findall(rf"([d∂]) ?({_WORD}) ?({_ORDER})?", by):
        if key(mark + word) in declared or mark + word in GREEK:
            return None
        names = [word]
        if key(word) not in declared and order > 1:  # dx2 and dxdy
            names = [word[:-1]] * order if word[1:] == str(order) and not power else word.split("d")
            names = [word] if is_letter(word) and "" in names else names
        variables += names[:-1] + names[-1:] * _count(power)
    return variables if all(key(name) in declared or is_letter(name) for name in variables) else None


def _leibniz(declared: Container[str], match: re.Match[str]) -> str:
    name, group, order = match["name"] or "", match["group"] or "", _count(match["order"])
    variables = _variables(match["by"], order, declared)
    before = re.split(r"[^\w]", match.string[max(0, match.start() - 64) : match.start()])[-1].lstrip("0123456789")
    word = before + match[0][0] + name
    if not variables or (word != "d" and (key(word) in declared or word in GREEK)):
        return match[0]
    if len(variables) != order:
        raise NotationError(f"the orders above and below the line differ in {match[0].strip()}")
    by = " ".join(variables)
    return f" {name}⟨{by}⟩{group}" if name else f" {group}⟨{by}⟩" if group else f" ⟪{by}⟫"


def _fraction(declared: Container[str], match: re.Match[str]) -> str:
    inline = _LEIBNIZ.fullmatch(f"{match[1][1:-1].strip()}/{match[2][1:-1].strip()}")
    derivative = _leibniz(declared, inline) if inline else ""
    return derivative if inline and derivative != inline[0] else match[0]


@lru_cache(maxsize=4096)
def respell(typed: str, declared: frozenset[str] = frozenset()) -> Source:
    """`declared` holds the keys of the problem's names, which tell `dy/dx` from `depth/dt`."""
    limits.check(len(typed), limits.LENGTH, "the length of a formula")
    source = Source(typed)
    for pattern, replacement in _COMPILED:
        source.rewrite(pattern, replacement)
    source.rewrite(_FRACTION, partial(_fraction, declared))
    source.rewrite(_LEIBNIZ, partial(_leibniz, declared))
    source.rewrite(_SUBSCRIPTED, lambda m: f" ⟪{' '.join([m[2]] * _count(m[1] or m[3]))}⟫")
    source.rewrite(_BRACKETED_OPERATOR, r" \1")
    source.rewrite(_DELTA, lambda m: "Δ" if declared & {"Delta", key(f"Δ{m[1]}")} else " laplacian ")
    return source
