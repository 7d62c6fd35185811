-- How did the population of the eight alliances that grew largest change?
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
)
SELECT day, alliance, population
FROM alliance_days JOIN largest USING (alliance_id)
ORDER BY day, alliance;
