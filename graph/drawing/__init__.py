"""Pictures of the graph that need no server to look at."""
