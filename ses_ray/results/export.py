"""Result rows as CSV, JSON or LaTeX. What a user typed stays text in each."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable

from ses_ray.results.columns import RESULT_COLUMNS, Row

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_LATEX_SPECIALS = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def to_json(rows: list[Row]) -> str:
    return json.dumps([{name: row.get(name) for name in RESULT_COLUMNS} for row in rows], indent=1) + "\n"


def to_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    # With all text quoted, a spreadsheet that also splits at semicolons finds no cell inside another.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(RESULT_COLUMNS)
    writer.writerows([_cell(row.get(name)) for name in RESULT_COLUMNS] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = ", ".join(value)
    return "'" + value if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


def to_latex(rows: list[Row]) -> str:
    lines = [r"\begin{tabular}{llll}", r"Problem & Status & Residual & Solution \\ \hline"]
    for row in rows:
        residual = "" if row["residual"] is None else f"{row['residual']:.2g}"
        formula = f"${row['latex']}$" if row["latex"] else ""
        lines.append(rf"{latex_text(row['problem'])} & {row['status']} & {residual} & {formula} \\")
    return "\n".join([*lines, r"\end{tabular}", ""])


def latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX_SPECIALS)


EXPORTS: dict[str, Callable[[list[Row]], str]] = {"csv": to_csv, "json": to_json, "latex": to_latex}
