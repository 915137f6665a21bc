"""The tests from which a path leads to a change, and the commands that run them."""
