"""The one error for input that cannot be used, and help with wording it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class ProblemError(ValueError):
    """Input that cannot be used. The message says where, and what to write instead."""


class NotationError(ProblemError):
    """A fault at one offset of a formula."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.offset = offset


def ambiguous(typed: str, first: str, second: str, offset: int | None = None) -> NotationError:
    return NotationError(f"{typed} is ambiguous: write {first} or {second}", offset)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """`; did you mean ...?`, or nothing where no choice is close."""
    folded = {choice.lower(): choice for choice in reversed(list(choices))}
    swapped = [choice for choice in folded if sorted(choice) == sorted(word.lower())]
    close = swapped or get_close_matches(word.lower(), folded, n=1)
    return f"; did you mean '{folded[close[0]]}'?" if close else ""


def excerpt(text: str, offset: int = 0, width: int = 80) -> str:
    """The part of a long text around `offset`, on one line and without control characters."""
    start = max(0, min(offset - width // 2, len(text) - width))
    part = "".join(char if char.isprintable() else " " for char in text[start : start + width])
    return "..." * (start > 0) + part + "..." * (start + width < len(text))


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts `place` before the message of any ProblemError."""
    try:
        yield
    except ProblemError as error:
        raise ProblemError(f"{place}: {error}") from None
