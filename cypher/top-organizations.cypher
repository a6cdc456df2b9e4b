// Who releases most
// Organizations that nobody owns, with their labs and subsidiaries counted in. `families` counts a model and its
// variants once.
MATCH (model:Model)-[:DEVELOPED_BY]->(lab)-[:PART_OF*0..]->(owner:Organization)
WHERE model.llmkg_id IS NOT NULL AND owner.llmkg_id IS NOT NULL AND NOT EXISTS { (owner)-[:PART_OF]->() }
MATCH (model)-[:VARIANT_OF*0..]->(family) WHERE NOT EXISTS { (family)-[:VARIANT_OF]->() }
WITH owner, lab, model, family ORDER BY lab.name
WITH owner, count(DISTINCT family) AS families, count(DISTINCT model) AS models, collect(DISTINCT lab.name) AS labs
RETURN owner.name AS organization, families, models, [lab IN labs WHERE lab <> owner.name] AS including
ORDER BY families DESC, models DESC, organization
