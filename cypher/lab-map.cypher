// Picture: a lab and its models
// An organization with its owner, labs and founders, and its 30 newest model families.
// :param organization => "OpenAI"
MATCH (alias:Alias {text: replace(replace(replace(toLower($organization), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (organization:Entity {llmkg_id: alias.entity}) USING INDEX SEEK organization:Entity(llmkg_id) WHERE 'Organization' IN labels(organization)
WITH organization ORDER BY organization.name <> $organization, organization.llmkg_id LIMIT 1
CALL (organization) {
    MATCH path = (organization)-[:PART_OF|FOUNDED_BY|LOCATED_IN]-() RETURN path
    UNION
    MATCH path = (organization)<-[:PART_OF*0..]-()<-[:DEVELOPED_BY]-(model)
    WHERE NOT EXISTS { (model)-[:VARIANT_OF]->() }
    RETURN path ORDER BY coalesce(model.released, date('0001-01-01')) DESC, model.name LIMIT 30
}
WITH path WHERE all(node IN nodes(path) WHERE node.llmkg_id IS NOT NULL)
RETURN path ORDER BY length(path), [node IN nodes(path) | node.name]
