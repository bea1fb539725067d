"""Other spellings of a sum or a product, by the identities of exponentials, waves and logarithms."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator

import sympy as sp

from ses_ray.verify.tidy.fractions import Fraction, factored

_QUOTIENTS = ((sp.sin, sp.cos, sp.tan), (sp.sinh, sp.cosh, sp.tanh))
_RATIOS = {
    sp.tan: lambda z: sp.sin(z) / sp.cos(z),
    sp.cot: lambda z: sp.cos(z) / sp.sin(z),
    sp.sec: lambda z: 1 / sp.cos(z),
    sp.csc: lambda z: 1 / sp.sin(z),
}
_HYPERBOLIC = (sp.sinh, sp.cosh, sp.tanh, sp.sech)
_SQUARES = {
    sp.sin: lambda z: 1 - sp.cos(z) ** 2,
    sp.cos: lambda z: 1 - sp.sin(z) ** 2,
    sp.tan: lambda z: sp.cos(z) ** -2 - 1,
    sp.sinh: lambda z: sp.cosh(z) ** 2 - 1,
    sp.cosh: lambda z: sp.sinh(z) ** 2 + 1,
    sp.tanh: lambda z: 1 - sp.sech(z) ** 2,
}


def growth(term: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """`term` as `exp(exponent) * rest`."""
    factors = sp.Mul.make_args(term)
    growing = [factor for factor in factors if isinstance(factor, sp.exp) or factor is sp.E]
    if not growing:
        return sp.S.Zero, term
    return sp.Add(*(f.as_base_exp()[1] for f in growing)), sp.Mul(*(f for f in factors if f not in growing))


def hyperbolic(first: sp.Expr, second: sp.Expr) -> sp.Expr | None:
    """The sum of two exponentials of equal weight."""
    (a, weight), (b, other) = growth(first), growth(second)
    if a == b or weight not in (other, -other):
        return None
    return 2 * weight * sp.exp((a + b) / 2) * (sp.cosh if weight == other else sp.sinh)((a - b) / 2)


def _wave_sum(first: sp.Expr, second: sp.Expr) -> Iterator[sp.Expr]:
    """The sum of two waves of equal weight, as a product."""
    for one, other in itertools.product(_waves(first), _waves(second)):
        weight = first / one
        if weight in (second / other, -second / other):
            a, b = _angle(one), _angle(other)
            b += 0 if weight == second / other else sp.pi
            yield 2 * weight * sp.cos((a + b) / 2) * sp.cos((a - b) / 2)


def _angle(wave: sp.Expr) -> sp.Expr:
    """Of the wave as a cosine."""
    return wave.args[0] - sp.pi / 2 if isinstance(wave, sp.sin) else wave.args[0]


def _waves(term: sp.Expr) -> list[sp.Expr]:
    return [factor for factor in sp.Mul.make_args(term) if isinstance(factor, (sp.sin, sp.cos))]


def _wave_count(term: sp.Expr) -> int:
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(term))
    return sum(int(n) for base, n in powers if isinstance(base, (sp.sin, sp.cos)) and n.is_Integer and n > 0)


def linearised(term: sp.Expr) -> sp.Expr:
    """A product of sines and cosines as a sum of them."""
    waves, rest = [], []
    for factor in sp.Mul.make_args(term):
        waves += [factor.as_base_exp()[0]] * _wave_count(factor)
        rest += [] if _wave_count(factor) else [factor]
    if not 1 < len(waves) <= 4:
        return term
    first, *others = map(_angle, waves)
    angles = [first + sp.Add(*signed) for signed in itertools.product(*((angle, -angle) for angle in others))]
    return sp.Add(*(sp.Mul(*rest, sp.cos(angle)) / len(angles) for angle in angles))


def _logarithm(term: sp.Expr) -> sp.Expr | None:
    logs = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.log)]
    return logs[0] if len(logs) == 1 else None


def _logarithms(first: sp.Expr, second: sp.Expr) -> Iterator[sp.Expr]:
    one, other = _logarithm(first), _logarithm(second)
    assert one is not None and other is not None
    ratio = (second / other) / (first / one)
    if ratio.is_Rational and max(abs(ratio.p), ratio.q) <= 12:
        for power in (ratio.q, -ratio.q):
            yield first / one / power * sp.log(one.args[0] ** power * other.args[0] ** (ratio * power))


def pair_forms(total: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Two terms of a sum, and another spelling of them."""
    groups: defaultdict[object, list[sp.Expr]] = defaultdict(list)
    for term in total.args:
        if _logarithm(term):
            groups[None].append(term)
        elif term.has(sp.exp, sp.sin, sp.cos):
            groups[abs(term.as_coeff_Mul()[0])].append(term)
    for key, terms in groups.items():
        for first, second in itertools.islice(itertools.combinations(terms, 2), 30):
            if key is None:
                forms = [*_logarithms(first, second)]
            elif (merged := hyperbolic(first, second)) is not None:
                forms = [merged]
            else:
                waves = _waves(first), _waves(second)
                arguments = [{_without_phase(wave.args[0]) for wave in each} for each in waves]
                symbols = [{frozenset(z.free_symbols) for z in each} for each in arguments]
                forms = [*_wave_sum(first, second)] if symbols[0] == symbols[1] else []
                if len(arguments[0]) > 1 and arguments[0] == arguments[1]:
                    forms += _angle_sum(first, second)
            yield from ((first + second, form) for form in forms)


