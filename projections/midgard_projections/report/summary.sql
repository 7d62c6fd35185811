-- How large was the round, and how did it end?
SELECT
    world.name, ruleset, position, is_over,
    as_of_ms / day_ms(1) AS days,
    (SELECT name FROM players WHERE player_id = winner_id) AS winner,
    (SELECT count(*) FROM players) AS players,
    (SELECT count(*) FROM villages) AS villages,
    (SELECT count(*) FROM orders) AS orders,
    (SELECT count(*) FROM battles WHERE NOT is_scouting) AS battles
FROM world;
