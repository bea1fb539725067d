"""The examples in the README and the docs run, and the pages on commands and results leave nothing out."""

import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path

import matplotlib
import pytest
import yaml

import ses_ray
from ses_ray.cli import execute
from ses_ray.cli.arguments import parsers
from ses_ray.outcome import STATUSES
from ses_ray.results.columns import RESTART_COLUMNS, RESULT_COLUMNS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(block):
    for line in re.findall(r"^\$ \S*ses-ray (.*)", block.replace("\\\n", " "), re.MULTILINE):
        yield list(takewhile(lambda word: word not in ("|", ">"), shlex.split(line, comments=True)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    """`python` blocks, the `$ ses-ray` lines of `console` blocks, and suites. `# file: NAME` saves a block."""
    shutil.copytree(ROOT / "jobs", tmp_path / "jobs")
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    namespace = {}
    for language, block in blocks(page):
        if named := re.match(r"# file: (\S+)\n", block):
            Path(named[1]).write_text(block[named.end() :], encoding="utf-8")
        elif language == "python":
            exec(compile(block, page.name, "exec"), namespace)
        elif language == "console":
            for arguments in commands(block):
                assert execute(arguments) == 0, arguments
        elif language == "yaml" and isinstance(yaml.safe_load(block), list):
            Path("example.yaml").write_text(block, encoding="utf-8")
            assert execute(["check", "example.yaml"]) == 0, block


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+://)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_option_and_python_name_is_documented():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", text, re.MULTILINE | re.DOTALL))
    recipe = (ROOT / "docs/ses.md").read_text(encoding="utf-8")
    missing = [name for name in ses_ray.__all__ if not re.search(rf"`(ses_ray\.)?{name}\b", sections["Python"])]
    for name, parser in parsers()[1].items():
        place = sections[name] + (sections["Search options"] + recipe) * ("--method" in parser.format_help())
        flags = {flag for action in parser._actions for flag in action.option_strings} - {"-h", "--help"}
        missing += [f"{name} {flag}" for flag in flags if not re.search(rf"(?<![\w-]){flag}(?![\w-])", place)]
    assert missing == []


def test_every_column_and_status_is_documented():
    text = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    assert [name for name in (*RESULT_COLUMNS, *RESTART_COLUMNS, *STATUSES) if f"`{name}`" not in text] == []
