-- The public views with rows for each day. Today's rows reach to the time in `world`.

CREATE VIEW internal.day_ends AS FROM internal.accruals UNION ALL FROM internal.latest_accruals;
CREATE VIEW internal.day_holdings AS FROM internal.holdings UNION ALL FROM internal.latest_holdings;

-- The resources that moved or accrued on each day, from a source to a sink. Its key is day, source
-- and sink.
CREATE VIEW resource_days AS SELECT
    day,
    source,  -- As in `resource_flows`.
    sink,  -- As in `resource_flows`.
    is_gain,  -- Whether the source is an origin, so that the world gained these.
    is_loss,  -- Whether the sink is an end, so that the world lost these.
    sum(sign * grains[1]) / 3_600_000 AS wood,  -- The wood that moved.
    sum(sign * grains[2]) / 3_600_000 AS clay,  -- The clay that moved.
    sum(sign * grains[3]) / 3_600_000 AS iron,  -- The iron that moved.
    sum(sign * grains[4]) / 3_600_000 AS wheat  -- The wheat that moved.
FROM (
    SELECT day, source, sink, is_gain, is_loss, grains, 1 AS sign FROM internal.resource_days
    UNION ALL
    /* What had accrued by midnight belongs to that day, and not to the later one that booked it. */
    SELECT day + later, flow.source, flow.sink, flow.is_gain, NOT flow.is_gain, flow.grains, 1 - 2 * later
    FROM (
        SELECT day, unnest([
            {source: 'production', sink: holder, is_gain: true,
                grains: [produced.wood, produced.clay, produced.iron, produced.wheat]},
            {source: holder, sink: 'upkeep', is_gain: false, grains: [0, 0, 0, upkeep]},
            {source: holder, sink: 'overflow', is_gain: false,
                grains: [overflow.wood, overflow.clay, overflow.iron, overflow.wheat]}
        ]) AS flow
        FROM internal.day_ends
    ), (VALUES (0), (1)) AS both_days(later)
    WHERE list_sum(flow.grains) > 0 AND day + later <= (SELECT max(day) FROM internal.day_ends)
)
GROUP BY day, source, sink, is_gain, is_loss
HAVING sum(sign * list_sum(grains)) > 0;

-- All the resources in the world when each day began and ended. Its key is day and moment.
CREATE VIEW resource_balances AS SELECT
    day + later AS day,
    if(later = 1, 'opening', 'closing') AS moment,  -- opening or closing.
    sum(stock.wood) / 3_600_000 AS wood,  -- The wood in villages, oases, marches and offers.
    sum(stock.clay) / 3_600_000 AS clay,  -- The clay in them.
    sum(stock.iron) / 3_600_000 AS iron,  -- The iron in them.
    sum(stock.wheat) / 3_600_000 AS wheat  -- The wheat in them.
FROM internal.day_ends AS ends, (VALUES (0), (1)) AS both_days(later)
WHERE ends.day + later BETWEEN 0 AND (SELECT max(day) FROM internal.day_ends)
GROUP BY ends.day, later;

-- Each player's units at the end of each day, wherever they were. Its key is day, player_id and unit.
CREATE VIEW army_days AS SELECT
    day,
    player_id,
    entry.key AS unit,
    entry.value AS count  -- How many they had.
FROM (SELECT day, player_id, unnest(map_entries(units)) AS entry FROM internal.day_holdings);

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
    coalesce(orders, 0) AS orders,  -- The orders that they sent on that day.
    coalesce(stock.wood, 0) AS wood,  -- The wood in their villages, marches and offers.
    coalesce(stock.clay, 0) AS clay,  -- Their clay.
    coalesce(stock.iron, 0) AS iron,  -- Their iron.
    coalesce(stock.wheat, 0) AS wheat,  -- Their wheat.
    coalesce(list_sum(map_values(units)), 0)::BIGINT AS units,  -- How many units they had.
    start_ms + 86_400_000 <= (SELECT as_of_ms FROM internal.world) AS is_over,  -- Whether the day has ended.
    banned  -- Whether they were banned or erased, and so on no leaderboard.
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
) USING (player_id, day)
LEFT JOIN (SELECT player_id, day, stock, units FROM internal.day_holdings) USING (player_id, day);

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
