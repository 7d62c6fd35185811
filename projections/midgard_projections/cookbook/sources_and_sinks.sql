-- Where does each resource come from, and where does it go? Opening + sources - sinks = closing.
SELECT side, account, round(wood) AS wood, round(clay) AS clay, round(iron) AS iron, round(wheat) AS wheat
FROM (
    SELECT
        if(is_gain, 'source', 'sink') AS side, if(is_gain, source, sink) AS account,
        sum(wood) AS wood, sum(clay) AS clay, sum(iron) AS iron, sum(wheat) AS wheat
    FROM resource_days
    WHERE is_gain OR is_loss
    GROUP BY side, account
    UNION ALL
    SELECT moment, 'balance', wood, clay, iron, wheat
    FROM resource_balances
    WHERE day = if(moment = 'opening', 0, (SELECT max(day) FROM resource_balances))
)
ORDER BY list_position(['opening', 'source', 'sink', 'closing'], side), wood DESC;
