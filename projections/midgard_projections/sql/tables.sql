-- What the writer fills. These tables may change in any release: query the views in `main`.
-- They have no keys or indexes, which would slow every commit and speed up no query here.
CREATE SCHEMA internal;

CREATE TABLE internal.head (
    schema_digest VARCHAR NOT NULL,
    epoch BIGINT NOT NULL,
    position BIGINT NOT NULL,
    hash VARCHAR NOT NULL,
    at_ms BIGINT NOT NULL
);
COMMENT ON TABLE internal.head IS 'One row: the last record that the other tables reflect.';

CREATE TABLE internal.terrain (
    tile BIGINT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    zone VARCHAR NOT NULL,
    reserved BOOLEAN NOT NULL
);
COMMENT ON TABLE internal.terrain IS 'What never changes about each cell.';

CREATE TABLE internal.sites (
    tile BIGINT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    village_id BIGINT,
    player_id BIGINT,
    name VARCHAR,
    population BIGINT,
    capital BOOLEAN,
    founded_ms BIGINT,
    oasis_type VARCHAR,
    animals JSON
);
COMMENT ON TABLE internal.sites IS 'Every village and oasis, by tile.';

CREATE TABLE internal.players (
    player_id BIGINT NOT NULL,
    name VARCHAR NOT NULL,
    population BIGINT NOT NULL,
    villages BIGINT NOT NULL,
    attack BIGINT NOT NULL,
    defence BIGINT NOT NULL,
    plunder BIGINT NOT NULL,
    joined_ms BIGINT NOT NULL,
    active_ms BIGINT NOT NULL
);
COMMENT ON TABLE internal.players IS 'Everyone who has joined, with a column for each leaderboard.';

CREATE TABLE internal.events (
    position BIGINT NOT NULL,
    event_index INTEGER NOT NULL,
    at_ms BIGINT NOT NULL,
    type VARCHAR NOT NULL,
    data JSON NOT NULL
);
COMMENT ON TABLE internal.events IS 'Every event. Only ever appended to.';

CREATE TABLE internal.battles (
    position BIGINT NOT NULL,
    event_index INTEGER NOT NULL,
    at_ms BIGINT NOT NULL,
    mission VARCHAR NOT NULL,
    attacker_id BIGINT,
    defender_id BIGINT,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    kind VARCHAR,
    winner VARCHAR,
    loot BIGINT NOT NULL
);
COMMENT ON TABLE internal.battles IS 'Every battle. Only ever appended to.';

CREATE TABLE internal.reports (
    player_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    event_index INTEGER NOT NULL,
    at_ms BIGINT NOT NULL,
    type VARCHAR NOT NULL,
    data JSON NOT NULL
);
COMMENT ON TABLE internal.reports IS 'Each report, as its player may see it. Only ever appended to.';
