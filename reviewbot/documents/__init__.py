"""Documents, from the repository or from outside it, and their links to symbols."""
