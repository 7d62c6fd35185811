-- What has each alliance cost each other one? Players count for their alliance at the time.
WITH losses AS (
    SELECT
        position,
        event_index,
        coalesce(sum(lost * cost) FILTER (side = 'attacker'), 0) AS of_attacker,
        coalesce(sum(lost * cost) FILTER (side = 'defender'), 0) AS of_defender
    FROM battle_units JOIN unit_types USING (unit)
    GROUP BY position, event_index
),
tags AS (SELECT alliance_id, arg_max(tag, position) AS tag FROM alliance_history GROUP BY 1)
SELECT
    attackers.tag AS attackers,
    defenders.tag AS defenders,
    count(*) AS battles,
    sum(loot) AS loot,
    sum(of_defender) AS killed,
    sum(of_attacker) AS lost,
    sum(loot + of_defender - of_attacker) AS balance
FROM battles
JOIN losses USING (position, event_index)
JOIN tags AS attackers ON attackers.alliance_id = attacker_alliance_id
JOIN tags AS defenders ON defenders.alliance_id = defender_alliance_id
WHERE NOT is_scouting
GROUP BY attacker_alliance_id, defender_alliance_id, attackers.tag, defenders.tag
ORDER BY battles DESC, 1, 2
LIMIT 20;
