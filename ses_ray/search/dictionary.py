"""Sparse sums of terms, chosen on the linearised residual."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
from torch import Tensor

from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.search.relevance import most_relevant
from ses_ray.search.sparse import SparseFit, harms, least_squares, sparse_fit, thinned, unit_rows
from ses_ray.search.state import Search
from ses_ray.search.term_jets import network_of_terms, term_jets
from ses_ray.search.terms import Term, distinct, variables_of

EXACT_FIT = 2e-14
_MOST_ENTRIES = 6_000_000
_MOST_TERMS = 2500
_FEW = 48
"""So few terms can all be taken, and thinned afterwards."""
_ROUNDS = 6
_ROUNDING = 3e-12
_HOPELESS = 1e-5
_CLIFF = 1e3
"""In a closed form every term counts for far more than the error. In a long fit, the last ones barely do."""


def _sharp(columns: np.ndarray, target: np.ndarray, fit: SparseFit) -> list[SparseFit]:
    """The fit if every term counts; else without those that only make up for rounding in a rate, if then they do."""
    for trial in (fit, thinned(columns, target, fit.chosen, max(_ROUNDING, fit.error))):
        if len(trial.chosen) < 5 or harms(columns, target, trial).min() > _CLIFF * trial.error:
            return [trial]
    return []


def weighed_fit(columns: np.ndarray, target: np.ndarray, tolerance: float, most: int, costs: np.ndarray) -> SparseFit:
    """As `sparse_fit`, from all columns at once. It is slower, and finds terms that only help together."""
    fit = least_squares(columns, target, most_relevant(columns, target, costs, most).tolist())
    return thinned(columns, target, fit.chosen, max(tolerance, 1.1 * fit.error))


class Dictionary:
    def __init__(self, search: Search, residual: Residual, choose: Callable[..., SparseFit] = sparse_fit) -> None:
        self._search, self._residual, self._choose = search, residual, choose
        self.terms: list[Term] = []
        self._jets = residual.inputs[:0]
        self._seen: set[Term] = set()
        self._shapes: set[bytes] = set()
        self._room = min(_MOST_TERMS, _MOST_ENTRIES // residual.inputs[0].numel())

    def extend(self, terms: Iterable[Term]) -> bool:
        """Adds those that are finite and not multiples of others; whether there were any."""
        new = [term for term in distinct(terms) if term not in self._seen][: self._room - len(self.terms)]
        if not new:
            return False
        self._seen.update(new)
        jets = term_jets(self._search, new, self._residual)
        values, factors = unit_rows(jets[:, 0].numpy())
        signs = np.sign(values @ np.sin(np.arange(1.0, values.shape[1] + 1)))
        kept = []
        for row, shape in enumerate(np.round(values * signs[:, None], 9) + 0.0):
            if factors[row] and shape.tobytes() not in self._shapes:
                self._shapes.add(shape.tobytes())
                kept.append(row)
        self.terms += [new[row] for row in kept]
        self._jets = torch.cat([self._jets, jets[kept]])
        return bool(kept)

    def fits(self, most: int, tolerance: float = EXACT_FIT, promising: float = 1e-9) -> Iterator[Network]:
        """Sums that may be exact. A nonlinear problem is linearised again about each fit."""
        residual, unknowns = self._residual, self._search.problem.unknowns
        options = [
            (index, row)
            for index, unknown in enumerate(unknowns)
            for row, term in enumerate(self.terms)
            if variables_of(term) <= set(unknown.args)
        ]
        owners, rows = np.array(options).T
        most = max(most, len(rows)) if len(rows) <= _FEW else most
        costs = np.array([len(self.terms[row]) + 8 * row / len(self.terms) for row in rows])
        outputs = self._jets.new_zeros(1, len(unknowns), *self._jets.shape[1:])
        # The first round reads only the linear relations, unless those say nothing.
        used = np.concatenate([[block.program is None] * len(block.weight) for block in residual.blocks])
        if not residual.offset[used].any():
            used[:] = True
        last_error = np.inf
        for _ in range(1 if residual.linear else _ROUNDS):
            columns, target = self._linearised(outputs, owners, rows)
            used &= np.isfinite(target)
            if not target[used].any() or self._search.deadline.passed:
                return
            fit = self._choose(columns[:, used], target[used], tolerance, min(most, used.sum() // 2), costs)
            if fit.error < promising:
                yield from (self._network(f, owners, rows) for f in _sharp(columns[:, used], target[used], fit))
            elif fit.error > _HOPELESS and (fit.error > last_error / 1.5 or not used.all()):
                return
            last_error = fit.error if used.all() and outputs.any() else np.inf
            previous, outputs, used = outputs, torch.zeros_like(outputs), np.ones_like(used)
            for column, weight in zip(fit.chosen, fit.coefficients, strict=True):
                outputs[0, owners[column]] += weight * self._jets[rows[column]]
            if (outputs - previous)[:, :, 0].norm() < 1e-6 * outputs[:, :, 0].norm():
                return

    def _linearised(self, outputs: Tensor, owners: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, slopes = self._residual.evaluate(outputs)
        columns, target, slopes = [], -values[0], slopes[0].nan_to_num(0, 0, 0)
        for unknown, current in enumerate(outputs[0]):
            own = rows[owners == unknown]
            jets = self._jets if len(own) == len(self._jets) else self._jets[own]
            columns.append(self._residual.columns(jets, unknown, slopes))
            target = target + self._residual.columns(current[None], unknown, slopes)[0]
        return torch.cat(columns).numpy(), target.numpy()

    def _network(self, fit: SparseFit, owners: np.ndarray, rows: np.ndarray) -> Network:
        sums: list[list[tuple[Term, float]]] = [[] for _ in self._search.problem.unknowns]
        for column, weight in zip(fit.chosen, fit.coefficients, strict=True):
            sums[owners[column]].append((self.terms[rows[column]], weight))
        return network_of_terms(self._search.problem.variables, sums)
