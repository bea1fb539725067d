"""Rates at which the equations' linear part lets a shape grow, decay or oscillate along one variable."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import sympy as sp
import torch
from scipy import linalg

from ses_ray.core.residual import Residual
from ses_ray.search.state import Search
from ses_ray.search.term_jets import term_jets
from ses_ray.search.terms import Term, distinct, family, products, variables_of

_MOST_SHAPES = 24
_LARGEST_EXPONENT = 300


def clusters(roots: np.ndarray, gap: float) -> list[tuple[complex, int]]:
    """Each root with its multiplicity; of a conjugate pair, the upper one. Rounding splits a repeated root."""
    found, left = [], roots
    while len(left):
        near = np.abs(left - left[0]) <= gap * (1 + abs(left[0]))
        mean, left = complex(left[near].mean()), left[~near]
        small = 1e-9 * (1 + abs(mean))
        if mean.imag > -small:
            found.append((complex(mean.real * (abs(mean.real) > small), mean.imag * (mean.imag > small)), near.sum()))
    return found


def mode_terms(rate: complex, repeats: int, along: sp.Expr, span: Sequence[float]) -> list[Term]:
    """The real solutions that go with one rate, as `along` runs over `span`."""
    growth: Term = ()
    if rate.real:
        peak = span[int(rate.real > 0)]
        if abs(rate.real * peak) < _LARGEST_EXPONENT:
            growth = (sp.exp(rate.real * along),)
        else:  # kept apart, the constant would overflow
            shifted = sp.Mul(rate.real, along - sp.Rational(f"{peak:.12g}"), evaluate=False)
            growth = (sp.exp(shifted, evaluate=False),)
    waves = [(sp.cos(rate.imag * along),), (sp.sin(rate.imag * along),)] if rate.imag else [()]
    return list(products([growth], waves, [(), *((along**power,) for power in range(1, repeats))]))


def _pencil(residual: Residual, shapes: torch.Tensor, axis: int, amplitudes: np.ndarray, width: float) -> np.ndarray:
    """`[power of the rate, row, shape of an unknown]`: the residual of `amplitude * shape * exp(rate * v / width)`."""
    space = residual.space
    _, slopes = residual.evaluate(shapes.new_zeros(1, len(amplitudes), *shapes.shape[1:]))
    pencil = []
    for power in range(1 + max(index[axis] for index in space.indices)):
        jets = torch.zeros_like(shapes)
        for component, index in enumerate(space.indices):
            if index[axis] == power:
                flat = space.position[(*index[:axis], 0, *index[axis + 1 :])]
                jets[:, component] = shapes[:, flat] / (space.factorial((power,)) * width**power)
        columns = [size * residual.columns(jets, index, slopes[0]) for index, size in enumerate(amplitudes.tolist())]
        pencil.append(torch.cat(columns).numpy().T)
    return np.array(pencil)


def _rates(pencil: np.ndarray) -> list[tuple[complex, int]]:
    sizes = np.abs(pencil).max((1, 2))
    if not np.isfinite(sizes).all() or not sizes[1:].any():
        return []
    order, lowest = np.flatnonzero(sizes)[[-1, 0]]
    unit = (sizes[lowest] / sizes[order]) ** (1 / max(order - lowest, 1))
    pencil = pencil[: order + 1] * unit ** np.arange(order + 1)[:, None, None]
    # Shapes may repeat each other, and rows outnumber them: keep what is independent of both.
    _, singular, right = np.linalg.svd(np.concatenate(pencil), full_matrices=False)
    pencil = pencil @ right[singular > 1e-11 * singular[0]].T / singular[singular > 1e-11 * singular[0]]
    size = pencil.shape[2]
    square = np.linalg.svd(np.concatenate(pencil, axis=1), full_matrices=False)[0][:, :size].T @ pencil
    if square.shape[1] < size:
        return []
    shift, lead = np.eye(size * order, k=size), np.eye(size * order)
    shift[-size:], lead[-size:, -size:] = -np.concatenate(square[:-1], axis=1), square[-1]
    roots = linalg.eigvals(shift, lead)

    def solves(rate: complex) -> bool:
        powers = rate ** np.arange(order + 1)
        return np.linalg.svd(np.tensordot(powers, pencil, 1), compute_uv=False)[-1] < 1e-9 * np.abs(powers).sum()

    roots = roots[np.abs(roots) < 1e9]
    found = {*clusters(roots, 1e-7), *(pair for pair in clusters(roots, 1e-3) if pair[1] > 2)}
    ordered = sorted(found, key=lambda pair: (abs(pair[0]), pair[0].real, pair[1]))
    return [(rate * unit, min(repeats, order + 2)) for rate, repeats in ordered if solves(rate)]


def rates_of(search: Search, axis: int, families: Sequence[Sequence[Term]]) -> list[list[tuple[complex, int]]]:
    """For each family of shapes, the rates along `axis` at which their sums solve the equations, with repeats."""
    collocation, width = search.collocation, search.collocation.widths[axis]
    points = collocation.scatter(24 if len(collocation.box) > 1 else 1, search.rng)
    residual = Residual([collocation.block(form, points) for form in search.clues.equations])
    jets = term_jets(search, [term for kin in families for term in kin], residual).split(list(map(len, families)))
    pencils = (_pencil(residual, shapes, axis, collocation.amplitudes, width) for shapes in jets)
    return [[(rate / width, repeats) for rate, repeats in _rates(pencil)] for pencil in pencils]


def modes(search: Search) -> list[Term]:
    """For each shape in the conditions, its products with the exponentials that solve the equations."""
    clues, variables = search.clues, search.problem.variables
    found: list[Term] = []
    # Time has the fewest conditions, and among many variables it is the one worth trying.
    sites = [site for form in clues.conditions for site in form.sites]
    axes = sorted(clues.axes, key=lambda axis: sum(bool(site[axis].is_number) for site in sites))
    for axis in axes[: 4 if len(variables) < 5 else 1]:
        along = variables[axis]
        across = distinct(tuple(f for f in term if along not in variables_of((f,))) for term in clues.terms)
        across = [term for term in across if len(variables_of(term)) + 1 >= min(len(clues.axes), 2)]
        related = {frozenset(kin): kin for kin in map(family, [(), *across[:_MOST_SHAPES]])}
        families = [kin for kin in related.values() if len(kin) <= 16]
        if 2 < len(clues.axes) < 5 and clues.order == 1:  # a flow turns the coordinates into each other
            families.append([(), *((variables[other],) for other in clues.axes if other != axis)])
        span = search.collocation.box[axis] - float((along - clues.bases[axis]).xreplace({along: 0}))
        for kin, rates in zip(families, rates_of(search, axis, families), strict=True):
            for rate, repeats in rates:
                found += products(kin, mode_terms(rate, repeats, clues.bases[axis], span))
    return found
