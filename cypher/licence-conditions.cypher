// User caps and other conditions
// One row for each condition of the model's own licences. `llmkg licence` adds what its ancestors impose.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
OPTIONAL MATCH (model)-[:LICENSED_UNDER]->(licence)
WITH licence, model ORDER BY model <> family, model.name
WITH licence, collect(model.name) AS models
UNWIND CASE
    WHEN licence.conditions IS NULL THEN ['unknown']
    WHEN licence.conditions = [] THEN ['none recorded']
    ELSE licence.conditions
END AS condition
RETURN licence.name AS licence, licence.commercial_use AS commercial_use, condition, models
ORDER BY licence, condition
