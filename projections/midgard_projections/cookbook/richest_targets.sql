-- Which cells have given raiders the most?
SELECT
    x,
    y,
    kind,
    count(*) AS battles,
    count(DISTINCT attacker_id) AS attackers,
    sum(loot) AS loot
FROM battles
GROUP BY x, y, kind
ORDER BY loot DESC, x, y
LIMIT 20;
