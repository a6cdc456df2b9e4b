// What an organization has released
// Its models and those of its labs and subsidiaries, oldest first; those with no known date come last.
// :param organization => "OpenAI"
MATCH (alias:Alias {text: replace(replace(replace(toLower($organization), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (organization:Entity {llmkg_id: alias.entity}) USING INDEX SEEK organization:Entity(llmkg_id) WHERE 'Organization' IN labels(organization)
WITH organization ORDER BY organization.name <> $organization, organization.llmkg_id LIMIT 1
MATCH (organization)<-[:PART_OF*0..]-(lab)<-[:DEVELOPED_BY]-(model:Model)
WHERE model.llmkg_id IS NOT NULL
WITH DISTINCT model, lab ORDER BY lab.name
WITH model, collect(lab.name) AS labs
RETURN left(toString(model.released), CASE model.released_precision WHEN 'year' THEN 4 WHEN 'month' THEN 7 ELSE 10 END) AS released,
    model.name AS model, labs AS developers, model.params AS params, model.access AS access
ORDER BY released, model
