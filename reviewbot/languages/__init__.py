"""Each language as data for the resolver: an extractor, rules, a module map and a prelude."""
