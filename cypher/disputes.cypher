// Where sources disagree
// Each outvoted value beside the accepted ones.
MATCH (rival:Fact) WHERE rival.llmkg_id IS NOT NULL AND rival.status = 'disputed' AND rival.inherited_from IS NULL
MATCH (entity:Entity {llmkg_id: rival.subject}) USING INDEX SEEK entity:Entity(llmkg_id)
MATCH (claim:Claim {llmkg_id: rival.claims[0]}) USING INDEX SEEK claim:Claim(llmkg_id)
RETURN entity.name AS name, rival.predicate AS predicate, COLLECT {
        MATCH (fact:Fact {subject: rival.subject}) USING INDEX SEEK fact:Fact(subject) WHERE fact.predicate = rival.predicate AND fact.status = 'accepted'
        RETURN fact.value ORDER BY fact.value
    } AS accepted,
    rival.value AS disputed, claim.uri AS source
ORDER BY name, predicate, disputed
