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
moves AS (
    SELECT player_id, position, alliance_id FROM player_history
    QUALIFY alliance_id IS DISTINCT FROM
        lag(alliance_id) OVER (PARTITION BY player_id ORDER BY position)
),
tags AS (SELECT alliance_id, tag FROM alliance_history WHERE stands)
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
ASOF JOIN moves AS a ON a.player_id = attacker_id AND a.position <= battles.position
ASOF JOIN moves AS d ON d.player_id = defender_id AND d.position <= battles.position
JOIN tags AS attackers ON attackers.alliance_id = a.alliance_id
JOIN tags AS defenders ON defenders.alliance_id = d.alliance_id
GROUP BY a.alliance_id, d.alliance_id, attackers.tag, defenders.tag
ORDER BY battles DESC, 1, 2
LIMIT 20;
