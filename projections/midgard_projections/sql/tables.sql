-- What the writer fills. These tables may change in any release: analysts query an edition's views.
-- They have no keys or indexes, which would slow every commit and speed up no query here.
-- Only `head`, `sites` and `players` are ever updated, and only `records` is ever trimmed.
CREATE SCHEMA internal;

-- One row: the last record that the other tables reflect.
CREATE TABLE internal.head (
    schema_digest VARCHAR NOT NULL,
    epoch BIGINT NOT NULL,
    position BIGINT NOT NULL,
    hash VARCHAR NOT NULL,
    at_ms BIGINT NOT NULL
);

-- What never changes about each cell.
CREATE TABLE internal.terrain (
    tile BIGINT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    zone VARCHAR NOT NULL,
    reserved BOOLEAN NOT NULL
);

-- The records since the last sealed segment, less their secrets. Commits wait for a checkpoint,
-- which takes four times as long if DuckDB has to find a compression for their text itself.
CREATE TABLE internal.records (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    events JSON USING COMPRESSION zstd,
    command JSON USING COMPRESSION zstd,
    player_id BIGINT,
    operator VARCHAR,
    refusal VARCHAR,
    detail VARCHAR,
    failed BOOLEAN,
    sitter_id BIGINT,
    under_reset BOOLEAN
);

-- The files that hold all earlier records. `erased` is the last erasure that each one reflects.
CREATE TABLE internal.segments (
    file VARCHAR NOT NULL,
    first BIGINT NOT NULL,
    last BIGINT NOT NULL,
    erased BIGINT NOT NULL
);
-- What is still asked here of those records: their times, and the ids that they mention.
CREATE TABLE internal.sealed_times (position BIGINT, at_ms BIGINT, wall_us BIGINT);
CREATE TABLE internal.mentions (id BIGINT, position BIGINT);
CREATE VIEW internal.times AS
FROM internal.sealed_times UNION ALL SELECT position, at_ms, wall_us FROM internal.records;

CREATE TABLE internal.staff_actions (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    operator VARCHAR NOT NULL,
    moderator BOOLEAN NOT NULL,
    command JSON NOT NULL,
    refusal VARCHAR
);
CREATE TABLE internal.rulesets (position BIGINT NOT NULL, ruleset JSON);

-- The rows of days.py, for the end of each day. Day -1 ends when the world is made.
CREATE TABLE internal.accruals (
    position BIGINT,
    day BIGINT,
    holder VARCHAR,
    stock STRUCT(wood HUGEINT, clay HUGEINT, iron HUGEINT, wheat HUGEINT),
    produced STRUCT(wood HUGEINT, clay HUGEINT, iron HUGEINT, wheat HUGEINT),
    upkeep HUGEINT,
    overflow STRUCT(wood HUGEINT, clay HUGEINT, iron HUGEINT, wheat HUGEINT)
);
CREATE TABLE internal.holdings (
    position BIGINT,
    day BIGINT,
    player_id BIGINT,
    stock STRUCT(wood BIGINT, clay BIGINT, iron BIGINT, wheat BIGINT),
    units MAP(VARCHAR, BIGINT)
);

-- Each report, as its player may see it.
CREATE TABLE internal.reports (
    player_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    event_index INTEGER NOT NULL,
    at_ms BIGINT NOT NULL,
    type VARCHAR NOT NULL,
    data JSON NOT NULL USING COMPRESSION zstd
);

-- What stood on a cell after each record that changed it in a way that anyone can see.
CREATE TABLE internal.site_history (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    tile BIGINT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    village_id BIGINT,
    player_id BIGINT,
    name VARCHAR,
    population BIGINT,
    capital BOOLEAN,
    oasis_type VARCHAR,
    animals JSON,
    former_player_id BIGINT,
    tier INTEGER
);
CREATE TABLE internal.sites AS
SELECT * EXCLUDE (position, at_ms, wall_us, former_player_id) FROM internal.site_history;

-- A player's scores after each record that changed one.
CREATE TABLE internal.player_history (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    alliance_id BIGINT,
    population BIGINT NOT NULL,
    villages BIGINT NOT NULL,
    attack BIGINT NOT NULL,
    defence BIGINT NOT NULL,
    plunder BIGINT NOT NULL,
    holds BIGINT NOT NULL,
    banned BOOLEAN NOT NULL
);
CREATE TABLE internal.players AS
SELECT * EXCLUDE (position, at_ms, wall_us), '' AS name FROM internal.player_history;

-- Each alliance's founding, renaming and end.
CREATE TABLE internal.alliance_history (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    alliance_id BIGINT NOT NULL,
    name VARCHAR NOT NULL,
    tag VARCHAR NOT NULL,
    stands BOOLEAN NOT NULL
);

-- Whatever a player named before their account was erased is shown under their new name.
CREATE TABLE internal.erasures (
    position BIGINT NOT NULL,
    player_id BIGINT NOT NULL,
    name VARCHAR NOT NULL
);
CREATE VIEW internal.erased AS
SELECT player_id AS erased_id, max(position) AS erased_at, arg_max(name, position) AS new_name
FROM internal.erasures
GROUP BY player_id;

-- What time_travel.sql reads, under the names that an edition's views have.
CREATE VIEW players AS FROM internal.players;
-- Nothing here asks by timestamp.
CREATE MACRO ms_at(moment) AS moment;
CREATE VIEW player_history AS FROM internal.player_history;
CREATE VIEW alliance_history AS FROM internal.alliance_history;
CREATE VIEW site_history AS
SELECT history.* REPLACE (if(position < erased_at AND name IS NOT NULL, new_name, name) AS name)
FROM internal.site_history AS history LEFT JOIN internal.erased ON player_id = erased_id;
