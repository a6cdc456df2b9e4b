// What derives from a model
// Every model built on this one or on its variants, at any depth. A variant that names no base has its family's.
// `has_its_weights` is false where each way leads through a teacher or a borrowed design.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
MATCH path = (model)<-[:BASED_ON]-()
    (()<-[step:BASED_ON|VARIANT_OF]-(child) WHERE step:BASED_ON OR NOT EXISTS { (child)-[:BASED_ON]->() })* (derived:Model)
WHERE derived.llmkg_id IS NOT NULL AND derived <> family
WITH derived, [step IN relationships(path) WHERE step:BASED_ON] AS steps
WITH derived, steps, all(step IN steps WHERE NOT coalesce(step.kind, '') IN ['distilled', 'design']) AS has_its_weights
ORDER BY has_its_weights DESC, size(steps), endNode(steps[-1]).name
WITH derived, collect(steps)[0] AS steps, max(has_its_weights) AS has_its_weights
RETURN derived.name AS model, size(steps) AS depth, endNode(steps[-1]).name AS base, steps[-1].kind AS kind,
    has_its_weights
ORDER BY depth, model
