-- Where does each resource come from, and where does it go?
SELECT
    if(is_gain, 'source', 'sink') AS side,
    if(is_gain, source, sink) AS account,
    round(sum(wood)) AS wood,
    round(sum(clay)) AS clay,
    round(sum(iron)) AS iron,
    round(sum(wheat)) AS wheat
FROM resource_days
WHERE is_gain OR is_loss
GROUP BY side, account
ORDER BY side DESC, wood DESC;
