"""The fields of a spec, and the loose shapes that they may be written in. No mathematics is read here."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ses_ray.problem import limits
from ses_ray.problem.errors import ProblemError, excerpt, suggestion

Spec = dict[str, Any]
FIELDS = (
    *("name", "unknowns", "domain", "parameters", "equations", "conditions", "ics"),
    *("sweep", "ansatz", "data", "reference", "tags", "source"),
)
INVALID = "invalid"
"""The key under which a suite's reader leaves its complaint about one problem, for `parse_spec` to raise."""

NAME = re.compile(r"[^\W\d_]\w*")
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)
_SEPARATORS = re.compile(r"\\\\|\\[,;]|&&|\band\b|[][(){};,\n]")
_CONTINUED = re.compile(r"(?<=[-+*/=^]) *\n|\n *(?=[-+*/=^][^=\n]*(\n|$))")
_ASSIGNMENT = re.compile(r"(.+?)\s*(?:==|:=|->|=|:|∈|\bin\b)\s*(.+)", re.DOTALL)


def tidy(pairs: Iterable[tuple[Any, Any]]) -> Spec:
    """A spec with its field names in lower case, and without the empty ones."""
    spec: Spec = {}
    for typed, value in pairs:
        field = typed if typed in FIELDS else str(typed).strip().lower()
        if field in spec:
            spec[INVALID] = f"the field '{field}' is given twice; put all its values in one list"
        elif value is not None and not (isinstance(value, str) and not value.strip()):
            spec[field] = value
    return spec


def _has_objects(value: Any) -> bool:
    if isinstance(value, Mapping | list | tuple | set):
        return any(map(_has_objects, value.items() if isinstance(value, Mapping) else value))
    return hasattr(value, "free_symbols")


def textual(spec: Spec) -> Spec:
    """The same spec with any SymPy objects as text."""
    if not _has_objects(spec):
        return spec
    from ses_ray.problem.objects import as_text

    return as_text(spec)


def check_fields(spec: Spec) -> None:
    if INVALID in spec:
        raise ProblemError(str(spec[INVALID]))
    for field in spec:
        if field not in FIELDS:
            hint = suggestion(field, FIELDS) or f"; the fields are {', '.join(FIELDS)}"
            raise ProblemError(f"unknown field '{excerpt(field)}'{hint}")


def decoded(value: Any) -> Any:
    """A cell that holds JSON, as its list, mapping or string. Decimals stay text, to be read exactly."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{", '"')):
        try:
            return _DECODER.decode(value)
        except (ValueError, RecursionError):
            pass
    return value


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def split(text: str, commas: bool = True) -> list[str]:
    """The parts between separators outside brackets, with a list's own brackets and quotes taken off."""
    text = text.strip()
    parts, depth, done, closed = [], 0, 0, []
    for mark in _SEPARATORS.finditer(text):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] in ")]}":
            depth -= 1
            closed += [mark.end()] * (depth == 0)
        elif depth == 0 and mark[0] not in ("\\,", "\\;") and (commas or mark[0] != ","):
            parts.append(text[done : mark.start()])
            done = mark.end()
    if text[:1] in ("[", "{") and closed[:1] == [len(text)] and not text.startswith(("[[", "{{")):
        return split(text[1:-1]) if len(re.findall(r"[\[{]", text[:200])) < limits.NESTING else [text]
    return [_unquoted(part) for part in (*parts, text[done:]) if part.strip()]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def items(value: Any) -> list[Any]:
    """A list field's items. A single one serves for a list, and YAML's `[u(x, t)]` is put together again."""
    value = decoded(value)
    if value is None:
        return []
    if not isinstance(value, list | tuple | set):
        return [value]
    joined: list[Any] = []
    depth = 0
    for item in value:
        if depth > 0 and isinstance(item, str):
            joined[-1] += f", {item}"
        elif item is not None:
            joined.append(item)
        depth = max(0, depth + _depth(item)) if isinstance(item, str) else 0
    return joined


def words(value: Any) -> list[str]:
    return [word for item in items(value) for word in split(text_of(item))]


def pairs(value: Any) -> list[tuple[Any, Any]]:
    """A mapping field's entries, from a mapping, from `k = 1; m = 2`, or from a list of either."""
    found: list[tuple[Any, Any]] = []
    for item in items(value):
        if isinstance(item, Mapping):
            found += item.items()
            continue
        for part in split(text_of(item)):
            if not (match := _ASSIGNMENT.fullmatch(part)):
                raise ProblemError(f"expected name = value, not '{excerpt(part)}'; decimals take a point")
            found.append((_unquoted(match[1]), _unquoted(match[2])))
    return found


def text_of(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple | bool) or value is None:
        found = "a mapping (put quotes around text that holds ': ')" if isinstance(value, Mapping) else None
        raise ProblemError(f"expected text or a number, not {found or excerpt(repr(value), width=40)}")
    if isinstance(value, int):
        limits.check(value.bit_length() * 0.3, limits.DIGITS, "the number of digits in a number")
    return str(value).strip()


def ends(value: Any) -> list[Any]:
    """The two ends of a range: `[0, 1]`, `(0, 1)`, `0..1` or `0 to 1`."""
    if isinstance(value, str):
        text = value.strip()
        inner = text[1:-1] if text[:1] in "([" and len(split(text[1:-1])) == 2 else text
        value = split(inner) if len(split(inner)) == 2 else re.split(r"\.\.\.?| to |…|:", text.strip("[]"))
    if not isinstance(value, list | tuple) or len(value := items(value)) != 2:
        raise ProblemError("a range has two ends, as in [0, 1] or 0..1")
    return list(value)


def tags(value: Any) -> list[str]:
    value = decoded(value)
    return [text_of(tag) for tag in value] if isinstance(value, list | tuple) else words(value)


def relations(value: Any) -> list[str]:
    """Commas separate relations only where each part has an `=`, so that `y = 0,5 x` is not taken for two."""
    texts = []
    for item in items(value):
        if isinstance(item, Mapping):  # {y(0): 1}
            texts += [f"{text_of(left)} = {text_of(right)}" for left, right in item.items()]
            continue
        for part in split(_CONTINUED.sub(" ", text_of(item)), commas=False):
            pieces = split(part)
            texts += pieces if all("=" in piece for piece in pieces) else [part]
    limits.check(len(texts), limits.RELATIONS, "the number of relations")
    return texts
