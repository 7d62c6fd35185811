-- Of those who joined on each day, what share still sent orders 1, 7 and 14 days later? NULL until that day is over.
WITH days AS (
    SELECT *, min(day) OVER (PARTITION BY player_id) AS joined FROM player_days
)
SELECT
    joined AS joining_day,
    count(*) FILTER (day = joined) AS players,
    round(avg((orders > 0)::INT) FILTER (is_over AND day = joined + 1), 2) AS day_1,
    round(avg((orders > 0)::INT) FILTER (is_over AND day = joined + 7), 2) AS day_7,
    round(avg((orders > 0)::INT) FILTER (is_over AND day = joined + 14), 2) AS day_14
FROM days
GROUP BY joined
ORDER BY joined;
