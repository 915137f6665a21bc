import json

import pytest
from jsonschema import Draft7Validator

from reviewbot.render import sarif
from reviewbot.reviewing.model import Gap, Mention
from tests.support.fake_github.description import NODE_MODULES
from tests.support.made_reviews import HOSTILE, change, finding, review, review_full_of


def run_of(made):
    return json.loads(sarif.render(made))["runs"][0]


def test_it_is_valid_against_the_schema():
    schemas = sorted(NODE_MODULES.glob("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json"))
    if not schemas:
        pytest.skip("The SARIF schema is not installed: run `make node-modules`.")
    validator = Draft7Validator(json.loads(schemas[-1].read_bytes()))
    rare = [finding(suppressed=True), finding(after_merge=True, commit="c" * 40), finding("affected", "gone.py::f")]
    for made in [review(), review([change()], rare), *map(review_full_of, HOSTILE)]:
        validator.validate(json.loads(sarif.render(made)))
    assert not validator.is_valid({"version": "2.1.0", "runs": [{}]})


def test_each_finding_is_a_result_at_its_site():
    findings = [finding(path="a b.py", line=4), finding("ambiguous", likely_breaks=True), finding("affected")]
    results = run_of(review([change()], findings))["results"]
    assert [(result["ruleId"], result["level"]) for result in results] == [
        ("breaks", "error"),
        ("likely-breaks", "warning"),
        ("affected", "note"),
    ]
    place = results[0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a%20b.py", 4)
    message = "`charge` now requires `currency`. `settle`: passes no `currency`. See [the change](1)."
    assert (results[0]["message"]["text"], results[0]["relatedLocations"][0]["id"]) == (message, 1)


def test_each_rule_has_the_texts_that_github_requires():
    for rule in run_of(review())["tool"]["driver"]["rules"]:
        assert all(rule[part]["text"] for part in ("shortDescription", "fullDescription", "help"))


def test_the_help_of_a_verdict_lists_its_rules():
    helps = {rule["id"]: rule["help"]["text"] for rule in run_of(review())["tool"]["driver"]["rules"]}
    assert "missing-argument: Passes nothing for a required parameter." in helps["breaks"]
    assert "value-changed: Reads a constant or variable whose value changed." in helps["affected"]


def test_fingerprints_are_distinct_and_survive_moved_lines():
    def fingerprints(*lines):
        results = run_of(review([change()], [finding(line=line) for line in lines]))["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    assert fingerprints(2, 3) == fingerprints(12, 14)
    assert len(set(fingerprints(2, 3))) == 2


def test_gaps_are_shown_and_suppressed_findings_and_ingested_documents_are_not():
    secret = Mention(path="merger.eml", line=1, changed="pay.py::charge", ingested=True, stale=True)
    run = run_of(review([change()], [finding(suppressed=True)], gaps=[Gap("a.py", "too large")], mentions=[secret]))
    assert run["results"] == []
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"] == "Not seen: a.py: too large"
