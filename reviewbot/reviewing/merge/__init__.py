"""What breaks only once the head and a base branch that has moved on are merged."""
