import csv
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ses_ray.problem import ProblemError, describe, parse_spec, read_suites, write_suite

PAPER = Path(__file__).parents[2] / "jobs" / "paper.yaml"
DECAY = {
    "name": "decay",
    "unknowns": ["y(on, n)"],
    "domain": {"on": [0, 1], "n": [1, 2]},
    "parameters": {"k": "1/1000"},
    "equations": ["y_on = -k*n*y"],
    "conditions": ["y(0, n) = 1"],
}
YAML = """\
- Name: decay
  unknowns: [y(on, n)]
  domain: {on: [0, 1], n: 1..2}
  parameters: {k: 1e-3}
  EQUATIONS: y_on = -k*n*y
  conditions:
    - y(0, n) = 1
  reference:
"""
SHEET = """\
My problems;;;;;

Name;Unknowns;Domain;Parameters;Equations ;Conditions;
;;;;;;
decay;y(on, n);"on=0..1; n=[1, 2]";k=0.001;y_on = -k*n*y;y(0, n) = 1;
;;;;;;
"""


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def described(source):
    return [describe(parse_spec(spec)) for spec in read_suites(source)]


@pytest.mark.parametrize("extension", ["yaml", "json", "jsonl", "csv", "tsv", "parquet"])
def test_a_suite_survives_every_format_at_a_uri(tmp_path, extension):
    specs, uri = read_suites(PAPER), (tmp_path / f"suite.{extension}").as_uri()
    specs[0]["source"] = '=1+1, "quoted"\n[é]'
    write_suite(specs, uri)
    assert read_suites(uri) == specs


def test_a_written_sheet_holds_no_formula(tmp_path):
    write_suite([{"name": "=1+1", "equations": "-x = 1"}], tmp_path / "suite.csv")
    with (tmp_path / "suite.csv").open() as file:
        assert list(csv.reader(file))[1] == ['"=1+1"', '"-x = 1"']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "text"), [("suite.yml", YAML), ("suite.CSV", SHEET)], ids=["yaml", "sheet"])
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, name, text, newline, encoding):
    assert described(saved(tmp_path, name, text.replace("\n", newline), encoding)) == described(DECAY)


def test_parquet_may_hold_lists_and_structs(tmp_path):
    rows = [DECAY, DECAY | {"name": "other", "parameters": {"k": "2", "c": "3"}}]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "suite.parquet")
    assert described(tmp_path / "suite.parquet") == described(rows)


def test_a_sweep_gives_each_combination(tmp_path):
    text = "- {name: a, equations: x = k*m + c, parameters: {c: 1, k: 9}, sweep: {k: [0.10, 1/3], m: 1..2}}"
    entries = [parse_spec(spec) for spec in read_suites(saved(tmp_path, "suite.yaml", text))]
    values = {entry.name: str(entry.problem.equations[0].right) for entry in entries}
    assert values == {"a[k=0.10,m=1]": "11/10", "a[k=0.10,m=2]": "6/5", "a[k=1/3,m=1]": "4/3", "a[k=1/3,m=2]": "5/3"}


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("{equations: x = 1, equations: x = 2}", "'equations' is given twice"),
        ("{equations: x = k, parameters: {k: 1, k: 2}}", "'k' is given twice"),
        ("{equation: x = 1}", "did you mean 'equations'"),
        ("{equations: x = k, sweep: {k: []}}", "sweep: k needs"),
        ("{equations: [y' = 0,5*y]}", "decimals take a point"),
        ("x = 1", "mapping of fields"),
    ],
)
def test_one_bad_problem_leaves_the_rest_readable(tmp_path, bad, message):
    first, second = read_suites(saved(tmp_path, "mine.yaml", f"- {bad}\n- equations: x = 1\n"))
    assert parse_spec(second).name == "mine-2"
    with pytest.raises(ProblemError, match=f"^mine-1: .*{message}"):
        parse_spec(first)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "- name: a\n- name: a\n", "2 problems are named 'a'"),
        ("a.yaml", "- equations: [x = 1\n- name: b", "line 1"),
        ("a.yaml", "", "no problems found"),
        ("a.yaml", "[" * 500, "limit"),
        ("a.yaml", "- &a0 [x, x]\n" + "".join(f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(50)), "limit"),
        ("a.jsonl", '{"equations": "x = 1"}\n{"equations": }\n', "line 2"),
        ("a.csv", "x,y\n1,2\n", "no row is a header"),
        ("a.parquet", "text", "not a Parquet file"),
        ("a.txt", "x = 1", "ending in .yaml"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_file_is_refused(tmp_path, name, text, message):
    with pytest.raises(ProblemError, match=message):
        read_suites(saved(tmp_path, name, text))


def test_data_is_found_beside_the_suite(tmp_path):
    saved(tmp_path, "decay.csv", "sample,t (s),Y\na,0,1\nb,0.5,\nc,2,0.25\n")
    (spec,) = read_suites(saved(tmp_path, "suite.yaml", "- {equations: y' = -k y, data: decay.csv}").as_uri())
    entry = parse_spec(spec)
    (data,) = entry.problem.data
    assert [unknown.name for unknown in entry.problem.unknowns] == ["y", "k"]
    assert (data.inputs.tolist(), data.values.tolist()) == ([[0], [2]], [1, 0.25])
    assert list(entry.problem.domain.values()) == [(0, 2)]
    assert "dropped 1 of 3 rows with missing values" in entry.notes


def test_the_example_in_the_manual_loads(tmp_path):
    manual = (PAPER.parents[1] / "docs" / "problems.md").read_text(encoding="utf-8")
    example = manual.split("```yaml\n")[1].split("```")[0]
    entries = [parse_spec(spec) for spec in read_suites(saved(tmp_path, "manual.yaml", example))]
    assert [entry.name for entry in entries] == ["heat", "decay[k=1]", "decay[k=2]", "decay[k=0.5]"]
    assert not any(entry.notes for entry in entries)
