-- How many battles were fought on each day, and against whom? Scouting is left out.
SELECT
    at_ms // day_ms(1) AS day,
    CASE
        WHEN defender_id IS NOT NULL THEN 'players'
        WHEN kind = 'oasis' THEN 'wild oases'
        ELSE 'NPC villages'
    END AS against,
    count(*) AS battles
FROM battles
WHERE NOT is_scouting
GROUP BY day, against
ORDER BY day, against;
