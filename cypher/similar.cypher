// Models like this one
// The ten nearest models by the cosine of their vectors, with the neighbours that they share. Run `llmkg embed` first.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (model:Entity {llmkg_id: alias.entity}) USING INDEX SEEK model:Entity(llmkg_id)
WHERE model:Model AND model.embedding IS NOT NULL
MATCH (other:Model)
WHERE other.llmkg_id IS NOT NULL AND other.embedding IS NOT NULL AND other <> model
WITH model, other, 2 * vector.similarity.cosine(model.embedding, other.embedding) - 1 AS score
ORDER BY score DESC, other.name LIMIT 10
RETURN other.name AS name, round(score, 4) AS score,
    COLLECT { MATCH (model)-->(both:Entity)<--(other) WHERE both.llmkg_id IS NOT NULL
              RETURN DISTINCT both.name ORDER BY both.name } AS shared
