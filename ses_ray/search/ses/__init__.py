"""`--method ses`: the recipe of "A Data-Free Symbolic Regression Approach for Solving Equations"."""

from ses_ray.search.ses.restarts import chunk, train_restarts

__all__ = ["chunk", "train_restarts"]
