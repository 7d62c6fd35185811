-- In the attached `segment`, replaces whatever a player named before their account was erased.
UPDATE segment.site_history SET name = new_name
FROM internal.erased
WHERE player_id = erased_id AND position < erased_at AND name IS NOT NULL;

-- A message that names a village may come from staff, so the village tells whose name it is.
CREATE OR REPLACE TEMP VIEW owners AS
SELECT DISTINCT village_id, player_id FROM internal.site_history WHERE kind = 'player_village';

UPDATE segment.orders
SET data = json_merge_patch(data, json_object('name', new_name))
FROM (
    SELECT position, min(new_name) AS new_name
    FROM segment.orders
    LEFT JOIN owners ON type = 'set_village_name' AND village_id = (data ->> 'village')::BIGINT
    JOIN internal.erased
        ON erased_id = coalesce(orders.player_id, (data ->> 'player')::BIGINT, owners.player_id)
    WHERE type IN ('rename_village', 'rename_player', 'set_village_name') AND position < erased_at
    GROUP BY position
) AS named
WHERE orders.position = named.position;

UPDATE segment.events
SET data = json_merge_patch(data, json_object('name', new_name))
FROM (
    SELECT position, event_index, min(new_name) AS new_name
    FROM (
        FROM segment.events
        WHERE type IN ('player_joined', 'player_renamed', 'village_founded', 'village_renamed')
    )
    LEFT JOIN owners ON type = 'village_renamed' AND village_id = (data ->> 'village')::BIGINT
    JOIN internal.erased ON erased_id = coalesce((data ->> 'player')::BIGINT, player_id)
    WHERE position < erased_at
    GROUP BY position, event_index
) AS named
WHERE events.position = named.position AND events.event_index = named.event_index;
