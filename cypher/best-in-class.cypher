// The best scores in a size class
// The three best models of `min_params` to `max_params` on each leaderboard, with the date of each score.
// :param min_params => 0
// :param max_params => 8000000000
MATCH (model:Model)-[result:EVALUATED_ON]->(board:Dataset)
WHERE result.llmkg_id IS NOT NULL AND result.score IS NOT NULL AND $min_params <= model.params <= $max_params
WITH board, model, result ORDER BY result.score DESC, model.name
WITH board, collect({model: model, result: result})[..3] AS leaders
UNWIND leaders AS leader
RETURN board.name AS leaderboard, leader.model.name AS model, leader.model.params AS params,
    leader.model.params_estimated AS estimated, leader.result.score AS score, leader.result.date AS date
ORDER BY leaderboard, score DESC, model
