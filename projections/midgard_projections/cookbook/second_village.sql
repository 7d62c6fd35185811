-- How many days do players take from their first village to their second?
WITH foundings AS (
    SELECT player_id, list(at_ms ORDER BY position) AS times
    FROM ownership_changes
    WHERE change = 'founded'
    GROUP BY player_id
)
SELECT (times[2] - times[1]) // 86_400_000 AS days, count(*) AS players
FROM foundings
WHERE len(times) >= 2
GROUP BY days
ORDER BY days;
