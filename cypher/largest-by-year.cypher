// The largest model of each year
// By total parameters, with whether a source marks the size as an estimate.
MATCH (model:Model) WHERE model.llmkg_id IS NOT NULL AND model.released IS NOT NULL AND model.params IS NOT NULL
WITH model ORDER BY model.params DESC, model.released, model.name
WITH model.released.year AS year, collect(model)[0] AS model
RETURN year, model.name AS model, model.params AS params,
    CASE WHEN model.params_estimated THEN 'estimated' ELSE 'stated' END AS size_is,
    COLLECT { MATCH (model)-[:DEVELOPED_BY]->(other) RETURN other.name ORDER BY other.name } AS developers
ORDER BY year
