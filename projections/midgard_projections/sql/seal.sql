-- Hands the records from `first` to `last` over to the segment `file`, which has been written.
INSERT INTO internal.sealed_times
SELECT position, at_ms, wall_us FROM internal.records WHERE position <= getvariable('last');

-- Sorted, so that a search for one id skips nearly all of them.
INSERT INTO internal.mentions
SELECT DISTINCT id::BIGINT, position FROM (
    SELECT position, unnest(string_split(ids, ',')) AS id FROM (
        SELECT position, unnest([coalesce(player_id, 0)::VARCHAR] || regexp_extract_all(
            concat(command, events), getvariable('id_pattern'), 1
        )) AS ids
        FROM internal.records WHERE position BETWEEN 2 AND getvariable('last')
    )
)
WHERE id <> '0'
ORDER BY ALL;

INSERT INTO internal.segments
VALUES (getvariable('file'), getvariable('first'), getvariable('last'), getvariable('erased'));

DELETE FROM internal.records WHERE position <= getvariable('last');
