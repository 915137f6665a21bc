"""A diff shows what changed; reviewbot shows who depended on it."""