def _angle_sum(first: sp.Expr, second: sp.Expr) -> list[sp.Expr]:
    """`sin(a)*cos(b) + cos(a)*sin(b)` and its kin, with what the two terms share left alone."""
    shared = sp.Mul(*(factor for factor in _waves(first) if factor in _waves(second)))
    total = linearised(first / shared) + linearised(second / shared)
    merged = _wave_sum(*total.args) if total.is_Add and len(total.args) == 2 else ()
    return [shared * form for form in (total, *merged)]


def _without_phase(angle: sp.Expr) -> sp.Expr:
    return sp.Add(*(term for term in sp.Add.make_args(angle) if not term.is_number))


def absorbed_forms(total: sp.Expr) -> Iterator[sp.Expr]:
    """A constant taken into a logarithm, a linear term out of `log(1 + tanh(z))`, or `atanh` as a logarithm."""
    for term in total.args:
        if (log := _logarithm(term)) is not None:
            side, tanh = (log.args[0] - 1).as_coeff_Mul()
            if isinstance(tanh, sp.tanh) and side in (1, -1):
                yield total.xreplace({log: side * tanh.args[0] - sp.log(sp.cosh(tanh.args[0]))})
    for call in sp.ordered(total.atoms(sp.atanh)) if total.has(sp.log) else ():
        logs = total.xreplace({call: sp.log(factored((1 + call.args[0]) / (1 - call.args[0]))) / 2})
        yield from (logs - old + new for old, new in pair_forms(logs) if logs.is_Add)
    constant, rest = total.as_coeff_Add()
    weight, log = rest.as_coeff_Mul()
    if constant and isinstance(log, sp.log) and log.args[0].has(sp.exp):
        yield weight * sp.log(sp.Add(*(sp.exp(constant / weight) * term for term in sp.Add.make_args(log.args[0]))))


