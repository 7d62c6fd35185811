-- What does each kind of unit kill for what it loses? A side's kills are shared by cost.
WITH stacks AS (
    SELECT *, count * cost AS worth, lost * cost AS worth_lost
    FROM battle_units JOIN unit_types USING (unit)
),
sides AS (
    SELECT position, event_index, side, sum(worth) AS worth, sum(worth_lost) AS worth_lost
    FROM stacks
    GROUP BY ALL
)
SELECT
    unit,
    cost,
    sum(count) AS fought,
    sum(stacks.worth_lost) AS resources_lost,
    round(sum(theirs.worth_lost * stacks.worth / ours.worth)) AS resources_killed,
    round(resources_killed / nullif(resources_lost, 0), 2) AS killed_for_each_lost
FROM stacks
JOIN sides AS ours USING (position, event_index, side)
JOIN sides AS theirs USING (position, event_index)
WHERE theirs.side <> ours.side AND stacks.player_id IS NOT NULL
GROUP BY unit, cost
ORDER BY resources_killed DESC;
