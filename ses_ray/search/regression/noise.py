"""Telling noise from structure, and averaging it out so that a few hundred rows say as much as thousands."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import rankdata

from ses_ray.search.regression.rows import Rows

_ROWS_PER_WAVE = 40
_RIDGES = np.geomspace(1e-7, 1e-1, 13)
_NEIGHBOURS = 5


def looks_like_noise(rows: Rows, misses: np.ndarray, structure: float = 0.0) -> bool:
    """Whether a formula's misses are unrelated to those of nearby rows, but for a share `structure` of them."""
    if len(rows) < 2 * _NEIGHBOURS:
        return True
    places = rankdata(np.column_stack([rows.points, rows.values + misses * rows.scale]), axis=0)
    ranks = rankdata(misses) - (len(rows) + 1) / 2
    for space in (places[:, -12:], places[:, -1:]):
        near = KDTree(space).query(space, _NEIGHBOURS + 1, eps=1)[1]
        others = near != np.arange(len(rows))[:, None]
        for signal in (ranks, misses - misses.mean()):
            products = signal * (signal[near] * others).sum(1)
            # Most pairs are counted from both ends.
            spread = np.sqrt(2 * np.sum(products**2))
            if not products.sum() - structure * _NEIGHBOURS * (signal @ signal) < 2.5 * spread:
                return False
    return True


def smoothed(rows: Rows, predicted: np.ndarray, rng: np.random.Generator) -> Rows:
    """A rough formula's values, plus a ridge fit of its misses by random waves, alone and times those values."""
    places = 2 * rankdata(np.column_stack([rows.points, predicted]), axis=0) / len(rows) - 1
    count, width = len(rows) // _ROWS_PER_WAVE, places.shape[1]
    rates = rng.normal(size=(width, count)) * (rng.random((width, count)) < 2.5 / width) * rng.uniform(0.3, 2.5, count)
    waves = np.cos(places @ rates + rng.uniform(0, 2 * np.pi, count))
    features = np.hstack([waves, waves * (predicted / np.sqrt(np.mean(predicted**2) + 1e-300))[:, None]])
    strengths, axes = np.linalg.eigh(features.T @ features)
    misses = rows.values - predicted
    along = misses @ features @ axes
    # Generalised cross-validation chooses the ridge.
    gains = 1 / (strengths + _RIDGES[:, None] * strengths[-1])
    left = misses @ misses - (along**2 * gains * (2 - strengths * gains)).sum(1)
    best = np.argmin(left / (len(rows) - (strengths * gains).sum(1)) ** 2)
    return Rows(rows.points, predicted + features @ (axes @ (gains[best] * along)), rows.scale)
