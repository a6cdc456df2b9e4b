// The open share, year by year
// Of the families that released in each year, how many published weights. Unknown ones are left out of the share.
MATCH (model:Model) WHERE model.llmkg_id IS NOT NULL AND model.released IS NOT NULL
MATCH (model)-[:VARIANT_OF*0..]->(family) WHERE NOT EXISTS { (family)-[:VARIANT_OF]->() }
WITH model.released.year AS year, family, max(model.open_source) AS is_open
WITH year, count(CASE WHEN is_open THEN 1 END) AS open, count(CASE WHEN NOT is_open THEN 1 END) AS closed,
    count(CASE WHEN is_open IS NULL THEN 1 END) AS unknown
RETURN year, open, closed, unknown,
    CASE WHEN open + closed > 0 THEN round(100.0 * open / (open + closed), 1) END AS open_percent
ORDER BY year
