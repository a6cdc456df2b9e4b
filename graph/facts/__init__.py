"""From claims to entities and facts. Pure functions, so that the order of writes cannot matter."""
