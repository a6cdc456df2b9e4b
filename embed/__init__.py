"""Triples to vectors: train, evaluate, write back, predict."""
