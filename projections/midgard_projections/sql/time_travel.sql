-- Everyone who had joined by a game time, with their alliance and scores then.
CREATE MACRO players_at(ms) AS TABLE
SELECT
    player_id, name, past.alliance_id, past.population, past.villages,
    past.attack, past.defence, past.plunder, past.holds
FROM player_history AS past
JOIN (
    SELECT player_id, max(position) AS position FROM player_history WHERE at_ms <= ms GROUP BY 1
) AS latest USING (player_id, position)
JOIN players USING (player_id);

-- The alliances that stood at a game time.
CREATE MACRO alliances_at(ms) AS TABLE
SELECT alliance_id, name, tag
FROM alliance_history
WHERE at_ms <= ms
GROUP BY alliance_id, name, tag
HAVING bool_and(stands);

-- Every village and oasis at a game time, with its owner and their alliance then.
CREATE MACRO map_at(ms) AS TABLE
SELECT
    x, y, kind, village_id, past.name, past.population, capital, oasis_type, animals,
    player_id, owners.name AS player_name, alliance_id, tag AS alliance_tag
FROM site_history AS past
JOIN (
    SELECT x, y, max(position) AS position FROM site_history WHERE at_ms <= ms GROUP BY 1, 2
) AS latest USING (x, y, position)
LEFT JOIN players_at(ms) AS owners USING (player_id)
LEFT JOIN alliances_at(ms) AS alliances USING (alliance_id)
WHERE kind <> 'empty';
