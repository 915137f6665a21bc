"""From a site to what it means. It does no I/O of its own and names no language."""
