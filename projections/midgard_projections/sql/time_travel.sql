-- A macro is expanded in its caller's scope. So every table here has its schema, which no CTE of
-- the caller's can shadow, and each macro reads its argument once, in midgard_moment.

-- Everyone who had joined by a game time or a timestamp, with their alliance and scores then.
CREATE MACRO players_at(ms) AS TABLE
WITH {moment}
SELECT
    player_id, name, past.alliance_id, past.population, past.villages,
    past.attack, past.defence, past.plunder, past.holds, past.banned
FROM main.player_history AS past
JOIN (
    SELECT player_id, max(position) AS position FROM main.player_history
    WHERE at_ms <= (FROM midgard_moment) GROUP BY 1
) AS latest USING (player_id, position)
JOIN main.players USING (player_id);

-- The alliances that stood at a game time or a timestamp, under their latest names.
CREATE MACRO alliances_at(ms) AS TABLE
WITH {moment}
SELECT alliance_id, arg_max(name, position) AS name, arg_max(tag, position) AS tag
FROM main.alliance_history
GROUP BY alliance_id
HAVING bool_and(stands) FILTER (at_ms <= (FROM midgard_moment));

-- Every village and oasis at a game time or a timestamp, with its owner and their alliance then.
CREATE MACRO map_at(ms) AS TABLE
WITH {moment}
SELECT
    x, y, kind, village_id, past.name, past.population, capital, oasis_type, animals,
    player_id, players.name AS player_name, owners.alliance_id, tag AS alliance_tag, tier
FROM main.site_history AS past
JOIN (
    SELECT x, y, max(position) AS position FROM main.site_history
    WHERE at_ms <= (FROM midgard_moment) GROUP BY 1, 2
) AS latest USING (x, y, position)
LEFT JOIN main.players USING (player_id)
LEFT JOIN (
    SELECT player_id, arg_max_null(alliance_id, position) AS alliance_id FROM main.player_history
    WHERE at_ms <= (FROM midgard_moment) GROUP BY 1
) AS owners USING (player_id)
LEFT JOIN (
    SELECT alliance_id, arg_max(tag, position) AS tag FROM main.alliance_history GROUP BY 1
) AS tags ON tags.alliance_id = owners.alliance_id
WHERE kind <> 'empty';
