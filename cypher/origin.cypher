// A new model, or a copy?
// Whether a model is a quantised copy, is derived in another way, or has no known base, with the evidence.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
OPTIONAL MATCH (model) ((child)-[:VARIANT_OF]->() WHERE NOT EXISTS { (child)-[:BASED_ON]->() })*
    ()-[link:BASED_ON]->(base)
RETURN model.name AS model,
    CASE
        WHEN link IS NULL THEN 'no known base'
        WHEN link.kind = 'quantized' THEN 'quantised copy'
        WHEN link.kind IN ['distilled', 'design'] THEN 'takes no weights from it'
        ELSE 'derived'
    END AS verdict,
    base.name AS base, link.kind AS kind, link.sources[0] AS source
ORDER BY model, base
