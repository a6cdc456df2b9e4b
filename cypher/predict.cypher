// Likely answers about a model
// Guesses, not facts: the ten best tails by the embedding model's own score. `relation` is a relationship type,
// `open_source`, `size_class` or `year`. Run `llmkg embed` first.
// :param model => "Llama 2"
// :param relation => "developed_by"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (model:Entity {llmkg_id: alias.entity}) USING INDEX SEEK model:Entity(llmkg_id)
MATCH (vectors:VectorSet {llmkg_id: 'vectors'}), (relation:RelationVector {llmkg_id: toLower($relation)})
WHERE model.embedding IS NOT NULL AND model.llmkg_id STARTS WITH relation.head_kind + ':'
WITH model, vectors, relation, model.embedding AS h, relation.forward AS r, range(0, vectors.dim - 1) AS axes
// ComplEx and RotatE multiply complex numbers, stored as a real part and then an imaginary one.
WITH model, vectors, relation, axes, [i IN axes | CASE
    WHEN vectors.model = 'transe' THEN h[i] + r[i]
    WHEN i % 2 = 0 THEN h[i] * r[i] - h[i + 1] * r[i + 1]
    ELSE h[i] * r[i - 1] + h[i - 1] * r[i]
END] AS query
CALL (relation) {
    MATCH (answer:Entity) WHERE answer.llmkg_id STARTS WITH relation.tail_kind + ':' RETURN answer
    UNION ALL
    MATCH (answer:ValueVector) WHERE answer.llmkg_id STARTS WITH relation.tail_kind + ':' RETURN answer
}
WITH model, vectors, axes, query, answer, answer.embedding AS t
WHERE t IS NOT NULL AND answer <> model
RETURN answer.name AS name, round(CASE vectors.metric
    WHEN 'dot' THEN reduce(total = 0.0, i IN axes | total + query[i] * t[i])
    WHEN 'l1' THEN -reduce(total = 0.0, i IN axes | total + abs(query[i] - t[i]))
    ELSE -sqrt(reduce(total = 0.0, i IN axes | total + (query[i] - t[i]) ^ 2))
END, 4) AS score
ORDER BY score DESC, name LIMIT 10
