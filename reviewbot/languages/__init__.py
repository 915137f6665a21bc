"""Each language as data for the resolver: an extractor, traits, a module map and a prelude."""
