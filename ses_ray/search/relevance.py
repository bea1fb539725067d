"""Which of many nearly parallel columns matter, by sparse Bayesian learning.

A greedy choice misses terms that largely cancel, such as those of `(a - b)**2`. This weighs all columns at once.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import LinAlgError, cholesky, solve_triangular

from ses_ray.search.sparse import row_norms, unit_rows

_UPDATES = 16
_SURVIVORS = 0.72
_LEAST_NOISE = 1e-14


def most_relevant(columns: np.ndarray, target: np.ndarray, costs: np.ndarray, count: int) -> np.ndarray:
    """The places of `count` of `columns[column, row]`, the most relevant first.

    Each coefficient has a Gaussian prior of its own variance, and MacKay's updates raise the evidence.
    """
    columns, factors = unit_rows(columns)
    alive, target = np.flatnonzero(factors), target / (np.linalg.norm(target) or 1)
    variances, noise, eye = 0.5 ** costs[alive], 1e-8, np.eye(len(target))
    variances /= variances.sum()
    for update in range(_UPDATES):
        scaled = columns[alive] * np.sqrt(variances)[:, None]
        try:
            root = cholesky(scaled.T @ scaled + (noise + _LEAST_NOISE * variances.sum()) * eye, lower=True)
        except (LinAlgError, ValueError):
            break
        whitener = solve_triangular(root, eye, lower=True)
        white, left = scaled @ whitener.T, whitener @ target
        signals = (white @ left) ** 2
        variances *= signals / (row_norms(white) ** 2 + 1e-300)
        noise *= np.sum((left @ whitener) ** 2) / np.sum(whitener**2)
        kept = np.argsort(-signals)[: len(alive) if update < 2 else max(count, int(_SURVIVORS * len(alive)))]
        alive, variances = alive[kept], variances[kept]
    return alive[:count]
