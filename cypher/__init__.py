"""Saved Cypher queries and the Browser style."""
