-- The macros that turn days and timestamps into game time.

-- The game time at which a day begins, as a BIGINT.
CREATE MACRO day_ms(n) AS (n * 86_400_000::BIGINT)::BIGINT;

-- The game time that the clock showed at a timestamp, in UTC. A game time is given back as it is.
CREATE MACRO ms_at(moment) AS (
    SELECT CASE
        WHEN midgard_text IS NULL THEN NULL
        WHEN try_cast(midgard_text AS BIGINT) IS NOT NULL THEN try_cast(midgard_text AS BIGINT)
        WHEN try_cast(midgard_text AS TIMESTAMP) IS NULL
        THEN error('A moment is a game time in milliseconds or a timestamp, not ' || midgard_text)
        ELSE (
            SELECT coalesce(arg_max(
                at_ms + if(runs, greatest(0, midgard_us - epoch_us(runs_from_time)), 0)::HUGEINT
                    * (speed * 1_000)::BIGINT // 1_000_000,
                position
            ), -1)::BIGINT
            FROM main.clock_history
            WHERE epoch_us(at_time) <= midgard_us
        )
    END
    FROM (
        /* A cast to TIMESTAMP drops an offset, and one to TIMESTAMPTZ assumes the local zone. */
        SELECT midgard_text, if(
            regexp_matches(midgard_text, ':[0-9.]+ ?[+-][0-9:]+$'),
            epoch_us(try_cast(midgard_text AS TIMESTAMPTZ)),
            epoch_us(try_cast(midgard_text AS TIMESTAMP))
        ) AS midgard_us
        FROM (SELECT moment::VARCHAR AS midgard_text)
    )
    WHERE {guard}
);
