"""The scenarios yardstick, run in this process. The yardstick itself builds and scores each case."""

import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from subprocess import CompletedProcess
from types import ModuleType

import pytest

from tests.support.repos import run_reviewbot

SETS = [
    ".",
    "comments",
    "faults",
    "fixes",
    "proofs",
]
"""The folders of benchmarks/yardsticks/scenario-cases in which every case must pass."""

scenarios = sys.modules["scenarios"] = ModuleType("scenarios")
scenarios.__file__ = str(Path(__file__).parent.parent / "benchmarks/yardsticks/scenarios")
SourceFileLoader("scenarios", scenarios.__file__).exec_module(scenarios)


def case_files(name):
    files = sorted((scenarios.DEFAULT_CASES / name).glob("*.toml"))
    assert files, f"the set {name} has no cases"
    return [pytest.param(file, id=str(Path(name, file.stem))) for file in files]


def problems_of(case, folder):
    arguments = [*scenarios.DEFAULT_COMMAND.split()[1:], *scenarios.build_repo(case, folder / "repo")]
    result = run_reviewbot(*arguments)
    done = CompletedProcess(arguments, result.exit_code, result.stdout_bytes, result.stderr_bytes)
    problems, _ = scenarios.judge(case, done)
    if case.fixed is not None:
        problems += scenarios.judge_fix(case, case.fixed, [sys.executable, "-m", "reviewbot", *arguments], folder, 60)
    return problems


@pytest.mark.parametrize("file", [file for name in SETS for file in case_files(name)])
def test_scenario(file, tmp_path):
    case = scenarios.load_case(file)
    assert problems_of(case, tmp_path) == [], case.why


def test_a_case_whose_expected_finding_is_not_found_fails(tmp_path):
    case = scenarios.load_case(scenarios.DEFAULT_CASES / "python-parameter-renamed.toml")
    case.head.clear()
    assert problems_of(case, tmp_path)[0].startswith("expected ")
