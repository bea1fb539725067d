"""What a user may choose about a search."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from ses_ray.recipe import SesRecipe

if TYPE_CHECKING:
    from ses_ray.operators import Operator

METHODS = ("auto", "ses", "morphing")
DEFAULT_BUDGET = 30.0
MAX_RESTARTS = 1_000_000
MAX_SEED = 2**32 - 1
_POSITIVE_IN_RECIPE = ("layers", "copies", "points", "prune_period", "boundary_points")
KEYWORDS = ("method", "budget", "restarts", "seed", "operators", *(f"ses_{f.name}" for f in fields(SesRecipe)))


class OptionError(ValueError):
    """An option that cannot be used."""


@dataclass(frozen=True)
class Options:
    method: str = "auto"
    budget: float | None = None
    """Seconds for each problem, or for each restart under `restarts`."""
    restarts: int | None = None
    seed: int = 0
    operators: tuple[str | Operator, ...] | None = None
    """The only functions that a solution may use beside sums and products; None allows all."""
    ses: SesRecipe = field(default_factory=SesRecipe)

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        if self.budget is not None and not (isinstance(self.budget, Real) and 0 < self.budget < math.inf):
            raise OptionError(f"budget must be a positive number of seconds, not {self.budget!r}")
        if self.restarts is not None:
            require_integer("restarts", self.restarts, 1, MAX_RESTARTS)
        require_integer("seed", self.seed, 0, MAX_SEED)
        if self.operators is not None:
            _check_operators(self.operators)
        _check_recipe(self.ses)

    @classmethod
    def from_keywords(cls, **keywords: Any) -> Options:
        """From the names in `KEYWORDS`, as the command line spells them. `operators` may be text: `exp,sin`."""
        for keyword in keywords:
            require_choice("option", keyword, KEYWORDS)
        recipe = {name[4:]: keywords.pop(name) for name in list(keywords) if name.startswith("ses_")}
        operators = keywords.pop("operators", None)
        if isinstance(operators, str):
            operators = operators.replace(",", " ").split()
        if operators is not None:
            operators = tuple(operators) if isinstance(operators, Iterable) else (operators,)
        options = cls(**keywords, operators=operators, ses=SesRecipe(**recipe))
        if options.ses != SesRecipe() and options.method != "ses":
            raise OptionError(f"the settings ses_* are those of the method ses, but the method is {options.method}")
        return options

    def to_dict(self) -> dict[str, Any]:
        """As JSON holds them. An operator of the user's own is only described."""
        names = self.operators and [o if isinstance(o, str) else f"{o.name}: {o.form}" for o in self.operators]
        return {
            "method": self.method,
            "budget": self.budget and float(self.budget),
            "restarts": self.restarts and int(self.restarts),
            "seed": int(self.seed),
            "operators": None if names is None else list(names),
            "ses": asdict(self.ses),
        }

    @property
    def time_limit(self) -> float | None:
        """The budget in force. Restarts and the paper's recipe have a fixed effort, so none by default."""
        if self.budget is None and self.restarts is None and self.method != "ses":
            return DEFAULT_BUDGET
        return self.budget


def require_choice(what: str, value: object, choices: Iterable[str]) -> None:
    choices = list(choices)
    if value not in choices:
        nearest = difflib.get_close_matches(str(value).lower(), choices, n=1)
        hint = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(choices[:80])}."
        raise OptionError(f"unknown {what} {value!r}. {hint}")


def require_integer(what: str, value: Any, least: int, most: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise OptionError(f"{what} must be a whole number {bounds}, not {value!r}")


def _check_operators(operators: tuple[str | Operator, ...]) -> None:
    from ses_ray.operators import OPERATORS, Operator, Program, UnsupportedError, Z
    from ses_ray.operators.arrays import ARRAYS

    for operator in operators:
        if not isinstance(operator, Operator):
            require_choice("operator", operator, OPERATORS)
            continue
        if getattr(operator.form, "free_symbols", None) != {Z}:
            raise OptionError(f"operator {operator.name!r} must be a SymPy expression in ses_ray.Z alone")
        try:
            Program([Z], operator.taylor(1), ARRAYS)
        except UnsupportedError as error:
            raise OptionError(f"operator {operator.name!r}: {error}") from None


def _check_recipe(recipe: SesRecipe) -> None:
    if recipe.precision not in (32, 64):
        raise OptionError(f"ses_precision must be 32 or 64, not {recipe.precision!r}")
    for setting in fields(recipe):
        name, value = setting.name, getattr(recipe, setting.name)
        if type(setting.default) is int:
            require_integer(f"ses_{name}", value, 1 if name in _POSITIVE_IN_RECIPE else 0)
        elif type(setting.default) is float:
            limit = 1 if name.endswith("share") else math.inf
            if not (isinstance(value, Real) and 0 <= float(value) < limit):
                raise OptionError(f"ses_{name} must be a number of at least 0 and below {limit}, not {value!r}")
