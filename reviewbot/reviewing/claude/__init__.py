"""Claude's second opinion on the top callers. It is off unless the operator asks, since it sends code out."""
