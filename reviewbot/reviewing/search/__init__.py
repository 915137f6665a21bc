"""Finds the sites that an edit may have made invalid."""
