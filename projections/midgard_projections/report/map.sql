-- Who held which villages, at 13 moments of the round? The eight largest alliances have a colour.
WITH largest AS (
    SELECT alliance_id FROM alliance_days GROUP BY 1 ORDER BY max(population) DESC, 1 LIMIT 8
),
moments AS (SELECT DISTINCT as_of_ms * step // 12 AS moment FROM world, range(13) AS steps(step))
SELECT
    moment, x, y, population, player_name,
    if(alliance_id IN (FROM largest), alliance_tag || ' #' || alliance_id, NULL) AS alliance
FROM moments, map_at(moment)
WHERE kind = 'player_village'
ORDER BY moment, x, y;
