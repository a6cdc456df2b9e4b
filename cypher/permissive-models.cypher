// Small models under Apache or MIT
// Models of a known size up to `max_params`, largest first. `commercial_use` is false where an ancestor forbids it;
// `restricted-ancestry` also lists the conditions that ancestors set.
// :param max_params => 8000000000
MATCH (model:Model)-[:LICENSED_UNDER]->(licence:License)
WHERE model.llmkg_id IS NOT NULL AND licence.spdx IN ['Apache-2.0', 'MIT'] AND model.params <= $max_params
WITH DISTINCT model
RETURN model.name AS model, model.params AS params,
    COLLECT { MATCH (model)-[:LICENSED_UNDER]->(other) RETURN other.name ORDER BY other.name } AS licences,
    model.commercial_use AS commercial_use
ORDER BY params DESC, model
