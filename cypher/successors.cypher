// What replaces a model
// Its successors and theirs, nearest first. A variant is also replaced by its family's successor.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (asked:Entity {llmkg_id: alias.entity}) USING INDEX SEEK asked:Entity(llmkg_id) WHERE 'Model' IN labels(asked)
WITH asked ORDER BY asked.name <> $model, asked.llmkg_id LIMIT 1
CALL (asked) {
    MATCH (asked)<-[:VARIANT_OF*0..]-(model) RETURN model
    UNION MATCH (asked)-[:VARIANT_OF*]->(model) RETURN model
}
MATCH path = (model)<-[:SUCCEEDS*]-(successor:Model) WHERE successor.llmkg_id IS NOT NULL
WITH successor, path ORDER BY length(path), nodes(path)[-2].name
WITH successor, collect(path)[0] AS path
RETURN successor.name AS successor, nodes(path)[-2].name AS replaces, length(path) AS generations,
    left(toString(successor.released), CASE successor.released_precision WHEN 'year' THEN 4 WHEN 'month' THEN 7 ELSE 10 END) AS released,
    relationships(path)[-1].sources[0] AS source
ORDER BY generations, successor
