-- How unequal is the population on each day? A Gini of 0 is even, and 1 is all in one hand.
WITH ranked AS (
    SELECT
        day,
        population,
        row_number() OVER (PARTITION BY day ORDER BY population) AS place,
        count(*) OVER (PARTITION BY day) AS players
    FROM player_days
    WHERE villages > 0
)
SELECT
    day,
    players,
    round(sum((2 * place - players - 1) * population) / (players * sum(population)), 3) AS gini,
    round(sum(population) FILTER (place > 0.9 * players) / sum(population), 3) AS top_tenth_share
FROM ranked
GROUP BY day, players
ORDER BY day;