def square_forms(total: sp.Expr) -> Iterator[sp.Expr]:
    """The sum with `sin(z)**2` written by `cos(z)`, and so on."""
    squares = {f for term in total.args for f in sp.Mul.make_args(term) if f.is_Pow and f.exp in (2, 3, 4)}
    bases = {square.base for square in squares if square.base.func in _SQUARES}
    for base in sorted(bases, key=sp.default_sort_key)[:4]:
        other = _SQUARES[base.func](base.args[0])
        swaps = {s: other ** (s.exp // 2) * base ** (s.exp % 2) for s in squares if s.base == base}
        if (fraction := Fraction.of(total.xreplace(swaps))) is not None:
            yield fraction.expanded()
    if any(isinstance(square.base, (sp.sin, sp.cos)) for square in squares):
        yield sp.Add(*map(linearised, total.args))


def radical_forms(total: sp.Expr) -> Iterator[sp.Expr]:
    """Over one denominator, where radicals differ only by a factor: `sqrt(2*t + 2)` and `sqrt(18*t + 18)`."""
    radicals = (power for power in total.atoms(sp.Pow) if power.base.is_Add and not power.exp.is_Integer)
    parts = {power: power.base.primitive() for power in radicals}
    if len({rest for _, rest in parts.values()}) < len({power.base for power in parts}):
        yield factored(total.xreplace({p: size**p.exp * rest**p.exp for p, (size, rest) in parts.items()}))


def exponential_forms(part: sp.Expr) -> Iterator[sp.Expr]:
    """Hyperbolic functions as exponentials, and a ratio of exponentials in terms of `tanh`."""
    calls = [call for call in part.atoms(*_HYPERBOLIC) if not call.is_number]
    if (
        calls
        and len(calls) + part.has(sp.exp) > 1
        and (fraction := Fraction.of(part.xreplace({call: call.rewrite(sp.exp) for call in calls})))
    ):
        yield fraction.expanded()
        yield fraction.factored()
    for power in sorted(part.atoms(sp.Pow), key=sp.default_sort_key):
        if power.exp.is_Integer and power.exp < 0 and power.base.is_Add and len(power.base.args) == 2:
            (a, weight), (b, other) = map(growth, power.base.args)
            if weight == other and not (a - b).is_number and 0 in (a, b):
                yield from _in_tanh(part, a + b)
                return


def _in_tanh(part: sp.Expr, angle: sp.Expr) -> Iterator[sp.Expr]:
    tanh = sp.tanh(angle / 2)
    swaps = {}
    for call in part.atoms(sp.exp):
        for multiple in (1, -1, 2, -2, 3, -3):
            if call.exp == multiple * angle:
                swaps[call] = ((1 + tanh) / (1 - tanh)) ** multiple
    if (fraction := Fraction.of(part.xreplace(swaps))) is not None:
        yield fraction.expanded()


def product_forms(product: sp.Expr) -> Iterator[sp.Expr]:
    """Quotients that are a tangent, sums of exponentials that are hyperbolic, and doubled angles."""
    powers = dict(factor.as_base_exp() for factor in sp.Mul.make_args(product) if not isinstance(factor, sp.exp))
    for base, exponent in powers.items():
        if base.is_Pow and base.exp.is_odd and not base.is_number:
            yield product.xreplace({base**exponent: base.base ** (base.exp * exponent)})
    if any(base.is_Add and base.has(*_RATIOS) for base in powers):
        yield factored(
            product.xreplace({c: _RATIOS[c.func](c.args[0]) for c in product.atoms(*_RATIOS) if not c.is_number})
        )
    if sorted(n for b, n in powers.items() if b.is_Add and n.is_Integer) == [-1, 1] and (ratio := Fraction.of(product)):
        yield ratio.expanded()
    sums = {b: form for b in powers if b.is_Add and len(b.args) == 2 and (form := hyperbolic(*b.args)) is not None}
    if sums:
        yield product.xreplace(sums)
        yield from exponential_forms(product)
    for base, exponent in powers.items():
        for odd, even, quotient in _QUOTIENTS:
            if base.func is odd and exponent.is_Integer and (partner := even(base.args[0])) in powers:
                pair = base * partner if powers[partner] == exponent else base / partner
                single = odd(2 * base.args[0]) / 2 if powers[partner] == exponent else quotient(base.args[0])
                yield product * (single / pair) ** exponent
        if base.func is sp.cosh and exponent.is_negative and not base.is_number:
            yield product / base**exponent * sp.sech(base.args[0]) ** -exponent


def call_forms(call: sp.Expr) -> Iterator[sp.Expr]:
    """A function of its own inverse, as in `cos(2*atan(z))` or `exp(2*log(z))`."""
    argument = call.args[-1]
    if isinstance(call, (sp.sin, sp.cos, sp.tan)) and argument.has(sp.atan, sp.asin, sp.acos):
        multiple, inner = argument.as_coeff_Mul()
        if multiple.is_Integer and abs(multiple) <= 4 and inner.is_Function:
            yield sp.expand_trig(call, deep=False)
    if isinstance(call, (sp.exp, sp.sinh, sp.cosh, sp.tanh)) and argument.has(sp.log):
        yield call.rewrite(sp.exp).replace(sp.exp, _as_powers)
    if isinstance(call, sp.log) and (exponent := growth(argument))[0] != 0:
        yield exponent[0] + sp.log(exponent[1])
    if isinstance(call, sp.log) and not argument.is_Atom and not argument.is_number and not argument.atoms(sp.Function):
        yield 2 * sp.atanh(factored((argument - 1) / (argument + 1)))
        if argument.is_Add and len(argument.args) == 2:
            for side, root in (argument.args, argument.args[::-1]):
                if root.is_Pow and root.exp is sp.S.Half and sp.expand(root.base - side**2) == 1:
                    yield sp.asinh(side)


def _as_powers(exponent: sp.Expr) -> sp.Expr:
    powers = []
    for term in sp.Add.make_args(exponent):
        log = _logarithm(term)
        powers.append(sp.exp(term) if log is None else log.args[0] ** (term / log))
    return sp.Mul(*powers)
