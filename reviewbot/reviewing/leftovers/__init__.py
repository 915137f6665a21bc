"""Finds the names that outlive their definitions, in any text file and with no knowledge of a framework."""
