// The base models most built upon
// How many models take their weights directly from each family. Teachers, borrowed designs and the family's own
// variants do not count.
MATCH (derived:Model)-[step:BASED_ON]->(model:Model)
WHERE step.llmkg_id IS NOT NULL AND NOT coalesce(step.kind, '') IN ['distilled', 'design']
MATCH (model)-[:VARIANT_OF*0..]->(family) WHERE NOT EXISTS { (family)-[:VARIANT_OF]->() }
WITH family, derived WHERE NOT EXISTS { (derived)-[:VARIANT_OF*0..]->(family) }
WITH family, count(DISTINCT derived) AS derived_models
RETURN family.name AS base, derived_models,
    COLLECT { MATCH (family)-[:DEVELOPED_BY]->(other) RETURN other.name ORDER BY other.name } AS developers
ORDER BY derived_models DESC, base
