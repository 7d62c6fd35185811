-- Fills the attached `segment` with the history from the position `first` to `last`. JSON is slow to
-- query, so what analysts often ask of it gets columns here, once.
CREATE OR REPLACE TEMP MACRO in_segment(n) AS n BETWEEN getvariable('first') AND getvariable('last');

CREATE TABLE segment.terrain AS FROM internal.terrain WHERE in_segment(1);
CREATE TABLE segment.site_history AS FROM internal.site_history WHERE in_segment(position);
CREATE TABLE segment.player_history AS FROM player_history WHERE in_segment(position);
CREATE TABLE segment.alliance_history AS FROM alliance_history WHERE in_segment(position);

CREATE TABLE segment.accruals AS FROM internal.accruals WHERE in_segment(position);
CREATE TABLE segment.holdings AS FROM internal.holdings WHERE in_segment(position);

CREATE TABLE segment.orders (
    position BIGINT, at_ms BIGINT, wall_us BIGINT, player_id BIGINT, operator VARCHAR, type VARCHAR,
    outcome VARCHAR, refusal VARCHAR, detail VARCHAR USING COMPRESSION zstd,
    data JSON USING COMPRESSION zstd, sitter_id BIGINT, under_reset BOOLEAN
);
INSERT INTO segment.orders
SELECT
    position, at_ms, wall_us, player_id, operator, command ->> 'type' AS type,
    CASE WHEN failed THEN 'failed' WHEN refusal IS NULL THEN 'accepted' ELSE 'refused' END AS outcome,
    refusal, detail, command, sitter_id, coalesce(under_reset, false)
FROM internal.records
WHERE in_segment(position) AND command IS NOT NULL;

-- An event's JSON begins with its tag, and cutting that out is far quicker than parsing it.
CREATE TABLE segment.events (
    position BIGINT, event_index INTEGER, at_ms BIGINT, wall_us BIGINT, type VARCHAR,
    data JSON USING COMPRESSION zstd
);
INSERT INTO segment.events
SELECT
    position, (number - 1)::INTEGER AS event_index, at_ms, wall_us,
    split_part(data, '"', 4) AS type, data
FROM (
    SELECT position, at_ms, wall_us, unnest(list) AS data, generate_subscripts(list, 1) AS number
    FROM (SELECT *, events::JSON[] AS list FROM internal.records WHERE in_segment(position))
);

CREATE TABLE segment.clocks AS
SELECT
    position AS turn, at_ms AS since_ms, wall_us,
    greatest(wall_us, (data ->> 'starts_us')::BIGINT, (data ->> 'runs_from_us')::BIGINT) AS since_us,
    (data ->> 'speed_thousandths')::BIGINT AS speed,
    coalesce((data ->> 'paused')::BOOLEAN, false) AS paused
FROM segment.events
WHERE type IN ('world_created', 'clock_set');

-- A copy of the few events that have views of their own, so that those need not read all events.
CREATE TABLE segment.rare_events AS FROM segment.events
WHERE type IN (
    'diplomacy_changed', 'loyalty_swayed', 'yggdrasil_held', 'yggdrasil_abandoned',
    'timed_march_set', 'timed_march_left', 'timed_march_cancelled', 'timed_march_failed'
);

CREATE TABLE segment.settlements AS
SELECT
    position, event_index, at_ms, wall_us, nullif(e.player, 0) AS player_id, e.holder, e.id,
    e.produced, e.upkeep, e.overflow
FROM (
    SELECT *, from_json(data, '{
        "player": "BIGINT", "holder": "VARCHAR", "id": "BIGINT", "upkeep": "BIGINT",
        "produced": {"wood": "BIGINT", "clay": "BIGINT", "iron": "BIGINT", "wheat": "BIGINT"},
        "overflow": {"wood": "BIGINT", "clay": "BIGINT", "iron": "BIGINT", "wheat": "BIGINT"}
    }') AS e
    FROM segment.events WHERE type = 'stock_settled'
);

