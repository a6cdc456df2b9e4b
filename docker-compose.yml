# The same Neo4j as `llmkg db start`, for those who prefer Docker. See docs/database.md.
services:
  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 characters or more}"
      NEO4J_db_query_default__language: CYPHER_5
      NEO4J_server_memory_heap_max__size: 4G
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
    volumes:
      - graph:/data
    healthcheck:
      # cypher-shell reads the password from its environment, which no process list shows.
      test: ["CMD-SHELL", 'NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell -u neo4j "RETURN 1"']
      interval: 30s
      timeout: 20s
      retries: 5
      start_period: 60s

volumes:
  graph:
