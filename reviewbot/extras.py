"""Checks for the optional packages that the base install leaves out."""

from importlib.util import find_spec

from reviewbot.errors import MissingExtraError


def installed(*modules: str) -> bool:
    return all(find_spec(module) is not None for module in modules)


def require(feature: str, extra: str, *modules: str) -> None:
    """Raise an error that names the extra to install, unless all these top-level modules can be imported."""
    if not installed(*modules):
        raise MissingExtraError(feature, extra)
