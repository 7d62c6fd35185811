-- At which hours of the day (UTC) do players send their orders?
SELECT hour(at_time) AS hour, count(*) AS orders, count(DISTINCT player_id) AS players
FROM orders
WHERE player_id IS NOT NULL
GROUP BY hour
ORDER BY hour;
