// The nearest entities of any kind
// An approximate search of the vector index, which stays quick in a very large graph. Run `llmkg embed` first.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (model:Entity {llmkg_id: alias.entity}) USING INDEX SEEK model:Entity(llmkg_id)
WHERE model.embedding IS NOT NULL
CALL db.index.vector.queryNodes('vector_index_Entity_embedding', 50, model.embedding) YIELD node, score
WHERE node.llmkg_id IS NOT NULL AND node <> model
RETURN node.name AS name, split(node.llmkg_id, ':')[0] AS kind, round(2 * score - 1, 4) AS score
ORDER BY score DESC, name LIMIT 10
