"""Jets of many terms at once, from those of their factors."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp
import torch
from torch import Tensor

from ses_ray.core.builder import Builder
from ses_ray.core.network import Network
from ses_ray.core.residual import Residual
from ses_ray.operators import UnsupportedError
from ses_ray.search.state import Search
from ses_ray.search.terms import Term


def network_of_terms(variables: Sequence[sp.Symbol], sums: Sequence[Sequence[tuple[Term, float]]]) -> Network:
    """One output for each sum of weighted terms."""
    builder = Builder(variables)
    return builder.network([{builder.product(term): float(weight) for term, weight in pairs} for pairs in sums])


def _factor_network(search: Search, factor: sp.Expr) -> Network:
    try:
        network = network_of_terms(search.problem.variables, [[((factor,), 1.0)]])
    except UnsupportedError:
        return search.network([sp.S.Zero])
    return network if search.vocabulary.allows(network) else search.network([sp.S.Zero])


def term_jets(search: Search, terms: Sequence[Term], residual: Residual) -> Tensor:
    """`[term, component, point]`. A term that the search may not use is 0."""
    factors = {factor: row for row, factor in enumerate(dict.fromkeys([sp.S.One, *(f for t in terms for f in t)]))}
    table = search.trainer.jets([_factor_network(search, factor) for factor in factors], residual)[:, 0]
    jets = table[[factors[term[0]] if term else 0 for term in terms]]
    for position in range(1, max(map(len, terms), default=0)):
        longer = [row for row, term in enumerate(terms) if len(term) > position]
        jets[torch.tensor(longer)] = residual.space.multiply(
            jets[longer], table[[factors[terms[row][position]] for row in longer]]
        )
    return jets
