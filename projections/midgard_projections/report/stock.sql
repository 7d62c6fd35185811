-- How much of each resource did players hold at the end of each day?
SELECT day, sum(wood) AS wood, sum(clay) AS clay, sum(iron) AS iron, sum(wheat) AS wheat
FROM player_days
GROUP BY day
ORDER BY day;
