"""A problem's relations at chosen points, weighted so that neither units nor rearranging matter."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import sympy as sp
import torch
from torch import Tensor

from ses_ray.core.residual import Block, Reading, Residual
from ses_ray.core.tensors import TENSORS
from ses_ray.operators import Program
from ses_ray.operators.arrays import to_float
from ses_ray.problem.model import Problem, Relation

_NUDGE = 1e-60
"""A condition at 0 is read this far inside, so that `sqrt(x)` and `x*log(x)` have finite jets there."""


def isolate_known(expression: sp.Expr, probes: set[sp.Symbol], known: dict[sp.Expr, sp.Symbol]) -> sp.Expr:
    """`expression` with each largest part that holds no probe replaced by a symbol, which `known` collects."""
    if not expression.has_xfree(probes):
        return expression if expression.is_number else known.setdefault(expression, sp.Dummy(real=True))
    arguments = list(expression.args)
    if expression.is_Add or expression.is_Mul:
        plain, arguments = sp.sift(arguments, lambda argument: not argument.has_xfree(probes), binary=True)
        arguments.append(expression.func(*plain))
    return expression.func(*(isolate_known(a, probes, known) for a in arguments)) if arguments else expression


class Form:
    """One relation, compiled once for any points."""

    def __init__(self, relation: Relation, problem: Problem) -> None:
        self.relation, variables = relation, problem.variables
        symbols = [probe.symbol for probe in relation.probes]
        moves = [dict(zip(probe.unknown.args, probe.at, strict=True)) for probe in relation.probes]
        usual = max(moves, key=len)
        places = [tuple((usual | move).get(v, v) for v in variables) for move in moves]
        self.sites = list(dict.fromkeys(places))
        self.readings = []
        for probe, place in zip(relation.probes, places, strict=True):
            orders = dict(zip(probe.unknown.args, probe.orders, strict=True))
            index = tuple(orders.get(variable, 0) for variable in variables)
            self.readings.append(Reading(problem.unknowns.index(probe.unknown), index, self.sites.index(place)))
        known: dict[sp.Expr, sp.Symbol] = {}
        core = isolate_known(relation.residual, set(symbols), known)
        slopes = [core.diff(symbol) for symbol in symbols]
        self.known = list(known)
        self.linear = not any(slope.has_xfree(set(symbols)) for slope in slopes)
        used = set().union(*(part.free_symbols for part in [*known, *(at for p in relation.probes for at in p.at)]))
        self.free = [axis for axis, variable in enumerate(variables) if variable in used]
        self._given = Program(variables, [*(at for site in self.sites for at in site), *known], TENSORS)
        self._core = Program([*symbols, *known.values()], [core, *slopes], TENSORS)

    def block(self, points: Tensor) -> Block:
        """Its rows at `points[row, variable]`, each of weight 1."""
        rows, variables = points.shape
        given = _stack(self._given(*points.unbind(1)), points)
        split = len(self.sites) * variables
        sites, known = given[:split].view(len(self.sites), variables, rows).mT, given[split:].unbind()
        zero, one = points.new_zeros(rows), points.new_ones(rows)
        if not self.linear:
            return Block(sites, self.readings, one, zero, zero.repeat(len(self.readings), 1), self._core, known)
        values = _stack(self._core(*[zero] * len(self.readings), *known), points)
        return Block(sites, self.readings, one, values[0], values[1:])


def _stack(values: Sequence[Tensor | float], points: Tensor) -> Tensor:
    stacked = points.new_empty(len(values), len(points))
    for row, value in zip(stacked.unbind(), values, strict=True):
        row.copy_(value) if isinstance(value, Tensor) else row.fill_(value)
    return stacked


def _linearised(block: Block, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A block's residual and slopes, for readings of about these sizes that cancel nothing by chance."""
    guess = sizes * (0.7 - 0.2 * np.sin(np.arange(len(sizes)))[:, None]) * np.ones(len(block.weight))
    if block.program is None:
        return block.offset.numpy() + (block.slopes.numpy() * guess).sum(0), block.slopes.numpy()
    values = _stack(block.program(*torch.from_numpy(guess), *block.known), block.sites[0]).numpy()
    return values[0], values[1:]


