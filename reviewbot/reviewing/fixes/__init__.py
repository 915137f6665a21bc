"""Gathers the repairs that rules propose, and offers those that mend the code."""
