-- Which refusals are the commonest, and of which commands?
SELECT refusal, type AS command, count(*) AS times, count(DISTINCT player_id) AS players
FROM orders
WHERE outcome = 'refused'
GROUP BY refusal, type
ORDER BY times DESC, refusal, type
LIMIT 20;
