"""Finds what a change breaks in other repositories that use this one's packages."""
