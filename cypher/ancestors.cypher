// A model's bases and teachers
// Each step up from the model and its variants. A base gives weights, a teacher outputs, and a design neither.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
MATCH path = (model) ((child)-[step:BASED_ON|VARIANT_OF]->() WHERE step:BASED_ON OR NOT EXISTS { (child)-[:BASED_ON]->() })*
    (derived)-[link:BASED_ON]->(ancestor:Model)
WHERE ancestor.llmkg_id IS NOT NULL
WITH derived, link, ancestor, min(size([each IN relationships(path) WHERE each:BASED_ON])) AS depth
RETURN depth, derived.name AS model,
    CASE link.kind WHEN 'distilled' THEN 'teacher' WHEN 'design' THEN 'design' ELSE 'base' END AS role,
    ancestor.name AS ancestor, link.kind AS kind, link.sources[0] AS source
ORDER BY depth, model, role, ancestor
