-- Which villages near a cell have an owner who has sent no order for two days?
WITH here AS (SELECT 0 AS x, 0 AS y)  -- Put your own cell here.
SELECT
    villages.x,
    villages.y,
    round(sqrt((villages.x - here.x) ** 2 + (villages.y - here.y) ** 2), 1) AS distance,
    players.name AS owner,
    (as_of_ms - active_ms) // 86_400_000 AS idle_days,
    wood + clay + iron + wheat AS stock
FROM villages JOIN players USING (player_id), here, world
WHERE idle_days >= 2
ORDER BY distance, village_id
LIMIT 20;
