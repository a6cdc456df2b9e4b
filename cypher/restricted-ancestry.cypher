// Permissive models with a restricted ancestor
// Their own licence asks for attribution at most, but they inherit weights under one that forbids commercial use or
// sets further conditions.
MATCH (model:Model)-[:LICENSED_UNDER]->(own:License)
WHERE model.llmkg_id IS NOT NULL AND own.commercial_use AND all(term IN own.conditions WHERE term = 'attribution')
MATCH (model) ((child)-[step:BASED_ON|VARIANT_OF]->()
    WHERE (step:BASED_ON OR NOT EXISTS { (child)-[:BASED_ON]->() })
        AND NOT coalesce(step.kind, '') IN ['distilled', 'design'])+ (ancestor)
WHERE step[-1]:BASED_ON
MATCH (ancestor)-[:LICENSED_UNDER]->(licence)
WHERE NOT licence.commercial_use OR any(term IN licence.conditions WHERE term <> 'attribution')
RETURN DISTINCT model.name AS model, own.name AS licence, ancestor.name AS ancestor, licence.name AS ancestor_licence,
    CASE WHEN NOT licence.commercial_use THEN 'no commercial use' ELSE 'conditions' END AS restriction
ORDER BY restriction DESC, model, ancestor, ancestor_licence, licence
