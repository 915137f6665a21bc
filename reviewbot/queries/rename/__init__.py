"""Renaming a symbol: find its sites, prove that every name still means what it did, and only then write."""
