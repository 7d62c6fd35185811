-- Who held which villages, at even steps through the round? The eight largest alliances have a colour.
WITH tags AS (
    SELECT alliance_id, arg_max(tag, position) AS tag FROM alliance_history GROUP BY 1
),
largest AS (
    SELECT
        alliance_id,
        if(count(*) OVER (PARTITION BY tag) = 1, tag, tag || ' #' || alliance_id) AS alliance
    FROM alliance_days JOIN tags USING (alliance_id)
    GROUP BY alliance_id, tag
    ORDER BY max(population) DESC, alliance_id
    LIMIT 8
),
moments AS (SELECT DISTINCT as_of_ms * step // 12 AS moment FROM world, range(13) AS steps(step))
SELECT moment, x, y, population, player_name, alliance
FROM (FROM moments, map_at(moment)) LEFT JOIN largest USING (alliance_id)
WHERE kind = 'player_village'
ORDER BY moment, x, y;
