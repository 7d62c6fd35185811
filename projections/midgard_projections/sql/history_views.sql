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
    data,  -- All the command's fields. Never the seed.
    sitter_id,  -- The sitter who sent it for the player, if any.
    under_reset  -- Whether its sender's password had last been set by staff.
FROM internal.orders;

-- Every event, hidden or not. Its key is position and event_index.
CREATE VIEW events AS SELECT
    position,
    at_ms,
    type,  -- Its tag, such as battle_fought.
    data,  -- All its fields. Never the seed.
    event_index,
    make_timestamp(wall_us) AS at_time
FROM internal.events;

-- Every move of resources from a source to a sink. Production, upkeep and overflow are booked when
-- a stock is next touched, so add up `resource_days` instead. Its key is position, event_index, source
-- and sink.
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

-- Every move of units from a source to a sink. Trained units are booked when their village is next
-- touched, so take armies from `units` or `army_days`. Its key is position, event_index and unit.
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
    animals,  -- The count of each animal in the oasis.
    tier  -- The strength of an NPC village.
FROM internal.site_history;

-- Each time that a player gained or lost a village or an oasis. Its key is position, x and y.
CREATE VIEW ownership_changes AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    x,
    y,
    CASE
        WHEN kind = 'player_village' THEN if(former_player_id IS NULL, 'founded', 'conquered')
        WHEN kind = 'empty' THEN 'razed'
        WHEN kind = 'npc_village' THEN 'abandoned'
        WHEN player_id IS NULL THEN 'released'
        WHEN former_player_id IS NULL THEN 'claimed'
        ELSE 'taken'
    END AS change,  -- founded, conquered, razed or abandoned; for an oasis claimed, taken or released.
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
    holds,  -- The strongholds that their holds had razed so far.
    banned  -- Whether they were banned or erased, and so on no leaderboard.
FROM internal.player_history;

-- Each alliance's founding, each renaming by staff, and its end. Its key is position and alliance_id.
CREATE VIEW alliance_history AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    alliance_id,
    name,  -- Its name.
    tag,  -- Its short name.
    stands  -- False for its end, and else true.
FROM internal.alliance_history;

-- Each time that the clock was set, from the world's making on. Its key is position.
CREATE VIEW clock_history AS SELECT
    turn AS position,
    since_ms AS at_ms,
    make_timestamp(wall_us) AS at_time,
    make_timestamp(since_us) AS runs_from_time,  -- When it goes on from at_ms, if it runs.
    speed / 1_000 AS speed,  -- Game time to real time.
    clock = 'wall' AND NOT clocks.paused AS runs  -- Whether it moves by itself.
FROM internal.clocks, internal.world;
