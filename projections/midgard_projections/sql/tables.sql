-- What the writer fills. These tables may change in any release: analysts query an edition's views.
-- They have no keys or indexes, which would slow every commit and speed up no query here.
-- Only `head`, `sites` and `players` are ever updated. The rest only grow.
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

-- Every record, less its secrets. Its events are split up only when an analyst asks.
CREATE TABLE internal.records (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    events JSON,
    command JSON,
    player_id BIGINT,
    operator VARCHAR,
    refusal VARCHAR,
    detail VARCHAR,
    failed BOOLEAN
);

-- Each report, as its player may see it.
CREATE TABLE internal.reports (
    player_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    event_index INTEGER NOT NULL,
    at_ms BIGINT NOT NULL,
    type VARCHAR NOT NULL,
    data JSON NOT NULL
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
    former_player_id BIGINT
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
    holds BIGINT NOT NULL
);
CREATE TABLE internal.players AS
SELECT * EXCLUDE (position, at_ms, wall_us), '' AS name FROM internal.player_history;

-- Each alliance's founding, and its end.
CREATE TABLE internal.alliance_history (
    position BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    wall_us BIGINT NOT NULL,
    alliance_id BIGINT NOT NULL,
    name VARCHAR NOT NULL,
    tag VARCHAR NOT NULL,
    stands BOOLEAN NOT NULL
);

-- A player's name changes only when their account is erased. Whatever they named before then is
-- shown under the new name.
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
CREATE VIEW player_history AS FROM internal.player_history;
CREATE VIEW alliance_history AS FROM internal.alliance_history;
CREATE VIEW site_history AS
SELECT history.* REPLACE (if(position < erased_at AND name IS NOT NULL, new_name, name) AS name)
FROM internal.site_history AS history LEFT JOIN internal.erased ON player_id = erased_id;
