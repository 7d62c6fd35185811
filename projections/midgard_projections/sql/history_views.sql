-- The public views of history, kept like those of the present.

-- Every order, whatever came of it. Its key is position.
CREATE VIEW orders AS SELECT
    position,
    at_ms,  -- The game time at which it took effect.
    make_timestamp(wall_us) AS at_time,
    player_id,  -- The player who sent it. NULL for an operator.
    operator,  -- The operator who sent it. NULL for a player.
    type,  -- Its command, such as upgrade_building.
    outcome,  -- accepted, refused (by the rules) or failed (by a fault, with no effect).
    refusal,  -- The code of its refusal, such as not_enough_resources.
    detail,  -- What the sender was told of that refusal.
    data  -- The command's fields. Never the seed.
FROM internal.orders;

-- Every event, hidden or not. Its key is position and event_index.
CREATE VIEW events AS SELECT
    position,
    at_ms,
    type,  -- Its tag, such as battle_fought.
    data,  -- Its fields, less those at their default. Never the seed.
    event_index,
    make_timestamp(wall_us) AS at_time
FROM internal.events;

-- Every battle. Its key is position and event_index, which `battle_units` and `events` share.
CREATE VIEW battles AS SELECT
    position,
    at_ms,  -- The game time at which it was fought.
    mission,  -- The mission of the march that attacked.
    nullif(attacker.player, 0) AS attacker_id,  -- The player who attacked.
    nullif(defender, 0) AS defender_id,  -- The target's owner. NULL for an NPC or a wild oasis.
    x,
    y,
    event_index,
    cell AS kind,  -- What stood on the cell. NULL for a battle on the way.
    winner,  -- attacker, defender or draw.
    coalesce(loot.wood + loot.clay + loot.iron + loot.wheat, 0) AS loot,  -- All that was looted.
    make_timestamp(wall_us) AS at_time,
    march AS march_id,  -- The march that attacked.
    attacker.village AS attacker_village_id,  -- Its home village.
    coalesce(odds.wall, 0) AS wall  -- The level of the wall, before rams.
FROM internal.battles;

-- Each kind of unit in each stack of each battle. Its key is the battle's, with side, village_id
-- and unit.
CREATE VIEW battle_units AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    side,  -- attacker or defender.
    player_id,  -- The units' owner. NULL for an NPC's units, and for animals.
    village_id,  -- Their home village. NULL for animals.
    unit,
    count,  -- How many fought.
    survivors,  -- How many lived.
    count - survivors AS lost  -- How many died.
FROM internal.battle_units;

-- Every move of resources from a source to a sink. Production, upkeep and overflow are booked when
-- a stock is next touched, and have fractions. Its key is position, event_index, source and sink.
CREATE VIEW resource_flows AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    player_ids,  -- The players whose books it is in.
    source,  -- A holder (village, oasis, march, offer), or an origin such as production.
    source_id,  -- The id of that holder. NULL for an origin.
    sink,  -- A holder, or an end such as construction, training, upkeep or overflow.
    sink_id,  -- The id of that holder. NULL for an end.
    moved.wood / per AS wood,  -- The wood that moved.
    moved.clay / per AS clay,  -- The clay that moved.
    moved.iron / per AS iron,  -- The iron that moved.
    moved.wheat / per AS wheat  -- The wheat that moved.
FROM (
    SELECT
        position, event_index, at_ms, wall_us, players AS player_ids, source, source_id, sink,
        sink_id, resources AS moved, 1 AS per
    FROM internal.transfers WHERE resources IS NOT NULL
    UNION ALL
    SELECT
        position, event_index, at_ms, wall_us, if(player_id IS NULL, [], [player_id]),
        'production', NULL, holder, id, produced, 3_600_000
    FROM internal.settlements WHERE produced.wood + produced.clay + produced.iron + produced.wheat > 0
    UNION ALL
    SELECT
        position, event_index, at_ms, wall_us, if(player_id IS NULL, [], [player_id]),
        holder, id, 'upkeep', NULL, {wood: 0, clay: 0, iron: 0, wheat: upkeep}, 3_600_000
    FROM internal.settlements WHERE upkeep > 0
    UNION ALL
    SELECT
        position, event_index, at_ms, wall_us, if(player_id IS NULL, [], [player_id]),
        holder, id, 'overflow', NULL, overflow, 3_600_000
    FROM internal.settlements WHERE overflow IS NOT NULL
);

-- The sums of `resource_flows` for each day, which are far quicker to query. Its key is day, source
-- and sink.
CREATE VIEW resource_days AS SELECT
    day,
    source,  -- As in `resource_flows`.
    sink,  -- As in `resource_flows`.
    is_gain,  -- Whether the source is an origin, so that the world gained these.
    is_loss,  -- Whether the sink is an end, so that the world lost these.
    sum(grains[1]) / 3_600_000 AS wood,  -- The wood that moved.
    sum(grains[2]) / 3_600_000 AS clay,  -- The clay that moved.
    sum(grains[3]) / 3_600_000 AS iron,  -- The iron that moved.
    sum(grains[4]) / 3_600_000 AS wheat  -- The wheat that moved.
