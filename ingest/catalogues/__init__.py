"""Structured catalogues: one table reader, and a column mapping for each publisher."""
