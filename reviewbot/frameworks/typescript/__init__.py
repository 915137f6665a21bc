"""Frameworks for TypeScript and JavaScript."""
