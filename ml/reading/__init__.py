"""A Document to claims: which sentences to read, who "we" are, and what is sure enough to keep."""
