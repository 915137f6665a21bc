"""Ways to show a review. None of them decides anything about it."""
