-- The public views of war and diplomacy. Like those of history, their rows never change.

CREATE VIEW internal.memberships AS
SELECT player_id, position, alliance_id FROM internal.player_history
QUALIFY alliance_id IS DISTINCT FROM lag(alliance_id) OVER (PARTITION BY player_id ORDER BY position);

-- Every battle. Its key is position and event_index, which `battle_units` and `events` share.
CREATE VIEW battles AS SELECT
    battles.position,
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
    coalesce(odds.wall, 0) AS wall,  -- The level of the wall, before rams.
    a.alliance_id AS attacker_alliance_id,  -- The attacker's alliance then.
    d.alliance_id AS defender_alliance_id,  -- The defender's alliance then.
    coalesce(battles.loot.wood, 0) AS wood,  -- The wood that was looted.
    coalesce(battles.loot.clay, 0) AS clay,  -- The clay that was looted.
    coalesce(battles.loot.iron, 0) AS iron,  -- The iron that was looted.
    coalesce(battles.loot.wheat, 0) AS wheat,  -- The wheat that was looted.
    mission = 'scout' AS is_scouting  -- Whether it was only ravens meeting ravens.
FROM internal.battles
ASOF LEFT JOIN internal.memberships AS a
    ON a.player_id = battles.attacker.player AND a.position < battles.position
ASOF LEFT JOIN internal.memberships AS d
    ON d.player_id = defender AND d.position < battles.position;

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

-- What rams or catapults did to a building in a battle. Its key is the battle's, with number.
CREATE VIEW sieges AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    number::INTEGER AS number,  -- Its place in the battle: rams come before catapults.
    attacker.player AS attacker_id,  -- The player who attacked.
    defender AS defender_id,  -- The village's owner.
    x,
    y,
    shot.building AS building,  -- The building that was aimed at.
    shot.levels AS levels_lost,  -- How many levels it lost.
    shot.after AS level_after  -- The level left. NULL where a siege takes one level by chance.
FROM (
    SELECT *, unnest(shots) AS shot, generate_subscripts(shots, 1) AS number FROM (
        SELECT *, if(
            bombardment IS NULL,
            list_transform(damage, lambda d: {
                building: d.building, levels: d.level_before - d.level_after, after: d.level_after
            }),
            [{building: bombardment.building, levels: bombardment.hit::INTEGER, after: NULL}]
        ) AS shots
        FROM internal.battles
    )
);

-- Each won `conquer` in which a chieftain survived. Its key is position.
CREATE VIEW conquests AS SELECT
    position,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    (data ->> 'attacker')::BIGINT AS attacker_id,  -- The player who attacked.
    (data ->> 'defender')::BIGINT AS defender_id,  -- The village's owner until then.
    (data ->> 'village')::BIGINT AS village_id,
    (data ->> 'x')::INTEGER AS x,
    (data ->> 'y')::INTEGER AS y,
    (data ->> 'before')::INTEGER AS loyalty_before,  -- Its loyalty before the chieftains spoke.
    (data ->> 'after')::INTEGER AS loyalty_after,  -- Its loyalty afterwards.
    nullif(data ->> 'barred_by', '') AS barred_by,  -- The building that kept them from speaking.
    (data ->> 'taken')::BOOLEAN AS taken  -- Whether the village changed hands.
FROM internal.rare_events
WHERE type = 'loyalty_swayed' AND (data ->> 'player') = (data ->> 'attacker');

-- Each time that Yggdrasil got a new holder, or was left empty. Its key is position and event_index.
CREATE VIEW yggdrasil_history AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    (data ->> 'player')::BIGINT AS player_id,  -- The holder. NULL if it was left empty.
    nullif((data ->> 'alliance')::BIGINT, 0) AS alliance_id,  -- The alliance that they held it for.
    (data ->> 'wins_at_ms')::BIGINT AS wins_at_ms  -- The game time at which their side would win.
FROM internal.rare_events WHERE type IN ('yggdrasil_held', 'yggdrasil_abandoned');

-- Each change of treaty, war and peace included, with a row for each side. Its key is position,
-- event_index and alliance_id.
CREATE VIEW treaty_history AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    sides[turn] AS alliance_id,
    sides[3 - turn] AS other_id,  -- The other alliance.
    data ->> 'state' AS state  -- ally, pact, neutral or enemy, from then on.
FROM (
    SELECT *, [(data ->> 'alliance')::BIGINT, (data ->> 'other')::BIGINT] AS sides, unnest([1, 2]) AS turn
    FROM internal.rare_events WHERE type = 'diplomacy_changed'
);

-- Each timed march when it was ordered, and when it ended. Its key is position and event_index.
CREATE VIEW timed_march_history AS SELECT
    position,
    event_index,
    at_ms,
    make_timestamp(wall_us) AS at_time,
    (data ->> 'march')::BIGINT AS march_id,  -- The id of the march, as in `battles`.
    (data ->> 'player')::BIGINT AS player_id,  -- Its owner.
    replace(rare.type, 'timed_march_', '') AS change,  -- set, left, cancelled or failed.
    data ->> '$.command.type' AS type,  -- Its command, in a row that is set or failed.
    (data ->> 'leaves_ms')::BIGINT AS leaves_ms,  -- When it was to leave, in a row that is set.
    (data ->> 'arrives_ms')::BIGINT AS arrives_ms,  -- When it was to arrive, likewise.
    data ->> 'code' AS refusal  -- Why it failed.
FROM internal.rare_events AS rare WHERE starts_with(rare.type, 'timed_march_');
