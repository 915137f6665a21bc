"""A snapshot as nodes and edges, worked out on demand."""
