"""Reviews a repository's code against the difference between two releases of a dependency."""
