// The licence on a given day
// What this graph held at the end of `day` (UTC), rewound through its change log. It knows nothing of the time before
// the model was first loaded.
// :param model => "Llama 2"
// :param day => "2027-01-02"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
MATCH (family)<-[:VARIANT_OF*0..]-(model:Model) WHERE model.llmkg_id IS NOT NULL
WITH collect(model) AS models, collect(model.llmkg_id) AS ids
WITH models, COLLECT {
    MATCH (change:Change)
    WHERE change.at >= datetime({date: date($day), timezone: 'Z'}) + duration('P1D')
        AND change.entity IN ids AND change.change <> 'new dispute'
        AND (change.predicate = 'licensed_under' OR change.change = 'new model')
    RETURN change ORDER BY change.at DESC
} AS changes
UNWIND models AS model
WITH model, [change IN changes WHERE change.entity = model.llmkg_id] AS later,
    COLLECT { MATCH (model)-[:LICENSED_UNDER]->(other) RETURN other.name ORDER BY other.name } AS today
RETURN model.name AS model,
    CASE WHEN any(change IN later WHERE change.change = 'new model') THEN ['not in the graph yet']
    ELSE reduce(held = today, change IN later |
        [name IN held + split(change.old, '; ') WHERE name <> '' AND NOT name IN split(change.new, '; ')])
    END AS on_that_day,
    today
ORDER BY model
