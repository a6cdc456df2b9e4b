"""A knowledge graph of large language models, with the evidence for every fact."""