CREATE TABLE segment.transfers AS
SELECT
    position, event_index, at_ms, wall_us, e.players, e.source, nullif(e.source_id, 0) AS source_id,
    e.sink, nullif(e.sink_id, 0) AS sink_id, e.resources, e.units
FROM (
    SELECT *, from_json(data, '{
        "players": ["BIGINT"], "units": "MAP(VARCHAR, BIGINT)",
        "source": "VARCHAR", "source_id": "BIGINT", "sink": "VARCHAR", "sink_id": "BIGINT",
        "resources": {"wood": "BIGINT", "clay": "BIGINT", "iron": "BIGINT", "wheat": "BIGINT"}
    }') AS e
    FROM segment.events WHERE type IN ('resources_moved', 'units_moved')
);

-- In grains, so that the sums are exact however history is cut into segments.
CREATE TABLE segment.resource_days AS
WITH settled AS (
    SELECT
        at_ms // 86_400_000 AS day, holder, sum(upkeep) AS upkeep,
        [sum(produced.wood), sum(produced.clay), sum(produced.iron), sum(produced.wheat)] AS made,
        [sum(overflow.wood), sum(overflow.clay), sum(overflow.iron), sum(overflow.wheat)] AS lost
    FROM segment.settlements GROUP BY ALL
)
SELECT
    at_ms // 86_400_000 AS day, source, sink, source_id IS NULL AS is_gain, sink_id IS NULL AS is_loss,
    [
        3_600_000 * sum(resources.wood), 3_600_000 * sum(resources.clay),
        3_600_000 * sum(resources.iron), 3_600_000 * sum(resources.wheat)
    ] AS grains
FROM segment.transfers WHERE resources IS NOT NULL GROUP BY ALL
UNION ALL SELECT day, 'production', holder, true, false, made FROM settled WHERE list_sum(made) > 0
UNION ALL SELECT day, holder, 'upkeep', false, true, [0, 0, 0, upkeep] FROM settled WHERE upkeep > 0
UNION ALL SELECT day, holder, 'overflow', false, true, lost FROM settled WHERE lost[1] IS NOT NULL;

CREATE TABLE segment.battles AS
SELECT position, event_index, at_ms, wall_us, e.*
FROM (
    SELECT *, from_json(data, '{
        "march": "BIGINT", "mission": "VARCHAR", "x": "INTEGER", "y": "INTEGER", "cell": "VARCHAR",
        "defender": "BIGINT", "winner": "VARCHAR", "odds": {"wall": "INTEGER"},
        "attacker": {
            "player": "BIGINT", "village": "BIGINT",
            "units": "MAP(VARCHAR, BIGINT)", "survivors": "MAP(VARCHAR, BIGINT)"
        },
        "defenders": [{
            "player": "BIGINT", "village": "BIGINT",
            "units": "MAP(VARCHAR, BIGINT)", "survivors": "MAP(VARCHAR, BIGINT)"
        }],
        "bombardment": {"building": "VARCHAR", "hit": "BOOLEAN"},
        "damage": [{
            "building": "VARCHAR", "engines": "BIGINT", "level_before": "INTEGER",
            "level_after": "INTEGER"
        }],
        "loot": {"wood": "BIGINT", "clay": "BIGINT", "iron": "BIGINT", "wheat": "BIGINT"}
    }') AS e
    FROM segment.events WHERE type = 'battle_fought'
);

CREATE TABLE segment.battle_units AS
SELECT
    position, event_index, at_ms, wall_us, side, nullif(stack.player, 0) AS player_id,
    nullif(stack.village, 0) AS village_id, entry.key AS unit, entry.value AS count,
    coalesce(stack.survivors[entry.key], 0) AS survivors
FROM (
    SELECT *, unnest(map_entries(stack.units)) AS entry
    FROM (
        SELECT position, event_index, at_ms, wall_us, 'attacker' AS side, attacker AS stack
        FROM segment.battles
        UNION ALL
        SELECT position, event_index, at_ms, wall_us, 'defender', unnest(defenders)
        FROM segment.battles
    )
);
