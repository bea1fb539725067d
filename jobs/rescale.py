"""The same problem in other units and from another origin."""

from __future__ import annotations

import math
import random

import sympy as sp

from ses_ray.datasets.notation import probe_text, to_text
from ses_ray.problem import parse_spec
from ses_ray.problem.model import Probe, Relation

_SCALES = ("1/1000", "1/40", "1/3", "5/2", "60", "1000")
_SHIFTS = (-2, -1, 1, 3)
_AMPLITUDES = ("1/1000000000000000000", "1/5000", "1/7", "3", "250", "1000000")


def rescale(spec: dict, seed: int) -> dict:
    """Each variable x becomes `scale*(x + shift)`, for a shift near its width. Each unknown is scaled too."""
    entry, rng = parse_spec(spec), random.Random(f"{seed} {spec['name']}")
    problem = entry.problem
    scale = {x: sp.Rational(rng.choice(_SCALES)) for x in problem.domain}
    shift = {
        x: rng.choice(_SHIFTS) * sp.Integer(10) ** math.floor(math.log10(high - low))
        for x, (low, high) in problem.domain.items()
    }
    amplitude = {unknown.name: sp.Rational(rng.choice(_AMPLITUDES)) for unknown in problem.unknowns}
    old = {x: x / scale[x] - shift[x] for x in problem.domain}

    def moved(x: sp.Symbol, place: sp.Expr) -> sp.Expr:
        return sp.expand_mul(scale[x] * (place.xreplace(old) + shift[x]))

    def old_value(probe: Probe) -> sp.Expr:
        name, args = probe.unknown.name, probe.unknown.args
        text = probe_text(name, args, probe.orders, tuple(map(moved, args, probe.at)))
        chain_rule = sp.Mul(*(scale[x] ** order for x, order in zip(args, probe.orders, strict=True)))
        return sp.Symbol(text, real=True) * chain_rule / amplitude[name]

    def restated(relation: Relation) -> str:
        values = old | {probe.symbol: old_value(probe) for probe in relation.probes}
        return f"{to_text(relation.left.xreplace(values))} = {to_text(relation.right.xreplace(values))}"

    domain = {x.name: [to_text(moved(x, end)) for end in ends] for x, ends in problem.domain.items()}
    for unknown in problem.unknowns:
        if unknown.bounds:
            domain[unknown.name] = [to_text(amplitude[unknown.name] * end) for end in unknown.bounds]
    reference = {name: to_text(amplitude[name] * u.xreplace(old)) for name, u in (entry.reference or {}).items()}
    fields = {key: spec.get(key) for key in ("name", "unknowns", "tags")} | {
        "domain": domain,
        "equations": [restated(relation) for relation in problem.equations],
        "conditions": [restated(relation) for relation in problem.conditions],
        "reference": reference,
    }
    return {key: value for key, value in fields.items() if value}
