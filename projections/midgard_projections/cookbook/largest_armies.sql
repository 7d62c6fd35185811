-- Who has the strongest army, and how much of it is away from home?
SELECT
    name,
    sum(count) AS units,
    sum(count * unit_types.attack) AS attack,
    sum(count * upkeep) AS upkeep,
    round(sum(if(place = 'village', 0, count)) / sum(count), 2) AS share_away
FROM units JOIN unit_types USING (unit) JOIN players USING (player_id)
GROUP BY player_id, name
ORDER BY attack DESC, name
LIMIT 20;
