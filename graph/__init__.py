"""Run or reach Neo4j, write claims, decide facts and read them."""
