"""Text to claims: label, train, tag, relate, evaluate."""
