"""Neo4j Community, run from its jars for users who have no server of their own."""
