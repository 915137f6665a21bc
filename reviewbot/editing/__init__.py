"""Editing files without changing their other bytes, and writing all of them or none."""
