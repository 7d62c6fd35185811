-- The folded state, as its entities are encoded: a field that is at its default is NULL.
CREATE SCHEMA internal;
CREATE TYPE internal.amounts AS STRUCT(wood BIGINT, clay BIGINT, iron BIGINT, wheat BIGINT);

CREATE TABLE internal.world (
    epoch BIGINT, position BIGINT, hash VARCHAR, as_of_ms BIGINT, ruleset VARCHAR, clock VARCHAR,
    speed_thousandths BIGINT, paused BOOLEAN, winner STRUCT(player BIGINT, alliance BIGINT),
    oasis_rules STRUCT(
        wild_stock BIGINT, wild_daily_output BIGINT, loyalty BIGINT, loyalty_per_hour BIGINT
    ),
    name VARCHAR, erased BIGINT, holder STRUCT(player BIGINT, alliance BIGINT, wins_at_ms BIGINT),
    conquest STRUCT(
        building VARCHAR, loyalty BIGINT, regained_per_level BIGINT, least_regained BIGINT
    )
);
-- As in the projection's `accruals` and `holdings`, for the days since the last record.
CREATE TYPE internal.grains AS STRUCT(wood HUGEINT, clay HUGEINT, iron HUGEINT, wheat HUGEINT);
CREATE TABLE internal.latest_accruals (
    position BIGINT, day BIGINT, holder VARCHAR, stock internal.grains, produced internal.grains,
    upkeep HUGEINT, overflow internal.grains
);
CREATE TABLE internal.latest_holdings (
    position BIGINT, day BIGINT, player_id BIGINT, stock internal.amounts,
    units MAP(VARCHAR, BIGINT)
);
CREATE TABLE internal.timed_marches (
    id BIGINT, player BIGINT, village BIGINT, leaves_ms BIGINT, arrives_ms BIGINT,
    command STRUCT(type VARCHAR, x INTEGER, y INTEGER, units MAP(VARCHAR, BIGINT))
);
CREATE TABLE internal.farm_lists (
    id BIGINT, player BIGINT, village BIGINT,
    farms MAP(BIGINT, STRUCT(
        x INTEGER, y INTEGER, units MAP(VARCHAR, BIGINT), last STRUCT(at_ms BIGINT, outcome VARCHAR)
    ))
);
CREATE TABLE internal.unit_types (
    unit VARCHAR, unit_class VARCHAR, attack BIGINT, v_infantry BIGINT, v_cavalry BIGINT,
    speed BIGINT, carry BIGINT, upkeep BIGINT, wood BIGINT, clay BIGINT, iron BIGINT, wheat BIGINT
);
CREATE TABLE internal.players (
    id BIGINT, name VARCHAR, joined_ms BIGINT, active_ms BIGINT, shield_until_ms BIGINT,
    villages BIGINT[], population BIGINT, attack_points BIGINT, defence_points BIGINT,
    plunder BIGINT, alliance BIGINT, strongholds_razed BIGINT, banned BOOLEAN, erased BOOLEAN,
    vacation STRUCT(away BOOLEAN)
);
CREATE TABLE internal.alliances (
    id BIGINT, name VARCHAR, tag VARCHAR, founded_ms BIGINT, description VARCHAR,
    members MAP(BIGINT, STRUCT(role VARCHAR, joined_ms BIGINT)),
    treaties MAP(BIGINT, STRUCT(state VARCHAR, since_ms BIGINT, notice STRUCT(ends_ms BIGINT)))
);
CREATE TABLE internal.villages (
    id BIGINT, player BIGINT, name VARCHAR, x INTEGER, y INTEGER, founded_ms BIGINT,
    buildings MAP(VARCHAR, INTEGER[]), stock internal.amounts, settled_ms BIGINT,
    production internal.amounts, capacity internal.amounts, population BIGINT, upkeep BIGINT,
    capital BOOLEAN, npc STRUCT(tier INTEGER), units MAP(VARCHAR, BIGINT), loyalty BIGINT,
    loyal_ms BIGINT
);
CREATE TABLE internal.oases (
    id BIGINT, x INTEGER, y INTEGER, type VARCHAR, units MAP(VARCHAR, BIGINT),
    stock internal.amounts, settled_ms BIGINT, player BIGINT, village BIGINT, loyalty BIGINT,
    loyal_ms BIGINT
);
CREATE TABLE internal.marches (
    id BIGINT, player BIGINT, village BIGINT, mission VARCHAR, x INTEGER, y INTEGER,
    departed_ms BIGINT, arrives_ms BIGINT, stock internal.amounts, "returning" BOOLEAN,
    merchants BIGINT, units MAP(VARCHAR, BIGINT)
);
CREATE TABLE internal.garrisons (
    id BIGINT, player BIGINT, village BIGINT, site BIGINT, units MAP(VARCHAR, BIGINT)
);
CREATE TABLE internal.offers (
    id BIGINT, player BIGINT, village BIGINT, wants internal.amounts, merchants BIGINT,
    stock internal.amounts
);
CREATE TABLE internal.charters (
    id BIGINT, player BIGINT, village BIGINT, founded_ms BIGINT, paid BIGINT[], ending VARCHAR
);
CREATE TABLE internal.hold_summaries (
    id BIGINT,
    hold STRUCT(
        tick BIGINT, gold BIGINT, gold_in BIGINT, gold_out BIGINT, castle_hp BIGINT,
        buildings BIGINT, adventurers BIGINT, adventurers_died BIGINT, enemies_slain BIGINT,
        strongholds_left BIGINT, tiles_seen BIGINT
    ),
    adventurers STRUCT(
        id BIGINT, kind VARCHAR, recruited_tick BIGINT, level BIGINT, hp BIGINT, max_hp BIGINT,
        gold BIGINT, weapon BIGINT, armour BIGINT, greed BIGINT, glory BIGINT, safety BIGINT,
        curiosity BIGINT, kills BIGINT, bounties_earned BIGINT, activity VARCHAR, bounty BIGINT
    )[],
    bounties STRUCT(
        id BIGINT, kind VARCHAR, x INTEGER, y INTEGER, reward BIGINT, posted_tick BIGINT,
        takers BIGINT, earners BIGINT, closed_tick BIGINT, outcome VARCHAR
    )[]
);

-- Stock is kept in grains.
CREATE MACRO internal.whole(grains) AS grains // 3_600_000;
CREATE MACRO internal.grown(grains, hourly, ms, capacity) AS
    least(capacity, internal.whole(greatest(0, grains + hourly::HUGEINT * ms)))::BIGINT;
CREATE MACRO internal.named(amounts) AS list_filter(
    [('wood', amounts.wood), ('clay', amounts.clay), ('iron', amounts.iron),
        ('wheat', amounts.wheat)]::STRUCT(resource VARCHAR, amount BIGINT)[],
    lambda entry: entry.amount > 0
)[1];
