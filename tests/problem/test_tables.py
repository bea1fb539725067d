import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ses_ray.problem import ProblemError, parse_spec
from ses_ray.problem.regression import regression_entry, symbol_names

ROWS = [[1.5, -2.0, 1234.5], [2.25, 3.0, 0.001], [4.0, 5.5, 7.0]]
CLEAN = "a,b,y\n1.5,-2,1234.5\n2.25,3,1e-3\n4,5.5,7\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "units with commas": GERMAN.replace("a;b;y", "a, m;b, s;y, kg"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "title": "Run 7, March\n\n" + CLEAN,
    "padded title": "Run 7;;\n;;\n" + GERMAN,
    "separator line": "sep=;\n" + GERMAN,
    "units row": CLEAN.replace("y\n", "y\nm,s,kg/s\n"),
    "commented header": "# measured\n# " + CLEAN,
    "empty rows": CLEAN.replace("\n2", "\n\n,,\n  \n2") + ",,\n",
    "spaces and a minus sign": CLEAN.replace(",", ", ").replace("-2", "−2"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "index": ",a,b,y\n0,1.5,-2,1234.5\n1,2.25,3,1e-3\n2,4,5.5,7\n",
    "totals": CLEAN + "Total,6.5,1241.501\n",
    "missing values": CLEAN + "1,,2\n1,n/a,2\n#DIV/0!,1,2\n1,2\n1,NaN,inf\n",
}


def entry_of(folder, text, encoding="utf-8", **options):
    (folder / "table.csv").write_bytes(text.encode(encoding))
    return regression_entry(folder / "table.csv", **{"target": "y"} | options)


def rows_of(entry):
    (data,) = entry.problem.data
    return [[*inputs, value] for inputs, value in zip(data.inputs.tolist(), data.values.tolist(), strict=True)]


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_table_as_people_save_it_gives_the_same_numbers(tmp_path, text):
    entry = entry_of(tmp_path, text)
    assert (rows_of(entry), [*map(str, entry.problem.variables)]) == (ROWS, ["a", "b"])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_the_encodings_of_windows_give_the_same_numbers(tmp_path, encoding):
    assert rows_of(entry_of(tmp_path, CLEAN.replace("y", "y (°C)"), encoding, target="y (°C)")) == ROWS


def test_what_is_left_out_is_counted(tmp_path):
    assert "dropped 5 of 8 rows with missing values" in entry_of(tmp_path, SAVED["missing values"]).notes
    assert "Total" in entry_of(tmp_path, SAVED["totals"]).notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,site,y\n1,north,2\n2,south,3\n", "column 'site' holds text, such as 'north'"),
        ("a,y\nabout 1,2\n2,3\n3,5\n", "column 'a' holds text, such as 'about 1' in data row 1"),
        ("a,y\n1 m,2 s\n2,3\n3,5\n", "column 'a' holds text"),
        ('a,y\n"1,234",2\n"5,678",3\n', "1,234 is ambiguous"),
        ("a;y\n1.234;2,5\n5.678;3,5\n", "1.234 is ambiguous"),
        ("a;y\n1.5;2\n2,5;3\n", "mixes decimal points and decimal commas"),
        ("a,y\n1,5,2,5\n2,5,3,5\n", "no name"),
        ("a,y\n" + "1,2\n" * 300 + "1,2,5\n", "no name"),
        ('a,y\n1,2\n2,3\n3,"4\n4,5\n', "not a well-formed CSV"),
        ("a,a,y\n1,2,3\n4,5,6\n", "two columns are named 'a'"),
        ("a,yield\n1,2\n3,4\n", "no column is named 'y' .the columns: a, yield"),
        ("a,y\n", "no rows of numbers"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_is_misread_in_silence(tmp_path, text, message):
    with pytest.raises(ProblemError, match=message):
        entry_of(tmp_path, text)


def test_chosen_inputs_leave_a_text_column_out(tmp_path):
    assert rows_of(entry_of(tmp_path, "a,site,y\n1,north,2\n2,south,3\n", inputs=["a"])) == [[1, 2], [2, 3]]


def test_column_names_become_legal_and_distinct_symbols():
    columns = ["Flow rate (m³/s)", "T [K]", "T [°C]", "2nd", "exp", "class", "lambda", "%", "θ"]
    assert symbol_names(columns) == ["Flow_rate", "T", "T_2", "x2nd", "exp_", "class_", "lambda", "x", "θ"]


def test_data_alone_is_a_regression_over_the_range_of_its_columns(tmp_path):
    table = pa.table({"y": [1, 4, 9], "x": [1.0, 2.0, 3.5]})
    pq.write_table(table, tmp_path / "table.parquet")
    for data in (table, str(tmp_path / "table.parquet")):
        for unknowns in ("y", "y(x)"):
            entry = parse_spec({"data": data, "unknowns": unknowns})
            assert rows_of(entry) == [[1, 1], [2, 4], [3.5, 9]]
            assert [[*map(float, ends)] for ends in entry.problem.domain.values()] == [[1, 3.5]]
