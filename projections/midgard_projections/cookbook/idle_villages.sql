-- Of the 50 villages nearest to a cell, which have the owners who have been idle longest?
WITH here AS (SELECT 0 AS x, 0 AS y),  -- Put your own cell here.
nearest AS (
    SELECT villages.*, sqrt((villages.x - here.x) ** 2 + (villages.y - here.y) ** 2) AS distance
    FROM villages, here
    ORDER BY distance, village_id
    LIMIT 50
)
SELECT
    x,
    y,
    round(distance, 1) AS fields_away,
    players.name AS owner,
    (as_of_ms - active_ms) // 3_600_000 AS idle_hours,
    wood + clay + iron + wheat AS stock
FROM nearest JOIN players USING (player_id), world
ORDER BY idle_hours DESC, distance, village_id
LIMIT 10;
