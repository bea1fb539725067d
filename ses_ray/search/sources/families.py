"""A family with symbolic parameters: solve one member, follow its weights to others, and find each weight's law."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ses_ray.core.builder import Builder
from ses_ray.core.levenberg import Effort
from ses_ray.core.network import IDENTITY, Network
from ses_ray.search.auto import run_sources
from ses_ray.search.recognition.laws import law
from ses_ray.search.sources import faces, roots, special, terms, values
from ses_ray.search.state import Search, Source
from ses_ray.search.subproblems import sliced

_MEMBER: dict[str, Source] = {
    "roots": roots.propose,
    "terms": terms.propose,
    "special": special.propose,
    "values": values.propose,
    "faces": faces.propose,
}
_FOLLOW = Effort(steps=24, progress=0.3, patience=1, damping=1e-9, converged=1e-31)
_MEMBERS = 24
_MOST_FORMS = 3


def parameter_axes(search: Search) -> list[int]:
    sites = [site for form in search.collocation.forms for site in form.sites]
    return [
        axis
        for axis, variable in enumerate(search.problem.variables)
        if all(site[axis] == variable for site in sites)
        and not any(reading.orders[axis] for form in search.collocation.forms for reading in form.readings)
    ]


def _tied(search: Search, formulas: Sequence[sp.Expr]) -> Network:
    """One weight for each rate, wherever it stands. Apart, two copies can drift while the residual barely shows it."""
    builder = Builder(search.problem.variables)
    rates: dict[float, sp.Symbol] = {}
    inner = (number for formula in formulas for call in formula.atoms(sp.Function) for number in call.atoms(sp.Float))
    ties = {}
    for number in sp.ordered(set(inner)):
        size = next((known for known in rates if math.isclose(known, abs(number), rel_tol=1e-7)), float(abs(number)))
        if size not in rates:
            rates[size] = sp.Dummy(real=True)
            builder.name(rates[size], builder.add(IDENTITY, {0: size}))
        ties[number] = sp.sign(number) * rates[size]
    tied = (f.xreplace({call: call.xreplace(ties) for call in f.atoms(sp.Function)}) for f in formulas)
    return builder.network([builder.port(formula) for formula in tied])


def _follow(search: Search, network: Network, axes: list[int], centre: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Parameter values ever farther from `centre`, and the weights that solve the problem at each."""
    collocation, rng = search.collocation, search.rng
    points, weights = [centre], [np.array(network.trainable())]
    targets = collocation.scatter(_MEMBERS + 4 * len(axes), rng)[:, axes]
    for target, share in zip(targets, np.geomspace(0.02, 1.2, len(targets)).clip(max=0.8), strict=True):
        point, box = centre + share * (target - centre), collocation.box.copy()
        box[axes] = point[:, None]
        # Most weights are close to power laws, so predict them as such.
        logs = np.log(np.abs([*points, point]))
        nearest = np.linalg.norm((np.array(points) - point) / collocation.widths[axes], axis=1).argmin()
        ratios = np.nan_to_num(np.log(np.abs(weights / weights[nearest])), posinf=0, neginf=0)
        slopes = np.linalg.lstsq(logs[:-1] - logs[nearest], ratios, rcond=1e-6)[0]
        guesses = (weights[nearest] * np.exp((logs[-1] - logs[nearest]) @ slopes), weights[nearest])
        residual = collocation.residual(24, rng, box)
        for guess in guesses:
            (fit,) = search.fit([network.with_trainable(guess.tolist())], residual, _FOLLOW)
            if fit.loss < 1e-25:
                points.append(point)
                weights.append(np.array(fit.network.trainable()))
                break
        if len(points) == 1 and share > 0.03:
            break
    return np.array(points), np.array(weights)


def _general(search: Search, network: Network, axes: list[int], centre: np.ndarray) -> Network | None:
    points, weights = _follow(search, network, axes, centre)
    if len(points) < _MEMBERS // 2:
        return None
    variables = search.problem.variables
    parameters = [variables[axis] for axis in axes]
    extras = [part for part in search.clues.parts if part.free_symbols <= set(parameters)][:4]
    laws: dict[int, sp.Expr] = {}
    for _ in range(3):
        for number in sorted(set(range(weights.shape[1])) - set(laws)):
            if (found := law(weights[:, number], parameters, points, extras)) is not None:
                laws[number] = found
                extras += [part for part in found.atoms(sp.Pow, sp.Add) if _irrational(part) and part not in extras][:2]
        formulas = _with_laws(network, laws).expressions(variables)
        if len(laws) == weights.shape[1]:
            return search.network(formulas)
        extras += [call for call in _at_conditions(search, formulas, parameters) if call not in extras][:4]
    return None


def _irrational(part: sp.Expr) -> bool:
    return part.is_Add or not part.exp.is_Integer


def _with_laws(network: Network, laws: dict[int, sp.Expr]) -> Network:
    numbers = itertools.count()
    return network.map_weights(lambda w: laws.get(next(numbers), sp.Dummy()) if isinstance(w, float) else w)


def _at_conditions(search: Search, formulas: Sequence[sp.Expr], parameters: Sequence[sp.Symbol]) -> list[sp.Expr]:
    """The solution's functions where the conditions stand: their coefficients are ratios of these."""
    calls = list(sp.ordered(set().union(*(formula.atoms(sp.Function) for formula in formulas))))
    sites = [
        dict(zip(search.problem.variables, s, strict=True)) for form in search.clues.conditions for s in form.sites
    ]
    found = (call.xreplace(site) for site in sites for call in calls)
    return list(dict.fromkeys(call for call in found if call.free_symbols and call.free_symbols <= set(parameters)))


def propose(search: Search) -> Iterator[Sequence[Network]]:
    axes = parameter_axes(search)
    if not axes:
        return
    box = search.collocation.box[axes]
    centre = box[:, 0] + search.rng.uniform(0.3, 0.6, len(axes)) * (box[:, 1] - box[:, 0])
    fixed = {search.problem.variables[axis]: sp.Float(value) for axis, value in zip(axes, centre, strict=True)}
    member = search.about(sliced(search.problem, fixed))
    for candidate in itertools.islice(run_sources(member, _MEMBER), _MOST_FORMS):
        network = _tied(search, list(member.solution(candidate.network).values()))
        if (general := _general(search, network, axes, centre)) is not None:
            yield [general]
