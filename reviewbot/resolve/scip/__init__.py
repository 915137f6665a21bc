"""A compiler's own index, in the SCIP format, as a second source of edges."""
