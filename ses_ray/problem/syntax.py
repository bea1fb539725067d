"""Text to a tree, through the grammar in notation.lark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from mpmath.libmp import NoConvergence

from ses_ray.problem import limits
from ses_ray.problem.errors import NotationError, ProblemError, excerpt
from ses_ray.problem.spelling import respell

Node = Token | Tree
_HINTS = {
    **dict.fromkeys("<>≤≥≠", "inequalities are not supported; bound an unknown with a range in the domain"),
    ",": "decimals take a point, and relations are separated by ';'",
    "|": "write abs(...)",
    "∇": "of the vector operators only ∇² is known; write the components",
    "∂": "write a derivative as ∂u/∂x or u_x",
    "°": "angles are in radians",
}


@cache
def _parser() -> Lark:
    return Lark.open("notation.lark", rel_to=__file__, parser="lalr", lexer="basic", start="relation")


def _check_brackets(text: str) -> None:
    opened: list[re.Match[str]] = []
    for bracket in re.finditer(r"[][(){}]", text):
        if bracket[0] in "([{":
            opened.append(bracket)
            limits.check(len(opened), limits.NESTING, "the nesting of brackets")
        elif not opened or opened.pop()[0] + bracket[0] not in ("()", "[]", "{}"):
            raise NotationError(f"'{bracket[0]}' closes no bracket of its kind", bracket.start())
    if opened:
        raise NotationError(f"'{opened[-1][0]}' is never closed", opened[-1].start())


@lru_cache(maxsize=1024)
def _parse(text: str) -> Tree:
    _check_brackets(text)
    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        found, offset = error.char, error.pos_in_stream
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise NotationError("the formula ends too soon", len(text)) from None
        found, offset = str(error.token), error.token.start_pos
    raise NotationError(f"unexpected {found!r}" + (f"; {_HINTS[found]}" if found in _HINTS else ""), offset)


@contextmanager
def parsed(typed: str, declared: frozenset[str]) -> Iterator[tuple[Tree, str]]:
    """The tree and the text that its offsets refer to. An error inside is given its place in `typed`."""
    source = None
    try:
        source = respell(typed, declared)
        yield _parse(source.text), source.text
    except (ArithmeticError, RecursionError, NoConvergence):
        raise ProblemError(f'in "{excerpt(typed)}": a part is over the limits of what can be evaluated') from None
    except NotationError as error:
        message = re.sub(r"⟨([\w ]+)⟩", lambda by: "_" + by[1].replace(" ", ""), str(error))
        message = re.sub(r"⟪([\w ]+)⟫", lambda by: "∂_" + by[1].replace(" ", ""), message)
        if source is None or error.offset is None:
            raise ProblemError(f'in "{excerpt(typed)}": {message}') from None
        offset = source.origin[error.offset]
        raise ProblemError(f'at column {offset + 1} of "{excerpt(typed, offset)}": {message}') from None


def kind(node: Node | None) -> str:
    return "" if node is None else node.type if isinstance(node, Token) else str(node.data)


def start(node: Node) -> int:
    return (node.start_pos or 0) if isinstance(node, Token) else start(node.children[0])


def end(node: Node) -> int:
    return start(node) + len(node) if isinstance(node, Token) else end(node.children[-1])


def arguments(group: Tree) -> list[Tree]:
    return group.children[1:-1]


def lone_run(tree: Tree) -> list[Node]:
    """The items of a relation, sum or product that is just one run, or else none."""
    while tree.data != "run" and len(tree.children) == 1:
        tree = tree.children[0]
    return tree.children if tree.data == "run" else []


def bracketed_product(run: Tree) -> Tree | None:
    """The product in a run such as `(2*x)`."""
    match run.children:
        case [Tree(children=[_, Tree(children=[Tree(children=[product])]), _])]:
            return product
    return None


def lone_item(tree: Tree) -> Node | None:
    items = lone_run(tree)
    return items[0] if len(items) == 1 else None
