"""Commits and working trees as maps from path to blob, read through the git command. Nothing is checked out."""
