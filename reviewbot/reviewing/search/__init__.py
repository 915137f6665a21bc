"""Finds the sites that depend on an edit."""
