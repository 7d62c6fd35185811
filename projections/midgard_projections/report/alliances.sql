-- How did the population of the eight alliances that grew largest change?
WITH largest AS (
    SELECT alliance_id FROM alliance_days GROUP BY 1 ORDER BY max(population) DESC, 1 LIMIT 8
),
tags AS (SELECT alliance_id, arg_max(tag, position) AS tag FROM alliance_history GROUP BY 1)
SELECT day, tag || ' #' || alliance_id AS alliance, population
FROM alliance_days JOIN largest USING (alliance_id) JOIN tags USING (alliance_id)
ORDER BY day, alliance;
