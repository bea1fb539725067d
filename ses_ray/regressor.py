"""Symbolic regression as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import sympy as sp
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ses_ray import local
from ses_ray.candidate import Candidate
from ses_ray.operators import Operator
from ses_ray.options import MAX_SEED, Options
from ses_ray.problem import Entry
from ses_ray.problem.regression import data_problem


class MorphingRegressor(RegressorMixin, BaseEstimator):
    """Finds a short formula for `y` in the columns of `X`.

    `method`, `budget` (seconds), `restarts`, `operators` and `device` are the options of `ses_ray.fit`. With
    `restarts` and no `budget` the effort is fixed, so that a `random_state` always gives the same formula.

    After `fit`, `candidates_` holds the formulas from the chosen one down, and `equations_` is their table. The
    methods take a formula's `index` in it. Symbols are named after a DataFrame's columns, or else x0, x1, ...
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        budget: float | None = None,
        restarts: int | None = None,
        operators: Sequence[str | Operator] | None = None,
        device: str | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method = method
        self.budget = budget
        self.restarts = restarts
        self.operators = operators
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> MorphingRegressor:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = int(check_random_state(seed).randint(MAX_SEED, dtype=np.int64))
        options = Options.from_keywords(
            method=self.method, budget=self.budget, restarts=self.restarts, operators=self.operators, seed=seed
        )
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(X.shape[1])])
        self.candidates_ = local.search(Entry("regression", data_problem(X, y, names)), options, self.device)
        return self

    @property
    def equations_(self) -> pd.DataFrame:
        return self.candidates_.to_pandas()[["solution", "residual", "complexity", "pareto"]]

    def predict(self, X: Any, index: int = 0) -> np.ndarray:
        """NaN for a row on which the formula is not real."""
        formula = self._formula(index).numpy()
        return np.asarray(formula(*validate_data(self, X, dtype=np.float64, reset=False).T))

    def sympy(self, index: int = 0) -> sp.Expr:
        return self._formula(index).sympy()

    def latex(self, index: int = 0) -> str:
        """The right side alone."""
        return str(self._formula(index).latex.partition(" = ")[2])

    def _formula(self, index: int) -> Candidate:
        check_is_fitted(self)
        return self.candidates_[index]
