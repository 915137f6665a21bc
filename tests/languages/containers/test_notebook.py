import json

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.facts import Role
from reviewbot.git.repo import Repository
from tests.support.memory import MemoryFiles
from tests.support.reviews import analyse_texts


def notebook(*sources, language="python", indent=1, split=True):
    cells = [{"cell_type": "markdown", "source": ["count(\n"]}] + [
        {"cell_type": "code", "outputs": [{"source": "count("}], "source": text.splitlines(True) if split else text}
        for text in sources
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def breaks(text):
    base = {"stats.py": "def count(pens): ...\n", "a.ipynb": text}
    findings = analyse_texts(base, base | {"stats.py": "def count(pens, day): ...\n"}).findings
    return [finding.line for finding in findings if finding.verdict == "breaks"]


@pytest.mark.parametrize("layout", [{}, {"indent": None}, {"split": False}])
def test_a_call_breaks_on_its_line_of_the_file(layout):
    text = notebook("from stats import count", 'def f():\n\tif "é":\n\t\tcount("a\\n")\ncount(1, 2)', **layout)
    assert breaks(text) == [text[: text.index('count(\\"a')].count("\n") + 1]


def test_a_site_spans_its_name_in_the_file():
    text = notebook('print("\\"", len([]))\nprint(1)', indent=None)
    sites = [site for site in MemoryFiles({"a.ipynb": text}).facts("a.ipynb").sites if site.role is Role.CALL]
    assert [text[site.column : site.column + site.name_length] for site in sites] == ["print", "len", "print"]


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n!pip install \\\n  a\ncount(1)",
        "%time count(1)",
        "%%time\ncount(1)",
        "for a in []:\n    !echo it's $a\nfiles = !ls\nlen?\nb = (1\n% 2)\ncount(1)",
        "pip install a\ncount(1)",
    ],
)
def test_ipython_commands_are_no_errors(cell):
    text = notebook("from stats import count", cell, "%%bash\ncount(1) (")
    assert (len(breaks(text)), MemoryFiles({"a.ipynb": text}).facts("a.ipynb").errors) == (1, [])


def test_a_broken_cell_is_an_error_that_spoils_no_other():
    text = notebook("from stats import count", "total = (", "count(1)")
    [error] = MemoryFiles({"a.ipynb": text}).facts("a.ipynb").errors
    assert ("total = (" in text.split("\n")[error - 1], len(breaks(text))) == (True, 1)


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        (notebook("a <- c(1) %>% b", language="R"), []),
        ("", []),
        ('{"worksheets": [NaN]}', []),
        ('{"cells": [\n<<<<<<<', [1]),
    ],
)
def test_a_file_with_no_python_has_no_sites(text, errors):
    facts = MemoryFiles({"a.ipynb": text}).facts("a.ipynb")
    assert (len(facts.sites), facts.errors) == (0, errors)


def test_outputs_count_towards_no_limit_and_a_cells_words_are_found(repo):
    text = notebook("1\nfrom stats import count", split=False)
    large = text.replace('"count("', f'"{"(a" * 2000}"')
    repo.commit({"stats.py": "def count(): ...\n", "a.ipynb": large})
    repo.commit({"stats.py": "def total(): ...\n"})
    with Repository.open(repo.path) as opened:
        review = pipeline.review(opened, "HEAD~1", "HEAD", Settings(embeddings=False, max_file_bytes=2000))
    assert ([finding.path for finding in review.findings if finding.verdict == "breaks"], review.gaps) == (
        ["a.ipynb"],
        [],
    )
