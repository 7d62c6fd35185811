-- The public views of the present. Their names and columns are kept for good, and new columns go at
-- the end. The comments here become those in the database, and the reference.

-- When the clock shows a game time, if it runs on as it was last set before then.
CREATE MACRO internal.time_of(ms) AS (
    SELECT make_timestamp(arg_max(since_us + (ms - since_ms) * 1_000_000 // speed, turn))
    FROM internal.clocks
    WHERE since_ms <= ms
);

-- One row: what every other view reflects.
CREATE VIEW world AS SELECT
    epoch,  -- Grows by one with each restore.
    position,  -- The position of the last record that is reflected.
    hash,  -- That record's hash.
    as_of_ms,  -- The game time to which stock and loyalty have grown.
    internal.time_of(as_of_ms) AS as_of_time,
    ruleset,  -- The name of the rules.
    clock,  -- wall or manual.
    speed_thousandths / 1_000 AS speed,  -- Game time to real time.
    paused,  -- Whether an operator has stopped the clock.
    nullif(winner.player, 0) AS winner_id,  -- The player who won the round, if anyone has.
    nullif(winner.alliance, 0) AS winner_alliance_id,  -- Their alliance then.
    name,  -- The world's name.
    winner IS NOT NULL AS is_over,  -- Whether the round has ended, with or without a winner.
    holder.player AS holder_id,  -- The player who holds Yggdrasil, if anyone does.
    holder.wins_at_ms AS holder_wins_ms,  -- The game time at which their side would win.
    erased AS erased_position  -- The position of the latest erasure of a name, or 0.
FROM internal.world;

-- Everyone who has joined the world, even if they have no village left.
CREATE VIEW players AS SELECT
    player.id AS player_id,  -- The id of the player and of their account.
    player.name,  -- Their public name.
    coalesce(population, 0) AS population,  -- The population of all their villages.
    coalesce(len(villages), 0) AS villages,  -- How many villages they have.
    coalesce(attack_points, 0) AS attack,  -- Points for the units that they killed in attack.
    coalesce(defence_points, 0) AS defence,  -- Points for the units that they killed in defence.
    coalesce(plunder, 0) AS plunder,  -- The resources that they have looted.
    coalesce(strongholds_razed, 0) AS holds,  -- The strongholds that their holds have razed.
    alliance AS alliance_id,  -- Their alliance, if any.
    members[player.id].role AS role,  -- Their role in it: jarl, thane, hirdman or karl.
    joined_ms,  -- The game time at which they last joined.
    internal.time_of(joined_ms) AS joined_time,
    active_ms,  -- The game time of their last order.
    internal.time_of(active_ms) AS active_time,
    shield_until_ms,  -- The game time at which their beginner's shield ends, or ended.
    internal.time_of(shield_until_ms) AS shield_until_time,
    coalesce(banned OR erased, false) AS banned,  -- Whether they are banned or erased.
    coalesce(vacation.away, false) AS on_vacation  -- Whether their villages stand still.
FROM internal.players AS player LEFT JOIN internal.alliances ON alliances.id = alliance;

-- The alliances that stand. Their scores are the sums of their present members' scores.
CREATE VIEW alliances AS SELECT
    id AS alliance_id,
    name,  -- Its name.
    tag,  -- Its short name.
    description,  -- The text of its public page.
    total.members,  -- How many members it has.
    population,  -- The population of their villages.
    villages,  -- How many villages they have.
    attack,  -- Their attack points.
    defence,  -- Their defence points.
    founded_ms,  -- The game time at which it was founded.
    internal.time_of(founded_ms) AS founded_time
FROM internal.alliances JOIN (
    SELECT
        alliance_id, count(*) AS members, sum(population)::BIGINT AS population,
        sum(villages)::BIGINT AS villages, sum(attack)::BIGINT AS attack,
        sum(defence)::BIGINT AS defence
    FROM main.players GROUP BY 1
) AS total ON alliance_id = id;

-- How alliances stand to each other, unless neutral. Each pair has two rows, one for each side.
CREATE VIEW treaties AS SELECT
    id AS alliance_id,
    treaty.key AS other_id,  -- The other alliance.
    treaty.value.state AS state,  -- ally, pact or enemy.
    treaty.value.since_ms AS since_ms,  -- The game time at which this began.
    internal.time_of(treaty.value.since_ms) AS since_time,
    treaty.value.notice.ends_ms AS ends_ms,  -- The game time at which it ends, if under notice.
    internal.time_of(treaty.value.notice.ends_ms) AS ends_time
FROM (SELECT id, unnest(map_entries(treaties)) AS treaty FROM internal.alliances);

CREATE VIEW internal.stocked_villages AS SELECT
    villages.*,
    as_of_ms - settled_ms AS ms,
    if(villages.loyalty IS NULL, conquest.loyalty, internal.grown(
        villages.loyalty,
        greatest(
            conquest.least_regained,
            conquest.regained_per_level * coalesce(list_max(buildings[conquest.building]), 0)
        ),
        as_of_ms - coalesce(loyal_ms, 0), conquest.loyalty
    )) AS loyalty_now,
    internal.grown(stock.wood, production.wood, ms, capacity.wood) AS wood,
    internal.grown(stock.clay, production.clay, ms, capacity.clay) AS clay,
    internal.grown(stock.iron, production.iron, ms, capacity.iron) AS iron,
    internal.grown(stock.wheat, production.wheat - coalesce(upkeep, 0), ms, capacity.wheat) AS wheat
FROM internal.villages, internal.world;

-- The villages of players that still stand.
CREATE VIEW villages AS SELECT
    id AS village_id,
    player AS player_id,  -- Its owner.
    name,  -- Its name.
    x,
    y,
    coalesce(population, 0) AS population,  -- The population of its buildings.
    coalesce(capital, false) AS capital,  -- Whether it is its owner's first village.
    founded_ms,  -- The game time at which it was founded.
    internal.time_of(founded_ms) AS founded_time,
    wood,  -- Its wood, at the time in `world`.
    clay,  -- Its clay.
    iron,  -- Its iron.
    wheat,  -- Its wheat.
    production.wood AS wood_production,  -- The wood that it makes in an hour.
    production.clay AS clay_production,  -- The clay that it makes in an hour.
    production.iron AS iron_production,  -- The iron that it makes in an hour.
    production.wheat AS wheat_production,  -- The wheat that it makes in an hour, before upkeep.
    coalesce(upkeep, 0) AS upkeep,  -- The wheat that it eats in an hour.
    capacity.wood AS warehouse_capacity,  -- The most wood, clay or iron that it can store.
    capacity.wheat AS granary_capacity,  -- The most wheat that it can store.
    loyalty_now AS loyalty  -- Its loyalty to its owner. NULL where no village can be conquered.
FROM internal.stocked_villages WHERE player <> 0;

-- The villages that no player owns, and Yggdrasil at 0, 0.
CREATE VIEW npc_villages AS SELECT
    id AS village_id,
    name,  -- Its name.
    x,
    y,
    npc.tier AS tier,  -- Its strength, which grows towards the centre.
    wood,  -- Its wood, at the time in `world`.
    clay,  -- Its clay.
    iron,  -- Its iron.
    wheat  -- Its wheat.
FROM internal.stocked_villages WHERE player = 0;

-- Each building and field of a player's village, unless it is at level 0.
CREATE VIEW buildings AS SELECT
    id AS village_id,
    player AS player_id,  -- The village's owner.
    entry.key AS building,  -- The kind of building.
    (number - 1)::INTEGER AS "index",  -- Which of that kind it is, from 0.
    level  -- Its finished level.
FROM (
    SELECT *, unnest(entry.value) AS level, generate_subscripts(entry.value, 1) AS number
    FROM (SELECT id, player, unnest(map_entries(buildings)) AS entry FROM internal.villages)
)
WHERE player <> 0 AND level > 0;

-- Every unit and animal alive: one row for each kind in each stack.
CREATE VIEW units AS SELECT
    nullif(player, 0) AS player_id,  -- Their owner. NULL for an NPC's units, and for animals.
    village AS village_id,  -- Their home village. NULL for animals.
    entry.key AS unit,
    entry.value AS count,  -- How many there are.
    place,  -- village (at home), garrison (standing elsewhere), march or oasis (animals).
    id AS place_id,  -- The id of that village, garrison, march or oasis.
    x,  -- The x of the cell where they stand. NULL on a march.
    y  -- The y of that cell.
FROM (
    SELECT *, unnest(map_entries(units)) AS entry FROM (
        SELECT player, id AS village, units, 'village' AS place, id, x, y FROM internal.villages
        UNION ALL SELECT NULL, NULL, units, 'oasis', id, x, y FROM internal.oases
        UNION ALL SELECT player, village, units, 'march', id, NULL, NULL FROM internal.marches
        UNION ALL SELECT player, village, units, 'garrison', id, x, y
        FROM internal.garrisons JOIN (
            SELECT id AS site, x, y FROM internal.villages
            UNION ALL SELECT id, x, y FROM internal.oases
        ) USING (site)
    )
);

-- The kinds of unit and animal in this world's rules.
CREATE VIEW unit_types AS SELECT
    unit,
    coalesce(unit_class, 'animal') AS class,  -- infantry, cavalry, siege, civil, scout or animal.
    attack,  -- Its attack.
    v_infantry,  -- Its defence against infantry.
    v_cavalry,  -- Its defence against cavalry.
    speed,  -- Fields an hour.
    carry,  -- The resources that it can carry.
    upkeep,  -- The wheat that it eats in an hour.
    coalesce(wood + clay + iron + wheat, 0) AS cost  -- Its full price, all resources added up.
FROM internal.unit_types;

-- Every oasis, wild or held.
CREATE VIEW oases AS SELECT
    id AS oasis_id,  -- The id of the oasis.
    x,
    y,
    type AS oasis_type,  -- Its type, which gives its bonus.
    player AS player_id,  -- Its holder. NULL if it is wild.
    village AS village_id,  -- The village that it is linked to.
    if(village IS NULL, NULL, held) AS loyalty,  -- Its loyalty to its holder.
    to_json(units) AS animals,  -- The count of each animal in it.
    internal.grown(stock.wood, made, 1, most) AS wood,  -- Its wood. A held oasis has no stock.
    internal.grown(stock.clay, made, 1, most) AS clay,  -- Its clay.
    internal.grown(stock.iron, made, 1, most) AS iron,  -- Its iron.
    internal.grown(stock.wheat, made, 1, most) AS wheat  -- Its wheat.
FROM (
    SELECT
        oases.*, if(village IS NULL, rules.wild_stock, 0) AS most,
        rules.wild_daily_output::HUGEINT AS daily,
        daily * as_of_ms // 24 - daily * coalesce(settled_ms, 0) // 24 AS made,
        internal.grown(
            loyalty, rules.loyalty_per_hour, as_of_ms - coalesce(loyal_ms, 0), rules.loyalty
        ) AS held
    FROM internal.oases, (SELECT as_of_ms, oasis_rules AS rules FROM internal.world)
);

-- Every cell of the map, with what stands on it.
CREATE VIEW cells AS SELECT
    x,  -- Grows to the east. Yggdrasil is at 0.
    y,  -- Grows to the north. Yggdrasil is at 0.
    coalesce(kind, 'empty') AS kind,  -- empty, player_village, oasis, npc_village or yggdrasil.
    zone,  -- The ring of the map that the cell lies in.
    reserved,  -- Whether the cell was set aside for a first village.
    oasis_type,  -- The type of the oasis, if there is one.
    village_id,  -- The village on the cell, or the one that holds its oasis.
    player_id,  -- The owner of that village. NULL for an NPC.
    animals,  -- The count of each animal in the oasis, if there is one.
    alliance_id,  -- The owner's alliance.
    tag AS alliance_tag  -- That alliance's tag.
FROM internal.terrain
LEFT JOIN (
    SELECT x, y, 'oasis' AS kind, village_id, player_id, oasis_type, animals FROM main.oases
    UNION ALL BY NAME
    SELECT x, y, id AS village_id, nullif(player, 0) AS player_id, CASE
        WHEN player <> 0 THEN 'player_village'
        WHEN x = 0 AND y = 0 THEN 'yggdrasil'
        ELSE 'npc_village'
    END AS kind
    FROM internal.villages
) USING (x, y)
LEFT JOIN (SELECT id AS player_id, alliance AS alliance_id FROM internal.players) USING (player_id)
LEFT JOIN (SELECT id AS alliance_id, tag FROM internal.alliances) USING (alliance_id);

-- Units and merchants on the way. The view `units` has their units.
CREATE VIEW marches AS SELECT
    id AS march_id,  -- The id of the march, which is its place_id in `units`.
    player AS player_id,  -- Its owner.
    village AS village_id,  -- Its home village.
    mission,  -- What it set out to do, such as raid or trade.
    x,  -- The x of its target.
    y,  -- The y of its target.
    coalesce("returning", false) AS homeward,  -- Whether it is on its way home.
    departed_ms,  -- The game time at which it set out, or turned.
    internal.time_of(departed_ms) AS departed_time,
    arrives_ms,  -- The game time at which it will arrive.
    internal.time_of(arrives_ms) AS arrives_time,
    coalesce(list_sum(map_values(units)), 0)::BIGINT AS units,  -- How many units it has.
    coalesce(merchants, 0) AS merchants,  -- How many merchants it has.
    internal.whole(stock.wood) AS wood,  -- The wood that it carries.
    internal.whole(stock.clay) AS clay,  -- The clay that it carries.
    internal.whole(stock.iron) AS iron,  -- The iron that it carries.
    internal.whole(stock.wheat) AS wheat  -- The wheat that it carries.
FROM internal.marches;

-- Marches that wait for their time to leave. `timed_march_history` has those of the past.
CREATE VIEW timed_marches AS SELECT
    id AS march_id,  -- The id that the march will have.
    player AS player_id,  -- Its owner.
    village AS village_id,  -- The village that it will leave.
    command.type AS type,  -- Its command, such as attack.
    command.x AS x,  -- The x of its target.
    command.y AS y,  -- The y of its target.
    coalesce(list_sum(map_values(command.units)), 0)::BIGINT AS units,  -- How many units it asks for.
    leaves_ms,  -- The game time at which it will leave.
    internal.time_of(leaves_ms) AS leaves_time,
    arrives_ms,  -- The game time at which it will arrive.
    internal.time_of(arrives_ms) AS arrives_time
FROM internal.timed_marches;

-- Each target of each farm list. Its key is farm_list_id, x and y.
CREATE VIEW farm_targets AS SELECT
    id AS farm_list_id,  -- The id of the list.
    player AS player_id,  -- Its owner.
    village AS village_id,  -- The village that its raids leave.
    farm.x AS x,  -- The x of the target.
    farm.y AS y,  -- The y of the target.
    list_sum(map_values(farm.units))::BIGINT AS units,  -- How many units a raid takes.
    farm.last.outcome AS last_outcome,  -- won, lost or turned_back. NULL before the first raid.
    farm.last.at_ms AS last_ms  -- The game time of that outcome.
FROM (SELECT *, unnest(map_values(farms)) AS farm FROM internal.farm_lists);

-- The market's open offers.
CREATE VIEW offers AS SELECT
    id AS offer_id,  -- The id of the offer.
    player AS player_id,  -- The player who made it.
    village AS village_id,  -- The village that holds its goods.
    given.resource AS gives,  -- The resource on offer.
    internal.whole(given.amount) AS gives_amount,  -- How much of it.
    wanted.resource AS wants,  -- The resource that is asked in return.
    wanted.amount AS wants_amount,  -- How much of it.
    merchants  -- The merchants that it holds ready.
FROM (
    SELECT *, internal.named(stock) AS given, internal.named(wants) AS wanted FROM internal.offers
);

-- Every hold that was ever founded. The columns from tick on are from its own log's last summary.
CREATE VIEW holds AS SELECT
    id AS hold_id,
    player AS player_id,  -- Its owner.
    village AS village_id,  -- The village that gets its tribute.
    founded_ms,  -- The game time at which it was founded.
    internal.time_of(founded_ms) AS founded_time,
    ending,  -- won, lost, village_lost, round_over or banned. NULL while it stands.
    coalesce(len(paid), 0) AS strongholds_razed,  -- How many strongholds have paid tribute.
    hold.tick,  -- How many ticks it has run.
    hold.gold,  -- The gold in its treasury.
    hold.gold_in,  -- All the gold that has come into the hold.
    hold.gold_out,  -- All the gold that has left it.
    hold.castle_hp,  -- The castle's hit points.
    hold.buildings,  -- How many buildings stand.
    hold.adventurers,  -- How many adventurers live.
    hold.adventurers_died,  -- How many have died.
    hold.enemies_slain,  -- How many enemies were slain.
    hold.strongholds_left,  -- How many strongholds stand.
    hold.tiles_seen  -- How many tiles are free of fog.
FROM internal.charters LEFT JOIN internal.hold_summaries USING (id);

-- The living adventurers of each hold, as of its tick in `holds`.
CREATE VIEW adventurers AS SELECT
    id AS hold_id,
    one.id AS adventurer_id,  -- Their id within the hold.
    one.kind AS class,  -- Their class, such as ranger.
    one.recruited_tick,  -- The tick at which they came.
    one.level,  -- Their level.
    one.hp,  -- Their hit points.
    one.max_hp,  -- The most hit points that they can have.
    one.gold,  -- The gold in their purse.
    one.weapon,  -- The grade of their weapon. 0 is none.
    one.armour,  -- The grade of their armour. 0 is none.
    one.greed,  -- How much a reward draws them, in percent.
    one.glory,  -- How much fame draws them, in percent.
    one.safety,  -- How much danger deters them, in percent.
    one.curiosity,  -- How much the unknown draws them, in percent.
    one.kills,  -- How many enemies they have slain.
    one.bounties_earned,  -- How many bounties they have been paid for.
    one.activity,  -- What they are doing, such as exploring.
    one.bounty AS bounty_id  -- The bounty that they are on, if any.
FROM (SELECT id, unnest(adventurers) AS one FROM internal.hold_summaries);

-- The bounties of each hold, open and closed, as of its tick in `holds`.
CREATE VIEW bounties AS SELECT
    id AS hold_id,
    one.id AS bounty_id,  -- Its id within the hold.
    one.kind,  -- explore, kill or defend.
    one.x,  -- The x of its tile in the hold's land.
    one.y,  -- The y of that tile.
    one.reward,  -- The gold that it offers.
    one.posted_tick,  -- The tick at which it was posted.
    one.takers,  -- How many adventurers are on it, or were when it closed.
    one.earners,  -- How many were paid.
    one.closed_tick,  -- The tick at which it closed. NULL while it is open.
    one.outcome  -- How it closed.
FROM (SELECT id, unnest(bounties) AS one FROM internal.hold_summaries);
