-- Where does each resource come from, and where does it go?
SELECT
    if(source_id IS NULL, 'source', 'sink') AS side,
    if(source_id IS NULL, source, sink) AS account,
    round(sum(wood)) AS wood,
    round(sum(clay)) AS clay,
    round(sum(iron)) AS iron,
    round(sum(wheat)) AS wheat
FROM resource_flows
WHERE source_id IS NULL OR sink_id IS NULL
GROUP BY side, account
ORDER BY side DESC, wood DESC;
