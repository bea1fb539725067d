"""YAML and JSON, with every scalar left as text: `on` is a name, and `0.1` and `1e-3` are read exactly later."""

from __future__ import annotations

import json
from typing import Any

import yaml

from ses_ray.problem import limits
from ses_ray.problem.errors import ProblemError, excerpt
from ses_ray.problem.fields import INVALID

_NULLS = ("", "~", "null")


def _mapping(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """A repeated key, which the libraries would drop in silence, is noted under INVALID here and one level up."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(key for key in mapping if keys.count(key) > 1)
        mapping[INVALID] = f"'{excerpt(str(repeated))}' is given twice; remove one, or put the values in one list"
    for _, value in pairs:
        if type(value) is dict and INVALID in value:
            mapping[INVALID] = value[INVALID]
    if type(mapping.get("<<")) is dict:
        return mapping.pop("<<") | mapping
    return mapping


_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, object_pairs_hook=_mapping)


def load_json(content: bytes) -> list[Any]:
    """The values of a JSON file, or of a JSON Lines file."""
    values, offset = [], 0
    try:
        text = content.decode(json.detect_encoding(content))
        while (offset := json.decoder.WHITESPACE.match(text, offset).end()) < len(text):  # type: ignore[attr-defined]
            value, offset = _DECODER.raw_decode(text, offset)
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise ProblemError(f"not valid JSON: {error}") from None
    return values


def load_yaml(content: bytes) -> list[Any]:
    """The documents of a file. They are built from the parser's events, several times faster than by `yaml.load`."""
    try:
        return _build(yaml.CBaseLoader(content))
    except (yaml.YAMLError, TypeError) as error:
        reason = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise ProblemError(f"not valid YAML: {reason}. Put formulas in quotes, and save as UTF-8") from None


def _build(parser: Any) -> list[Any]:
    items: list[Any] = []
    enclosing: list[tuple[list[Any], str | None]] = []
    anchors: dict[str, Any] = {}
    previous = None
    for event in iter(parser.get_event, None):
        kind = type(event)
        value: Any
        if kind is yaml.ScalarEvent:
            value, anchor = None if event.value in _NULLS and not event.style else event.value, event.anchor
            if items and event.value[:1].isdigit() and _splits_decimal(previous, event):
                value = f"{items.pop()},{value}"
            previous = event
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            enclosing.append((items, event.anchor))
            limits.check(len(enclosing), limits.NESTING, "the nesting of lists")
            items = []
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            value = items if kind is yaml.SequenceEndEvent else _mapping([*zip(items[::2], items[1::2], strict=True)])
            items, anchor = enclosing.pop()
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise ProblemError(f"line {event.start_mark.line + 1}: the alias *{event.anchor} has no anchor")
            value, anchor = anchors[event.anchor], None
        else:
            continue
        if anchor:
            _check_size(value)
            anchors[anchor] = value
        items.append(value)
    return items


def _splits_decimal(before: Any, after: Any) -> bool:
    """YAML takes the comma of an unquoted `[y = 0,5*x]` for a separator, which would give two good equations."""
    adjacent = before and "=" in before.value and before.end_mark.index + 1 == after.start_mark.index
    return bool(adjacent and before.value[-1].isdigit() and not before.style and "=" not in after.value)


def _check_size(value: Any) -> None:
    """Aliases of aliases would multiply into something that nothing downstream could store."""
    pending, count = [value], 0
    while pending:
        item, count = pending.pop(), count + 1
        limits.check(count, limits.NODES, "the number of values under an anchor")
        if isinstance(item, list | dict):
            pending += item.values() if isinstance(item, dict) else item
