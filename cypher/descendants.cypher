// What derives from a model
// Every model built on this one or on its variants, at any depth, with the nearest step of the way.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
MATCH (root:Entity {llmkg_id: alias.entity})
MATCH (root)<-[:VARIANT_OF|BASED_ON*0..]-(base:Model)
WITH DISTINCT base
MATCH (base)<-[step:BASED_ON]-(derived:Model)
MATCH (derived)<-[:VARIANT_OF*0..]-(model:Model)
WHERE model.llmkg_id IS NOT NULL
WITH model, base, step, derived ORDER BY model <> derived, base.name
WITH model, collect({base: base.name, kind: step.kind, source: step.sources[0]})[0] AS nearest
RETURN model.name AS model, nearest.base AS base, nearest.kind AS kind, nearest.source AS source
ORDER BY model
