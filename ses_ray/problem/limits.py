"""Limits on input, well above real use, that keep a refusal quick."""

from ses_ray.problem.errors import NotationError

LENGTH = 100_000
NESTING = 40
DIGITS = 1_000
EXPONENT = 10_000
ORDER = 16
NODES = 20_000
VARIABLES = 100
UNKNOWNS = 100
RELATIONS = 1_000
SWEEP = 1_000_000


def check(size: float, limit: int, what: str) -> None:
    if size > limit:
        raise NotationError(f"{what} is over the limit of {limit:,}")
