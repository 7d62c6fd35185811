-- Lays out the map, once. A cell lies in the first zone that reaches it.
INSERT INTO internal.terrain
WITH
map AS (
    SELECT unnest(from_json($1, '{
        "radius": "BIGINT",
        "zones": [{"name": "VARCHAR", "up_to": "BIGINT"}],
        "reserved": ["BIGINT"]
    }'))
),
rings AS (
    SELECT
        zone.name AS zone,
        coalesce(max(zone.up_to * zone.up_to) OVER earlier, -1) AS beyond,
        coalesce(zone.up_to * zone.up_to, 2 * radius * radius) AS up_to
    FROM (SELECT radius, unnest(zones) AS zone, generate_subscripts(zones, 1) AS turn FROM map)
    WINDOW earlier AS (ORDER BY turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),
grid AS (
    SELECT tile, (tile - 1) % side - radius AS x, radius - (tile - 1) // side AS y
    FROM (
        SELECT radius, 2 * radius + 1 AS side, unnest(generate_series(1, side * side)) AS tile
        FROM map
    )
)
SELECT tile, x, y, zone, tile IN (SELECT unnest(reserved) FROM map)
FROM grid JOIN rings ON x * x + y * y > beyond AND x * x + y * y <= up_to;
