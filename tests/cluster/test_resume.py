"""The output folder, with simulated workers."""

import errno
import json
import os
from contextlib import suppress
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from scripted import spec
from simulation import SimulatedPool

from ses_ray.cluster.loop import drive
from ses_ray.cluster.run import plan
from ses_ray.options import OptionError, Options
from ses_ray.recipe import SesRecipe
from ses_ray.results import journal, lock, store
from ses_ray.results.folder import Folder
from ses_ray.results.output import open_output

SPECS = [spec("a", needs=0.1), spec("b", needs=1.5), spec("c", needs=2.5)]


def run(folder, specs=SPECS, stop_after=None, **options):
    """The tasks that were carried out."""
    options = Options(**options)
    pool, done = SimulatedPool(options, size=1), []
    with open_output(folder, specs, options) as output:
        for records, finished in drive(plan(output, options), pool, lambda: pool.now):
            if records:
                output.add(records)
            done += [output.specs[key]["name"] for key in finished]
            if stop_after in done:
                return pool.calls
        output.finish()
    return pool.calls


def names(tasks):
    return [task.spec["name"] for task in tasks]


def column(folder, name):
    return store.read_results(folder)[name].to_pylist()


def test_a_finished_run_has_its_tables_specs_and_options_and_nothing_left_to_do(tmp_path):
    assert names(run(tmp_path, seed=7)) == ["a", "b", "c"]
    table = pq.read_table(tmp_path / "results.parquet")
    assert table["solution"].to_pylist() == ["y = a", "y = b", "y = c"]
    assert json.loads(table.schema.metadata[b"options"]) == store.read_options(tmp_path) == Options(seed=7).to_dict()
    assert (store.read_specs(tmp_path), store.read_progress(tmp_path)) == (SPECS, None)
    (tmp_path / "results.parquet").unlink()
    assert run(tmp_path, seed=7) == []
    assert store.read_results(tmp_path).equals(table)


def test_a_run_in_progress_can_be_read_and_resumed(tmp_path):
    run(tmp_path, stop_after="b")
    assert (column(tmp_path, "problem"), store.read_progress(tmp_path)) == (["a", "b"], (2, 3))
    assert store.read_restarts(tmp_path)["problem"].to_pylist() == ["a", "b"]
    assert names(run(tmp_path)) == ["c"]
    assert column(tmp_path, "problem") == ["a", "b", "c"]


def test_only_edited_and_added_problems_are_solved_again(tmp_path):
    run(tmp_path)
    edited = [spec("new", needs=0), dict(reversed(SPECS[0].items())), SPECS[1] | {"needs": 99}, SPECS[2]]
    assert names(run(tmp_path, edited)) == ["new", "b"]
    assert column(tmp_path, "solution") == ["y = new", "y = a", None, "y = c"]


def test_problems_left_out_get_a_warning_and_keep_their_results(tmp_path, caplog):
    run(tmp_path)
    run(tmp_path, SPECS[:1])
    assert column(tmp_path, "problem") == ["a"]
    assert "2 problem(s) that this one lacks" in caplog.text
    assert run(tmp_path) == []
    assert column(tmp_path, "problem") == ["a", "b", "c"]


