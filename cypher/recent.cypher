// What came out lately
// Models released in the last `days` days, newest first. A date known only to the year is left out.
// :param days => 90
MATCH (model:Model)
WHERE model.llmkg_id IS NOT NULL AND model.released_precision <> 'year'
    AND date() - duration({days: $days}) <= model.released <= date()
RETURN left(toString(model.released), CASE model.released_precision WHEN 'year' THEN 4 WHEN 'month' THEN 7 ELSE 10 END) AS released,
    model.name AS model,
    COLLECT { MATCH (model)-[:DEVELOPED_BY]->(other) RETURN other.name ORDER BY other.name } AS developers,
    model.params AS params, model.access AS access
ORDER BY released DESC, model
