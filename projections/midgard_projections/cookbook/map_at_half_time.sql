-- Who owned what halfway through the round so far?
SELECT
    player_name,
    alliance_tag,
    count(*) FILTER (kind = 'player_village') AS villages,
    count(*) FILTER (kind = 'oasis') AS oases,
    sum(population) AS population
FROM map_at((SELECT as_of_ms // 2 FROM world))
WHERE player_id IS NOT NULL
GROUP BY player_id, player_name, alliance_tag
ORDER BY population DESC, player_name
LIMIT 20;
