"""`format1/` holds tables as version 1 wrote them. Never write it again: later versions must still read it."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import ses_ray
from ses_ray.results import store

FIXTURE = Path(__file__).parent / "format1"
BEST = [
    ["roots", "exact", "x = sqrt(2)"],
    ["decay[k=1]", "exact", "y = exp(-t)"],
    ["decay[k=2]", "exact", "y = exp(-2*t)"],
    ["fixed-point", "verified", "x = 0.73908513321516064"],
    ["no-real-root", "failed", None],
    ["mistyped", "invalid", None],
]
OTHER_READERS = """
import json, sys
sys.modules["ses_ray"] = None
import duckdb, pandas, polars
columns = ["problem", "status", "solution"]
print(json.dumps([
    json.loads(pandas.read_parquet("results.parquet").query("rank == 1")[columns].to_json(orient="values")),
    duckdb.sql("select problem, status, solution from 'results.parquet' where rank = 1").fetchall(),
    polars.read_parquet("results.parquet").filter(rank=1).select(columns).rows(),
]))
"""


def test_it_loads_and_shows(capsys):
    results = ses_ray.load(FIXTURE)
    assert results[results["rank"] == 1][["problem", "status"]].to_numpy().tolist() == [row[:2] for row in BEST]
    assert len(ses_ray.load(FIXTURE, restarts=True)) == 5
    ses_ray.show(FIXTURE)
    assert "x = -sqrt(2)" in capsys.readouterr().out


def test_it_opens_in_pandas_duckdb_and_polars_without_ses_ray():
    printed = subprocess.run([sys.executable, "-c", OTHER_READERS], cwd=FIXTURE, check=True, capture_output=True).stdout
    assert json.loads(printed) == [BEST] * 3


@pytest.mark.parametrize("name", store.TABLES)
def test_today_s_tables_keep_its_columns_and_their_types(name):
    old = pq.read_schema(FIXTURE / name)
    assert all(store.TABLES[name].field(column.name).type == column.type for column in old)
    assert old.metadata.keys() >= {b"format_version", b"options", b"versions"}


def test_a_later_version_is_refused(tmp_path):
    later = pq.read_table(FIXTURE / "results.parquet").replace_schema_metadata({"format_version": "2"})
    pq.write_table(later, tmp_path / "results.parquet")
    with pytest.raises(ses_ray.OptionError, match="format version 2"):
        ses_ray.load(tmp_path)