def test_a_table_counts_by_its_content_and_not_its_path(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    for path, text, solved in [(first, None, 1), (first, "x,y\n1,2", 1), (second, "x,y\n1,2", 0), (second, "x", 1)]:
        if text:
            path.write_text(text)
        assert len(run(tmp_path / "out", [spec("fit", needs=0, data=str(path))])) == solved


def test_a_table_in_memory_is_saved_with_the_run(tmp_path):
    for last, solved in [(3.0, 1), (3.0, 0), (4.0, 1)]:
        assert len(run(tmp_path, [spec("fit", needs=0, data={"x": [1.0, 2.0], "y": [2.0, last]})])) == solved
    assert pq.read_table(store.read_specs(tmp_path)[0]["data"])["y"].to_pylist() == [2, 4]


def test_a_larger_budget_continues_the_unsolved_problems(tmp_path):
    run(tmp_path, budget=1)
    assert [(t.spec["name"], t.budget, t.attempt) for t in run(tmp_path, budget=3)] == [("b", 2, 1), ("c", 2, 1)]
    assert column(tmp_path, "status") == ["exact", "exact", "failed"]
    assert column(tmp_path, "seconds") == [0.1, 2.5, 3]
    assert store.read_restarts(tmp_path)["restart"].to_pylist() == [0, 0, 1, 0, 1]
    assert run(tmp_path, budget=3) == []


def test_more_restarts_run_only_the_new_ones(tmp_path):
    run(tmp_path, SPECS[:1], restarts=6)
    assert [task.restarts for task in run(tmp_path, SPECS[:1], restarts=10)] == [range(6, 8), range(8, 10)]
    assert store.read_restarts(tmp_path)["restart"].to_pylist() == list(range(10))
    assert column(tmp_path, "found_by") == [10]


def test_a_larger_budget_repeats_the_restarts_of_unsolved_problems(tmp_path):
    run(tmp_path, restarts=2, budget=1)
    assert names(run(tmp_path, restarts=2, budget=2)) == ["b", "c"]
    assert run(tmp_path, restarts=2, budget=2) == []
    assert store.read_restarts(tmp_path)["status"].to_pylist() == ["exact"] * 4 + ["failed"] * 2


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, r"seed 0 \(now 1\)"),
        ({"budget": 5}, r"budget None \(now 5\)"),
        ({"restarts": 4}, "restarts None"),
        ({"method": "morphing"}, "method ses"),
        ({"ses": replace(SesRecipe(), layers=3)}, "ses_layers"),
    ],
)
def test_other_options_are_refused_and_change_nothing(tmp_path, change, named):
    run(tmp_path, method="ses")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(OptionError, match=named):
        run(tmp_path, **{"method": "ses"} | change)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize("name", ["results.parquet", "run.json"])
def test_another_program_s_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(OptionError, match=name):
        run(tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OptionError, match="cannot write"):
        run(tmp_path / "file")
    with pytest.raises(OptionError, match="holds no run"):
        store.read_results(tmp_path / "file")


def test_two_drivers_cannot_write_one_folder(tmp_path):
    with open_output(tmp_path, SPECS, Options()), pytest.raises(OptionError, match="another run"):
        run(tmp_path)
    assert len(run(tmp_path)) == 3


@pytest.mark.parametrize("room", range(8))
def test_a_disk_that_fills_at_any_write_loses_only_that_write(tmp_path, monkeypatch, room):
    writes = iter(range(room))

    def fsync(descriptor):
        if next(writes, None) is None:
            os.ftruncate(descriptor, 3)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match="No space left.*resumes"):
            run(tmp_path)
    stored = []
    with suppress(OptionError):
        stored = column(tmp_path, "problem")
    assert len(stored) == min(max(room - 2, 0), 3)
    assert stored + names(run(tmp_path)) == column(tmp_path, "problem") == ["a", "b", "c"]
    assert not list(tmp_path.rglob("*.partial"))


def test_a_damaged_segment_costs_only_its_own_work(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(journal, "_SEGMENT_BYTES", 1)
    run(tmp_path)
    segment = sorted(tmp_path.glob("journal/*.gz"))[1]
    segment.write_bytes(segment.read_bytes()[:-9])
    assert names(run(tmp_path)) == ["b"]
    assert "damaged" in caplog.text


def test_on_s3_a_live_driver_keeps_its_folder_and_a_dead_one_loses_it(s3, monkeypatch):
    monkeypatch.setattr(lock, "RENEWAL_SECONDS", 0.2)
    run(s3("out"), stop_after="a")
    assert column(s3("out"), "problem") == ["a"]
    with monkeypatch.context() as patch:
        patch.setattr(lock, "_MISSED_RENEWALS", 300)  # however slow the server is
        with open_output(s3("out"), SPECS, Options()), pytest.raises(OptionError, match="another run") as refusal:
            run(s3("out"))
    assert "test:test" not in str(refusal.value)
    Folder(s3("out")).write("journal/lock", b"a driver that was killed")
    assert names(run(s3("out"), [*SPECS, spec("d", needs=0, data={"x": [1]})])) == ["b", "c", "d"]
    assert column(s3("out"), "problem") == ["a", "b", "c", "d"]
    assert store.read_specs(s3("out"))[-1]["data"].startswith("s3://bucket")
