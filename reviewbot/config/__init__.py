"""Settings: the repository's policy, within what the operator allows."""

from reviewbot.config.loading import load_settings
from reviewbot.config.settings import ExtraLanguage, FailOn, Policy, Settings

__all__ = ["ExtraLanguage", "FailOn", "Policy", "Settings", "load_settings"]