def _typical(values: np.ndarray) -> float:
    """A magnitude that a singular point does not sway, and that is 0 only where all are."""
    sizes = np.sort(np.abs(values[np.isfinite(values)]))
    return float(sizes[len(sizes) * 9 // 10] or sizes[-1]) if len(sizes) else 0.0


class Collocation:
    """Makes residuals of one problem, on the host."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.forms = [Form(relation, problem) for relation in problem.relations if relation.probes]
        self.box = np.array([[to_float(end) for end in ends] for ends in problem.domain.values()]).reshape(-1, 2)
        self.widths = self.box[:, 1] - self.box[:, 0]

    def is_equation(self, form: Form) -> bool:
        return form.relation in self.problem.equations

    def scatter(self, count: int, rng: np.random.Generator, box: np.ndarray | None = None) -> np.ndarray:
        """A Latin hypercube, denser toward the edges like Chebyshev points."""
        box = self.box if box is None else box
        strata = rng.permuted(np.tile(np.arange(count), (len(box), 1)), axis=1).T
        shares = (1 - np.cos(np.pi * (strata + rng.uniform(0.1, 0.9, strata.shape)) / count)) / 2
        return box[:, 0] + shares * (box[:, 1] - box[:, 0])

    def residual(self, count: int, rng: np.random.Generator, box: np.ndarray | None = None) -> Residual:
        """About `count` rows of equations and as many of conditions; with `box`, of those that lie within it."""
        equations = sum(map(self.is_equation, self.forms))
        spread = sum(bool(form.free) for form in self.forms if not self.is_equation(form))
        blocks = []
        for form in self.forms:
            share = count // equations**0.5 if self.is_equation(form) else min(count // 2, count // max(spread, 1))
            block = self.block(form, self.scatter(max(int(share), 4) if form.free else 1, rng, box))
            if box is None or self.inside(block, box):
                blocks.append(block)
        return Residual(blocks)

    def inside(self, block: Block, box: np.ndarray) -> bool:
        sites, slack = block.sites.numpy(), 1e-12 * self.widths
        return bool(((sites >= box[:, 0] - slack) & (sites <= box[:, 1] + slack)).all())

    def block(self, form: Form, points: np.ndarray) -> Block:
        """A relation's rows, weighted so that their squares sum to about 1 for a candidate that is all wrong."""
        block = form.block(torch.from_numpy(points))
        sites = block.sites.numpy()
        sites += (sites == 0) * np.where(self.box[:, 1] > 0, _NUDGE, -_NUDGE) * self.widths
        sizes = self._reading_sizes(form, self.amplitudes)
        if block.program:
            value, slopes = _linearised(block, sizes)
            terms = sum(_typical(slope) * size for slope, size in zip(slopes, sizes[:, 0], strict=True))
            scale = np.full(len(points), terms + _typical(value) or 1.0)
        else:
            terms = np.abs(block.slopes.numpy() * sizes).sum(0)
            scale = terms + (_typical(block.offset.numpy()) + 1e-3 * _typical(terms) or 1.0)
        block.weight.copy_(torch.from_numpy(1 / (scale * math.sqrt(len(points)))))
        return block

    def _reading_sizes(self, form: Form, amplitudes: np.ndarray) -> np.ndarray:
        return np.array([[amplitudes[r.unknown] / np.prod(self.widths**r.orders)] for r in form.readings])

    @cached_property
    def amplitudes(self) -> np.ndarray:
        """How large each unknown is likely to be, from the conditions, the forcing and the bounds."""
        unknowns = self.problem.unknowns
        found = np.array([_typical(np.array([to_float(end) for end in u.bounds or ()])) for u in unknowns])
        for table in self.problem.data:
            found[unknowns.index(table.unknown)] = _typical(table.values)
        points = torch.from_numpy(self.scatter(16, np.random.default_rng(0)))
        blocks = [form.block(points) for form in self.forms]
        # Each round sizes the unknowns that the ones already sized drive.
        while not found.all():
            known = found.copy()
            for form, block in zip(self.forms, blocks, strict=True):
                self._size_from(form, block, known, found)
            if (found == known).all():
                break
        functions = np.array([bool(unknown.args) for unknown in unknowns])
        return np.where(found > 0, found, np.where(functions, (found * functions).max() or 1.0, 1.0))

    def _size_from(self, form: Form, block: Block, known: np.ndarray, found: np.ndarray) -> None:
        owners = np.array([reading.unknown for reading in form.readings])
        value, slopes = _linearised(block, self._reading_sizes(form, known))
        terms = np.abs(slopes * self._reading_sizes(form, np.ones(len(known))))
        for unknown in set(owners[known[owners] == 0].tolist()):
            with np.errstate(all="ignore"):
                size = _typical(value / terms[owners == unknown].sum(0))
            # Derivatives in an equation are often far larger than the domain's width suggests.
            found[unknown] = max(found[unknown], size / (10 if self.is_equation(form) else 1))
