// Where models come from
// By the developer's country, or else its nearest owner's. A joint model counts for each country; `families` counts
// a model and its variants once.
MATCH (lab:Organization) WHERE lab.llmkg_id IS NOT NULL
WITH lab, head(COLLECT {
    MATCH path = (lab)-[:PART_OF*0..]->(owner) WHERE owner.country IS NOT NULL
    RETURN owner.country ORDER BY length(path), owner.country
}) AS country
MATCH (lab)<-[:DEVELOPED_BY]-(model:Model) WHERE model.llmkg_id IS NOT NULL
MATCH (model)-[:VARIANT_OF*0..]->(family) WHERE NOT EXISTS { (family)-[:VARIANT_OF]->() }
RETURN coalesce(country, 'unknown') AS country, count(DISTINCT family) AS families, count(DISTINCT model) AS models,
    count(DISTINCT lab) AS organizations
ORDER BY country = 'unknown', families DESC, country
