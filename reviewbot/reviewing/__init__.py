"""From two graphs to changes and findings."""
