"""Exact linear relations among columns of noisy values."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ses_ray.deadline import checkpoint
from ses_ray.search.sparse import SparseFit, thinned

NOISE = 30
"""How many of its likely errors a value may be off by."""
SLOPE_NOISE = 300
"""Differentiation magnifies errors by about this much."""
_CLIFF = 1e3


def first_relations(columns: np.ndarray, floors: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """For each `columns[case, column, point]`, the weights of the shortest leading columns that sum to zero.

    Smooth columns all become dependent in the end. A true relation is a sudden fall to the case's floor.
    """
    checkpoint()
    lengths = np.linalg.norm(columns, axis=2)
    cases = np.flatnonzero(np.isfinite(lengths).all(1) & (lengths > 0).all(1))
    if not len(cases):
        return
    triangles = np.asarray(np.linalg.qr((columns[cases] / lengths[cases, :, None]).transpose(0, 2, 1), mode="r"))
    gaps = np.abs(np.diagonal(triangles, axis1=1, axis2=2))
    before = np.minimum.accumulate(gaps, axis=1)[:, :-1]
    sudden = (
        (gaps[:, 1:] < before / _CLIFF) & (gaps[:, 1:] < 1e3 * floors[cases, None]) & (before > floors[cases, None])
    )
    for row, last in zip(*np.nonzero(sudden), strict=True):
        _, singular, right = np.linalg.svd(triangles[row, : last + 2, : last + 2])
        if singular[-1] < floors[cases[row]] and singular[-2] > _CLIFF * singular[-1]:
            yield int(cases[row]), right[-1] / lengths[cases[row], : last + 2]


def floors_of(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The relative error that noise alone leaves in a weighted fit."""
    return NOISE * np.sqrt(values.shape[-1]) / np.linalg.norm(values * weights, axis=-1)


def weighted_fit(columns: np.ndarray, values: np.ndarray, weights: np.ndarray, slack: float = 1) -> SparseFit:
    """`values` in as few of `columns` as the noise allows."""
    columns = np.nan_to_num(columns * weights, posinf=0, neginf=0)
    return thinned(columns, values * weights, range(len(columns)), slack * float(floors_of(values, weights)))
