"""Dataclasses in which a required field follows one with a default."""

import subprocess
import sys

import pytest

from tests.support.reviews import analyse_texts, check_review

_HEADER = """from dataclasses import KW_ONLY, MISSING, dataclass, field
from typing import ClassVar
YES = True
OPTIONS = {"kw_only": True}
def named(): return field(default=1, kw_only=True)
NAMED = named()
"""
_DEFAULT = "source: str = 'web'"
_LOGIN = "@dataclass\nclass Login(Event):\n    user: str\n"


def test_a_base_gains_a_default_ahead_of_a_required_field():
    check_review("""
        #- base.py
        from dataclasses import dataclass
        @dataclass
        class Event:
            name: str
        +     source: str = "web"
        #- use.py
        from dataclasses import dataclass
        from base import Event
        @dataclass
        class Login(Event):   # breaks [field-order]: `Login.user` after `Event.source`
            user: str
        @dataclass
        class Logout(Event):
            user: str = ""
    """)


@pytest.mark.parametrize(
    ("before", "after", "use", "breaks"),
    [
        ("", _DEFAULT, _LOGIN, True),
        ("source: str", _DEFAULT, _LOGIN, True),
        ("", "source: str = None", _LOGIN, True),
        ("", "tags: list = field(default_factory=list)", _LOGIN, True),
        ("source: int = field(default=1, kw_only=True)", "source: int = field(default=1)", _LOGIN, True),
        ("", _DEFAULT, "class Middle(Event): ...\n" + _LOGIN.replace("Event", "Middle"), True),
        ("", _DEFAULT, _LOGIN + "    def __init__(self): self.user = ''\n", True),
        ("", _DEFAULT, "import dataclasses\n" + _LOGIN.replace("@", "@dataclasses."), True),
        ("", "source: str", _LOGIN, False),
        ("", "source = 'web'", _LOGIN, False),
        ("", "source: ClassVar[str] = 'web'", _LOGIN, False),
        ("", "source: int = field(default=1, init=False)", _LOGIN, False),
        ("", "source: int = field(default=1, kw_only=True)", _LOGIN, False),
        ("", "source: int = field(default=1, kw_only=YES)", _LOGIN, False),
        ("", "source: int = field(default=1, **OPTIONS)", _LOGIN, False),
        ("", "source: int = field(default=MISSING)", _LOGIN, False),
        ("", "source: int = named()", _LOGIN, False),
        ("", "source: int = NAMED", _LOGIN, False),
        ("", f"_: KW_ONLY\n    {_DEFAULT}", _LOGIN, False),
        ("", f"if not YES:\n        {_DEFAULT}", _LOGIN, False),
        ("", f"{_DEFAULT}\n    user = ''", _LOGIN, False),
        ("", f"{_DEFAULT}\n    user: str = ''", _LOGIN, False),
        ("", f"{_DEFAULT}\n    def user(self): ...", _LOGIN, False),
        ("user: str", f"user: str\n    {_DEFAULT}", _LOGIN, False),
        ("", _DEFAULT, _LOGIN + "    user = ''\n", False),
        ("", _DEFAULT, _LOGIN + "    source: ClassVar[str] = 'app'\n", False),
        ("", _DEFAULT, _LOGIN + "    source: ClassVar = 'app'\n", False),
        ("", _DEFAULT, _LOGIN + "    source: str = field()\n", False),
        ("", _DEFAULT, _LOGIN + "    source: str = field(init=False)\n", False),
        ("", _DEFAULT, _LOGIN.replace("@dataclass\n", ""), False),
        ("", _DEFAULT, _LOGIN.replace("@dataclass", "@dataclass(init=False)"), False),
        ("", _DEFAULT, _LOGIN.replace("@dataclass", "@dataclass(kw_only=True)"), False),
        ("", _DEFAULT, _LOGIN.replace("@dataclass", "@dataclass(kw_only=YES)"), False),
        ("", _DEFAULT, _LOGIN.replace("@dataclass", "@dataclass(**OPTIONS)"), False),
        ("", _DEFAULT, "class Mixin:\n    user = ''\n" + _LOGIN.replace("Event", "Event, Mixin"), False),
        ("", _DEFAULT, "try:\n  @dataclass\n  class Login(Event):\n    user: str\nexcept TypeError: ...\n", False),
    ],
)
def test_a_class_breaks_only_where_python_refuses_it(before, after, use, breaks):
    snapshots = []
    for fields, fails in ((before, False), (after, breaks)):
        base = f"{_HEADER}@dataclass\nclass Event:\n    name: str\n    {fields}\n"
        run = subprocess.run([sys.executable, "-c", base + use], capture_output=True, text=True, check=False)
        assert ("non-default argument" in run.stderr) if fails else not run.stderr
        snapshots.append({"base.py": base, "use.py": f"{_HEADER}from base import Event\n{use}"})
    found = [finding.rule for finding in analyse_texts(*snapshots).findings if finding.verdict == "breaks"]
    assert found == (["field-order"] if breaks else [])
