// The triples behind the vectors
// Every accepted fact between entities, with openness, size class and year as triples too. An entity with no fact
// gets one triple for its kind, so that it still has a vector. `heads` is a list of ids, or null for the whole graph.
// :param heads => null
MATCH (head:Entity)
WHERE head.llmkg_id IS NOT NULL AND ($heads IS NULL OR head.llmkg_id IN $heads)
WITH head,
    [(head)-[fact]->(tail:Entity) WHERE fact.llmkg_id IS NOT NULL | [toLower(type(fact)), tail.llmkg_id]]
    + [value IN [
        ['open_source', CASE head.open_source WHEN true THEN 'open' WHEN false THEN 'closed' END],
        ['year', toString(head.released.year)],
        ['size_class', CASE
            WHEN head.params < 1e9 THEN 'under 1B'
            WHEN head.params < 4e9 THEN '1B to 4B'
            WHEN head.params < 1e10 THEN '4B to 10B'
            WHEN head.params < 4e10 THEN '10B to 40B'
            WHEN head.params < 1e11 THEN '40B to 100B'
            WHEN head.params >= 1e11 THEN '100B or more'
        END]
    ] WHERE value[1] IS NOT NULL | [value[0], value[0] + ':' + value[1]]] AS facts
UNWIND CASE
    WHEN size(facts) > 0 OR EXISTS { (head)<-[fact]-() WHERE fact.llmkg_id IS NOT NULL } THEN facts
    ELSE [['kind', 'kind:' + split(head.llmkg_id, ':')[0]]]
END AS fact
RETURN head.llmkg_id AS head, fact[0] AS relation, fact[1] AS tail
