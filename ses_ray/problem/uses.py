"""How each name is used in a formula, before it is known what the names are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lark import Tree

from ses_ray.problem.scope import CONSTANTS, built_in, is_elementary
from ses_ray.problem.spelling import key
from ses_ray.problem.syntax import Node, arguments, kind, lone_item, parsed

PRIME, LAPLACIAN = "'", "∇"
_MARKS = ("PRIMES", "BY", "SUBSCRIPT")


@dataclass(frozen=True)
class Use:
    word: str
    by: tuple[str, ...] = ()
    """What it is differentiated by: variables, PRIME or LAPLACIAN."""
    places: tuple[str, ...] | None = None
    """The bracket after it: each argument's name, or "" where it is not just a name."""


def uses(text: str, declared: frozenset[str]) -> list[Use]:
    """Of all but the built-in names."""
    with parsed(text, declared) as (tree, _):
        return list(_walk(tree, (), declared))


def _walk(tree: Tree, by: tuple[str, ...], declared: frozenset[str]) -> Iterator[Use]:
    if tree.data != "run":
        for child in tree.children:
            if isinstance(child, Tree):
                yield from _walk(child, by, declared)
        return
    items, operator = tree.children, by
    for index, item in enumerate(items):
        marks, group = _following(items[index + 1 : index + 20])
        if kind(item) == "OPERATOR":
            operator += _variables(item)
        elif isinstance(item, Tree):
            yield from _walk(item, operator + marks, declared)
            operator = by
        elif kind(item) == "NAME":
            word, is_declared = str(item), key(item) in declared
            form = built_in(word) if not is_declared or (group and len(arguments(group)) > 1 and word == "D") else None
            if form == "laplacian":
                operator += (LAPLACIAN, *_names(arguments(group)[1:] if group else []))
            elif form in ("diff", "Derivative", "D") and group:
                operator += tuple(_names(arguments(group)[1:])) or (PRIME,)
                if not _names(arguments(group)[:1]):  # Derivative[1][y]
                    yield from (Use(name, operator) for name in _names(items[index + 2 : index + 3]))
            elif is_declared or not (
                key(word) in CONSTANTS or (form and (group or is_elementary(word))) or word.startswith("log_")
            ):
                places = tuple(_name(argument) for argument in arguments(group)) if group else None
                yield Use(word, operator + marks, places)
                operator = by


def _following(items: list[Node]) -> tuple[tuple[str, ...], Tree | None]:
    """The derivatives that follow an item, and the first bracket that is not theirs."""
    by: tuple[str, ...] = ()
    group = None
    for index, item in enumerate(items):
        if kind(item) in _MARKS:
            by += _variables(item)
        elif index and items[index - 1] == ".diff":
            by += tuple(_names([item]))
        elif isinstance(item, Tree) and group is None and not (index and items[index - 1] == ".subs"):
            group = item
        elif kind(item) != "METHOD":
            break
    return by, group


def _variables(mark: Node) -> tuple[str, ...]:
    return (PRIME,) if kind(mark) == "PRIMES" else tuple(str(mark).strip("_⟨⟩⟪⟫").split())


def _name(tree: Tree) -> str:
    item = lone_item(tree)
    return str(item) if kind(item) == "NAME" and key(str(item)) not in CONSTANTS else ""


def _names(nodes: list[Node] | list[Tree]) -> list[str]:
    trees = (node for node in nodes if isinstance(node, Tree))
    return [str(name) for tree in trees for name in tree.scan_values(lambda token: kind(token) == "NAME")]
