"""Frameworks for Go."""
