"""Finds the valid sites that depend on an edit: its callers, and theirs."""
