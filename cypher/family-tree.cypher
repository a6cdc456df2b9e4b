// Picture: a family tree
// A model with its developers, licence, bases and successors, then the best connected of its variants and the models
// that take its weights, up to 30. Double-click a node for more.
// :param model => "Llama 2"
MATCH (alias:Alias {text: replace(replace(replace(toLower($model), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (family:Entity {llmkg_id: alias.entity}) USING INDEX SEEK family:Entity(llmkg_id) WHERE 'Model' IN labels(family)
WITH family ORDER BY family.name <> $model, family.llmkg_id LIMIT 1
CALL (family) {
    MATCH path = (family)-[:DEVELOPED_BY|LICENSED_UNDER|BASED_ON|SUCCEEDS|INTRODUCED_IN]->() RETURN path
    UNION MATCH path = (family)<-[:SUCCEEDS]-() RETURN path
    UNION MATCH path = (family)<-[:VARIANT_OF]-() RETURN path
    UNION MATCH path = (family)<-[:VARIANT_OF]-*() (()<-[step:BASED_ON]-()
        WHERE NOT coalesce(step.kind, '') IN ['distilled', 'design'])+ RETURN path
}
WITH path WHERE all(node IN nodes(path) WHERE node.llmkg_id IS NOT NULL)
WITH path, nodes(path)[-1] AS relative ORDER BY length(path), [node IN nodes(path) | node.name]
WITH relative, collect(path)[0] AS path
ORDER BY startNode(relationships(path)[0]) = nodes(path)[0] OR relationships(path)[0]:SUCCEEDS DESC,
    COUNT { (relative)--() } DESC, relative.name
LIMIT 30
RETURN path ORDER BY length(path), [node IN nodes(path) | node.name]
