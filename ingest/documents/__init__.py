"""Bytes to a Document: its cleaned text, in which a line is a paragraph, and what it says of itself."""
