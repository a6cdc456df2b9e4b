// Models trained on a dataset
// Directly, as a variant of a family that was, or through the weights of a base.
// :param dataset => "The Pile"
MATCH (alias:Alias {text: replace(replace(replace(toLower($dataset), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (dataset:Entity {llmkg_id: alias.entity}) USING INDEX SEEK dataset:Entity(llmkg_id) WHERE 'Dataset' IN labels(dataset)
WITH dataset ORDER BY dataset.name <> $dataset, dataset.llmkg_id LIMIT 1
MATCH (dataset)<-[:TRAINED_ON]-(first)
MATCH path = (first) (()<-[step:BASED_ON|VARIANT_OF]-(child)
    WHERE (step:BASED_ON OR NOT EXISTS { (child)-[:BASED_ON]->() } OR EXISTS { (child)-[:VARIANT_OF]->(first) })
        AND NOT coalesce(step.kind, '') IN ['distilled', 'design'])* (model:Model)
WHERE model.llmkg_id IS NOT NULL
WITH model, first, length(path) AS steps, any(link IN step WHERE link:BASED_ON) AS derived
ORDER BY derived, steps, first.name
WITH model, collect(CASE WHEN derived THEN 'through its base' WHEN steps > 0 THEN 'as a variant' ELSE 'directly' END)[0]
    AS how, collect(CASE WHEN steps > 0 THEN first.name ELSE '' END)[0] AS via
RETURN model.name AS model, how, nullIf(via, '') AS via
ORDER BY how <> 'directly', how, model
