"""The steps of one write transaction."""
