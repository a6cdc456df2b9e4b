// Who says so, and who disagrees
// Every claim about one predicate of a model and its variants, whether or not it was accepted.
// :param model => "Llama 2"
// :param predicate => "developed_by"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
MATCH (fact:Fact {subject: model.llmkg_id}) USING INDEX SEEK fact:Fact(subject)
WHERE fact.predicate = toLower($predicate) AND (model = family OR fact.inherited_from IS NULL)
OPTIONAL MATCH (other:Entity {llmkg_id: fact.object}) USING INDEX SEEK other:Entity(llmkg_id)
UNWIND fact.claims AS id
MATCH (claim:Claim {llmkg_id: id}) USING INDEX SEEK claim:Claim(llmkg_id)
RETURN model.name AS model, coalesce(other.name, fact.value) AS value, fact.status AS status, claim.uri AS source,
    claim.page AS page, claim.quote AS quote
ORDER BY model, status, value, source, page, quote
