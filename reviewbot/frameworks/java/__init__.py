"""Frameworks for Java."""
