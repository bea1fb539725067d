import numpy as np
import pytest
import sympy as sp

from ses_ray.core.collocation import Collocation
from ses_ray.core.network import Network, Unit
from ses_ray.operators import OPERATORS
from ses_ray.problem import parse_spec

SMOOTH = ("id", "id", "square", "exp", "sin", "tanh", "atan")


@pytest.fixture
def pose():
    """A problem, and its residual at a few points."""

    def make(unknowns, domain, equations, conditions=(), count=24):
        fields = {"unknowns": unknowns, "domain": domain, "equations": equations, "conditions": list(conditions)}
        problem = parse_spec({"name": "p"} | {name: value for name, value in fields.items() if value}).problem
        return problem, Collocation(problem).residual(count, np.random.default_rng(0))

    return make


@pytest.fixture
def random_networks():
    """Of mixed depth, with gates, shared units and fixed weights."""

    def make(count, inputs, outputs=1, seed=0):
        rng = np.random.default_rng(seed)

        def port(sources):
            chosen = rng.choice(sources, min(sources, rng.integers(1, 4)), replace=False).tolist()
            return {s: sp.Rational(1, 3) if rng.random() < 0.2 else float(rng.normal(0, 0.5)) for s in chosen}

        def network():
            sources = range(1 + inputs, 1 + inputs + rng.integers(6))
            units = [
                Unit(OPERATORS[rng.choice(SMOOTH)], port(n), port(n) if rng.random() < 0.4 else None) for n in sources
            ]
            last = {sources.stop - 1: 0.7}
            return Network(inputs, tuple(units), tuple(port(sources.stop) | last for _ in range(outputs)))

        return [network() for _ in range(count)]

    return make
