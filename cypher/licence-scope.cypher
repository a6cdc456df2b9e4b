// Weights, or only code?
// The licence of the weights beside any that covers the code alone. An empty cell is unknown.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
RETURN model.name AS model,
    COLLECT { MATCH (model)-[:LICENSED_UNDER]->(other) RETURN other.name ORDER BY other.name } AS weights_licence,
    model.code_license AS code_licence, model.access AS access
ORDER BY model
