"""`reviewbot local --dependent`."""

import json

import pytest

from tests.support.repos import GitRepo, run_reviewbot
from tests.support.shop import BREAKING, DEPENDENT, LIBRARY

POM = "<project><artifactId>{}</artifactId>{}</project>"
NEEDS = "<dependency><groupId>com.acme</groupId><artifactId>pay</artifactId><version>1.4</version></dependency>"
JAVA = (
    "package com.acme.pay;\npublic class Pay {\n  public static void charge(%s) {}\n  public static void keep() {}\n}"
)
RUST = '[package]\nname = "{}"\nversion = "1.4.0"\nedition = "2021"\n'
CASES = {
    "python": (
        LIBRARY | {"cards.py": "def charge(card): ...\ndef keep(): ..."},
        {"cards.py": "def charge(card, currency): ...\ndef keep(): ..."},
        {"requirements.txt": "pay==1.4", "job.py": "import cards\ncards.keep()\ncards.charge(1)"},
        ("job.py", 3, "1.4"),
    ),
    "typescript": (
        {
            "package.json": '{"name": "@acme/pay", "main": "dist/index.js"}',
            "src/index.ts": "export function charge(card: number) {}\nexport function keep() {}",
        },
        {"src/index.ts": "export function charge(card: number, currency: string) {}\nexport function keep() {}"},
        {
            "package.json": '{"dependencies": {"@acme/pay": "1.4.0"}}',
            "job.ts": 'import { charge, keep } from "@acme/pay";\nkeep();\ncharge(1);',
        },
        ("job.ts", 3, "1.4.0"),
    ),
    "go": (
        {"go.mod": "module example.com/go-pay/v2", "pay.go": "package pay\nfunc Charge(a int) {}\nfunc Keep() {}"},
        {"pay.go": "package pay\nfunc Charge(a int, b string) {}\nfunc Keep() {}"},
        {
            "go.mod": "module example.com/job\nrequire example.com/go-pay/v2 v2.4.0",
            "job.go": 'package job\nimport "example.com/go-pay/v2"\nfunc run() {\npay.Keep()\npay.Charge(1)\n}',
        },
        ("job.go", 5, "v2.4.0"),
    ),
    "java": (
        {"pom.xml": POM.format("pay", ""), "src/com/acme/pay/Pay.java": JAVA % "int a"},
        {"src/com/acme/pay/Pay.java": JAVA % "int a, String b"},
        {
            "pom.xml": POM.format("job", NEEDS),
            "Job.java": "package com.acme.job;\nimport com.acme.pay.Pay;\nclass Job { void run() {\n"
            "Pay.keep();\nPay.charge(1);\n} }",
        },
        ("Job.java", 5, "1.4"),
    ),
    "rust": (
        {"Cargo.toml": RUST.format("acme-pay"), "src/lib.rs": "pub fn charge(a: u8) {}\npub fn keep() {}"},
        {"src/lib.rs": "pub fn charge(a: u8, b: u8) {}\npub fn keep() {}"},
        {
            "Cargo.toml": RUST.format("job") + '[dependencies]\nacme-pay = "1.4"',
            "src/lib.rs": "use acme_pay::charge;\nfn run() {\nacme_pay::keep();\ncharge(1);\n}",
        },
        ("src/lib.rs", 4, "1.4"),
    ),
}


@pytest.fixture
def review(repo, tmp_path_factory):
    def run(base, head, dependent, *options):
        repo.commit(base)
        repo.commit(head)
        other = GitRepo.create(tmp_path_factory.mktemp("other") / "jobs")
        other.commit(dependent)
        where = "--repo", repo.path, "--base", "HEAD~", "--dependent", other.path
        return run_reviewbot("local", *where, "--no-embeddings", *options)

    return run


def breaks(result):
    found = [finding for finding in json.loads(result.stdout)["findings"] if finding["verdict"] == "breaks"]
    return [(each["repository"], each["path"], each["line"], each["uses_version"]) for each in found]


@pytest.mark.parametrize("language", CASES)
def test_a_dependent_breaks_through_the_package_name_and_fails_nothing(review, language):
    *files, site = CASES[language]
    result = review(*files, "--format", "json", "--fail-on", "affected")
    assert (result.exit_code, breaks(result)) == (0, [("jobs", *site)])
    assert "<package" not in result.stdout


@pytest.mark.parametrize("language", ["python", "go", "java"])
def test_a_deleted_package_breaks_its_import(review, language):
    base, head, dependent, (path, _, _) = CASES[language]
    found = breaks(review(base, dict.fromkeys(head), dependent, "--format", "json"))
    assert ("jobs", path, 1 if language == "python" else 2) in [site[:3] for site in found]


def test_the_policy_can_make_a_dependent_fail_the_review(review):
    policy = {".reviewbot.toml": 'fail-on = "breaks"\nfail-on-dependents = true\nignore-paths = ["payroll.py"]'}
    result = review(LIBRARY | policy, BREAKING, DEPENDENT)
    assert result.exit_code == 1
    assert "jobs payroll.py:5 breaks" in result.stdout
    assert "version `1.4`" in result.stdout


def test_a_dependents_own_module_of_the_same_name_is_not_the_library(review):
    assert breaks(review(LIBRARY, BREAKING, DEPENDENT | {"pay.py": LIBRARY["pay.py"]}, "--format", "json")) == []


@pytest.mark.parametrize("options", [("--format", "sarif"), ("--format", "codequality"), ("--diff",)])
def test_no_output_takes_a_dependents_path_for_this_repositorys(review, options):
    result = review(LIBRARY, {"pay.py": LIBRARY["pay.py"].replace("charge", "bill")}, DEPENDENT, *options)
    assert result.exit_code == 0
    assert "payroll.py" not in result.stdout


def test_a_dependent_must_be_another_repository(repo):
    repo.commit(LIBRARY)
    result = run_reviewbot("local", "--repo", repo.path, "--base", "HEAD", "--dependent", repo.path)
    assert result.exit_code == 2
    assert "is part of the repository under review" in result.stderr


def test_a_request_from_another_repository_loses_its_route(review):
    api = "from fastapi import FastAPI\napp = FastAPI()\n"
    api += '@app.get("/%s")\ndef read(): ...\n@app.get("/kept")\ndef kept(): ...'
    client = {"web.ts": 'fetch("/kept");\nfetch("/cards");\nfetch("/other");'}
    result = review({"api.py": api % "cards"}, {"api.py": api % "wallets"}, client, "--format", "json")
    found = [finding for finding in json.loads(result.stdout)["findings"] if finding["inline"]]
    assert [(each["repository"], each["line"], each["likely_breaks"]) for each in found] == [("jobs", 2, True)]
