// Picture: a family tree
// A model with its variants, predecessors and successors, developers, and the models that take its weights.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
MATCH (family:Entity {llmkg_id: alias.entity}) WHERE alias.entity STARTS WITH 'Model:'
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
CALL (family) {
    MATCH path = (family)-[:DEVELOPED_BY|LICENSED_UNDER|BASED_ON|SUCCEEDS]->() RETURN path
    UNION MATCH path = (family)<-[:SUCCEEDS]-() RETURN path
    UNION MATCH path = (family)<-[:VARIANT_OF]-() RETURN path
    UNION MATCH path = (family)<-[:VARIANT_OF]-*() (()<-[step:BASED_ON]-()
        WHERE NOT coalesce(step.kind, '') IN ['distilled', 'design'])+ RETURN path
}
WITH path WHERE all(node IN nodes(path) WHERE node.llmkg_id IS NOT NULL)
RETURN path ORDER BY length(path), [node IN nodes(path) | node.name] LIMIT 150
