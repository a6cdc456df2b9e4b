// Who founded and owns a lab
// Its founders, founding date and place, its owners from the nearest up, and its own labs.
// :param organization => "OpenAI"
MATCH (alias:Alias {text: replace(replace(replace(toLower($organization), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (organization:Entity {llmkg_id: alias.entity}) USING INDEX SEEK organization:Entity(llmkg_id) WHERE 'Organization' IN labels(organization)
WITH organization ORDER BY organization.name <> $organization, organization.llmkg_id LIMIT 1
RETURN organization.name AS organization,
    left(toString(organization.founded), CASE organization.founded_precision WHEN 'year' THEN 4 WHEN 'month' THEN 7 ELSE 10 END) AS founded,
    COLLECT { MATCH (organization)-[:FOUNDED_BY]->(other) RETURN other.name ORDER BY other.name } AS founders,
    COLLECT { MATCH (organization)-[:LOCATED_IN]->(other) RETURN other.name ORDER BY other.name } AS located_in,
    COLLECT {
        MATCH path = (organization)-[:PART_OF*]->(owner)
        WITH owner, min(length(path)) AS steps RETURN owner.name ORDER BY steps, owner.name
    } AS owners,
    COLLECT { MATCH (organization)<-[:PART_OF]-(other) RETURN other.name ORDER BY other.name } AS labs
