// Models for a task, with their papers
// Those with a paper in the graph come first, then the newest.
// :param task => "code generation"
MATCH (alias:Alias {text: replace(replace(replace(toLower($task), ' ', ''), '-', ''), '_', '')})
USING INDEX SEEK alias:Alias(text)
MATCH (task:Entity {llmkg_id: alias.entity}) USING INDEX SEEK task:Entity(llmkg_id) WHERE 'Task' IN labels(task)
WITH task ORDER BY task.name <> $task, task.llmkg_id LIMIT 1
MATCH (task)<-[:USED_FOR]-(model:Model) WHERE model.llmkg_id IS NOT NULL
WITH model, COLLECT { MATCH (model)-[:INTRODUCED_IN]->(paper) RETURN paper ORDER BY paper.uri } AS papers
RETURN model.name AS model,
    left(toString(model.released), CASE model.released_precision WHEN 'year' THEN 4 WHEN 'month' THEN 7 ELSE 10 END) AS released,
    [paper IN papers | paper.title] AS titles, [paper IN papers | paper.uri] AS papers
ORDER BY size(papers) = 0, coalesce(released, '') DESC, model
