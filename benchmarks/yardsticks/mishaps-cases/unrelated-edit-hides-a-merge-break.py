"""The branch starts to use a module that main deletes. The break must be found, also when main edits another file."""

import json

from mishaps_kit import RB, commit, end, git, make, run

found = {}
for name, also in {"alone": {}, "with another edit": {"other.py": "def greeting():\n    return 2\n"}}.items():
    repo = make(
        {
            "rates.py": "def vat():\n    return 20\n",
            "other.py": "def greeting():\n    return 1\n",
            "bill.py": "def total(net):\n    return net\n",
        }
    )
    commit(repo, {"bill.py": "from rates import vat\n\n\ndef total(net):\n    return net + vat()\n"}, "pr")
    git(repo, "switch", "-q", "main"), commit(repo, {"rates.py": None} | also)
    report = json.loads(run(repo, RB, "local", "--base", "main", "--head", "pr", "--format", "json").stdout)
    found[name] = sum(finding["verdict"] == "breaks" for finding in report["findings"])
end(found["alone"] == found["with another edit"] > 0, f"breaks: {found}")
