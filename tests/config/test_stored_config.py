"""Every key that release 0.1.0 read, and what it made of them. Never regenerate the samples."""

import json
from pathlib import Path

import msgspec

from reviewbot.config import load_settings

SAMPLES = Path(__file__).parents[2] / "fixtures/config"


def test_every_key_of_the_first_release_keeps_its_value():
    environ = {"REVIEWBOT_USER_CONFIG": str(SAMPLES / "user-format-1.toml")}
    files = {".reviewbot.toml": (SAMPLES / "policy-format-1.toml").read_bytes()}
    settings = json.loads(msgspec.json.encode(load_settings(files.get, environ=environ)))
    expected = json.loads((SAMPLES / "settings-format-1.json").read_bytes())
    assert {key: settings[key] for key in expected} == expected