FROM internal.resource_days
GROUP BY ALL;

-- Every move of units from a source to a sink. Its key is position, event_index and unit.
CREATE VIEW unit_flows AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    players AS player_ids,  -- The players whose books it is in.
    source,  -- A holder (village, oasis, march, garrison), or an origin such as training.
    source_id,  -- The id of that holder. NULL for an origin.
    sink,  -- A holder, or an end such as battle or famine.
    sink_id,  -- The id of that holder. NULL for an end.
    entry.key AS unit,
    entry.value AS count  -- How many moved.
FROM (SELECT *, unnest(map_entries(units)) AS entry FROM internal.transfers);

-- What stood on a cell after each record that changed it. Its key is position, x and y.
CREATE VIEW site_history AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    x,
    y,
    kind,  -- As in `cells`. It is empty once a village is razed.
    village_id,  -- The village on the cell, or the one that held its oasis.
    player_id,  -- The owner of that village.
    name,  -- The name of the village on the cell.
    population,  -- Its population.
    capital,  -- Whether it was its owner's first village.
    oasis_type,  -- The type of the oasis, if it is one.
    animals  -- The count of each animal in the oasis.
FROM internal.site_history;

-- Each time that a player gained or lost a village or an oasis. Its key is position, x and y.
CREATE VIEW ownership_changes AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    x,
    y,
    CASE
        WHEN kind = 'player_village' THEN 'founded'
        WHEN kind = 'empty' THEN 'razed'
        WHEN kind = 'npc_village' THEN 'abandoned'
        WHEN player_id IS NULL THEN 'released'
        WHEN former_player_id IS NULL THEN 'claimed'
        ELSE 'taken'
    END AS change,  -- A village is founded, razed or abandoned; an oasis claimed, taken or released.
    village_id,  -- The village now on the cell, or now holding its oasis.
    player_id,  -- The new owner, if any.
    former_player_id  -- The owner until then, if any.
FROM internal.site_history
WHERE player_id IS DISTINCT FROM former_player_id;

-- A player's alliance and scores after each record that changed one. Its key is position and
-- player_id.
CREATE VIEW player_history AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    player_id,
    alliance_id,  -- Their alliance, if any.
    population,  -- The population of all their villages.
    villages,  -- How many villages they had.
    attack,  -- Their attack points so far.
    defence,  -- Their defence points so far.
    plunder,  -- The resources that they had looted so far.
    holds  -- The strongholds that their holds had razed so far.
FROM internal.player_history;

-- Each alliance's founding, and its end. Its key is position and alliance_id.
CREATE VIEW alliance_history AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    alliance_id,
    name,  -- Its name.
    tag,  -- Its short name.
    stands  -- True for its founding, and false for its end.
FROM internal.alliance_history;

-- Each player's figures at the end of each day since they first joined, or so far for today. Its
-- key is day and player_id.
CREATE VIEW player_days AS SELECT
    days.day,
    start_ms,  -- The game time at which the day began.
    start_time,
    days.player_id,
    alliance_id,  -- Their alliance, if any.
    population,  -- The population of all their villages.
    villages,  -- How many villages they had.
    attack,  -- Their attack points so far.
    defence,  -- Their defence points so far.
    plunder,  -- The resources that they had looted so far.
    holds,  -- The strongholds that their holds had razed so far.
    coalesce(orders, 0) AS orders  -- The orders that they sent on that day.
FROM (
    SELECT player_id, position, unnest(range(day, until)) AS day FROM (
        SELECT
            player_id, at_ms // 86_400_000 AS day, max(position) AS position,
            coalesce(
                lead(day) OVER (PARTITION BY player_id ORDER BY day),
                (SELECT as_of_ms // 86_400_000 + 1 FROM internal.world)
            ) AS until
        FROM internal.player_history GROUP BY 1, 2
    )
) AS days
JOIN internal.player_history USING (player_id, position)
JOIN (
    SELECT day, day * 86_400_000 AS start_ms, internal.time_of(day * 86_400_000) AS start_time
    FROM (SELECT unnest(range(as_of_ms // 86_400_000 + 1)) AS day FROM internal.world)
) USING (day)
LEFT JOIN (
    SELECT player_id, at_ms // 86_400_000 AS day, count(*) AS orders FROM internal.orders GROUP BY 1, 2
) USING (player_id, day);

-- The sums of each alliance's members in `player_days`. Its key is day and alliance_id.
CREATE VIEW alliance_days AS SELECT
    day,
    start_ms,  -- The game time at which the day began.
    start_time,
    alliance_id,
    count(*) AS members,  -- How many members it had.
    sum(population)::BIGINT AS population,  -- The population of their villages.
    sum(villages)::BIGINT AS villages,  -- How many villages they had.
    sum(attack)::BIGINT AS attack,  -- Their attack points so far.
    sum(defence)::BIGINT AS defence,  -- Their defence points so far.
    sum(plunder)::BIGINT AS plunder,  -- The resources that they had looted so far.
    sum(orders)::BIGINT AS orders  -- The orders that they sent on that day.
FROM main.player_days
WHERE alliance_id IS NOT NULL
GROUP BY ALL;
