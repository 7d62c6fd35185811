-- The public views. Their names and columns are kept for good, and new columns go at the end.

CREATE VIEW cells AS
SELECT
    terrain.x, terrain.y, coalesce(kind, 'empty') AS kind, zone, reserved, oasis_type,
    village_id, player_id, animals
FROM internal.terrain LEFT JOIN internal.sites USING (tile);
COMMENT ON VIEW cells IS 'Every cell of the map, with what stands on it.';
COMMENT ON COLUMN cells.x IS 'Grows to the east. Yggdrasil is at 0.';
COMMENT ON COLUMN cells.y IS 'Grows to the north. Yggdrasil is at 0.';
COMMENT ON COLUMN cells.kind IS 'empty, player_village, oasis, npc_village or yggdrasil.';
COMMENT ON COLUMN cells.zone IS 'The ring of the map that the cell lies in.';
COMMENT ON COLUMN cells.reserved IS 'Whether the cell was set aside for a first village.';
COMMENT ON COLUMN cells.oasis_type IS 'The type of the oasis, if there is one.';
COMMENT ON COLUMN cells.village_id IS 'The village on the cell, or the one that holds its oasis.';
COMMENT ON COLUMN cells.player_id IS 'The owner of that village. NULL for an NPC.';
COMMENT ON COLUMN cells.animals IS 'The count of each animal in the oasis, if there is one.';

CREATE VIEW players AS
SELECT player_id, name, population, villages, attack, defence, plunder, joined_ms, active_ms
FROM internal.players;
COMMENT ON VIEW players IS 'Everyone who has joined the world, even if they have no village left.';
COMMENT ON COLUMN players.player_id IS 'The id of the player and of their account.';
COMMENT ON COLUMN players.name IS 'Their public name.';
COMMENT ON COLUMN players.population IS 'The population of all their villages.';
COMMENT ON COLUMN players.villages IS 'How many villages they have.';
COMMENT ON COLUMN players.attack IS 'Points for the units that they killed as the attacker.';
COMMENT ON COLUMN players.defence IS 'Points for the units that they killed as a defender.';
COMMENT ON COLUMN players.plunder IS 'The resources that they have looted.';
COMMENT ON COLUMN players.joined_ms IS 'The game time at which they last joined.';
COMMENT ON COLUMN players.active_ms IS 'The game time of their last order.';

CREATE VIEW villages AS
SELECT village_id, player_id, name, x, y, population, capital, founded_ms
FROM internal.sites
WHERE kind = 'player_village';
COMMENT ON VIEW villages IS 'The villages of players that still stand. NPC villages are in cells.';
COMMENT ON COLUMN villages.village_id IS 'The id of the village.';
COMMENT ON COLUMN villages.player_id IS 'Its owner.';
COMMENT ON COLUMN villages.name IS 'Its name.';
COMMENT ON COLUMN villages.x IS 'The x of its cell.';
COMMENT ON COLUMN villages.y IS 'The y of its cell.';
COMMENT ON COLUMN villages.population IS 'The population of its buildings.';
COMMENT ON COLUMN villages.capital IS 'Whether it is its owner''s first village.';
COMMENT ON COLUMN villages.founded_ms IS 'The game time at which it was founded.';

CREATE VIEW battles AS
SELECT position, at_ms, mission, attacker_id, defender_id, x, y, event_index, kind, winner, loot
FROM internal.battles;
COMMENT ON VIEW battles IS 'Every battle. Join events on position and event_index for its units.';
COMMENT ON COLUMN battles.position IS 'The position of its record in the log.';
COMMENT ON COLUMN battles.at_ms IS 'The game time at which it was fought.';
COMMENT ON COLUMN battles.mission IS 'The mission of the march that attacked.';
COMMENT ON COLUMN battles.attacker_id IS 'The player who attacked.';
COMMENT ON COLUMN battles.defender_id IS 'The owner of the target. NULL for an NPC or a wild oasis.';
COMMENT ON COLUMN battles.x IS 'The x of the cell where it was fought.';
COMMENT ON COLUMN battles.y IS 'The y of the cell where it was fought.';
COMMENT ON COLUMN battles.event_index IS 'The place of its event in the record, from 0.';
COMMENT ON COLUMN battles.kind IS 'What stood on the cell. NULL for a battle on the way.';
COMMENT ON COLUMN battles.winner IS 'attacker, defender or draw.';
COMMENT ON COLUMN battles.loot IS 'The resources carried off, all four added up.';

CREATE VIEW events AS
SELECT position, at_ms, type, data, event_index
FROM internal.events;
COMMENT ON VIEW events IS 'Every event, hidden or not. Its key is position and event_index.';
COMMENT ON COLUMN events.position IS 'The position of its record in the log.';
COMMENT ON COLUMN events.at_ms IS 'The game time at which it happened.';
COMMENT ON COLUMN events.type IS 'Its tag, such as battle_fought.';
COMMENT ON COLUMN events.data IS 'Its fields, less those at their default. Never the seed.';
COMMENT ON COLUMN events.event_index IS 'Its place in the record, from 0.';
