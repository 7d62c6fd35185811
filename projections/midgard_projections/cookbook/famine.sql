-- How many units has hunger killed on each day, beside those killed in battle?
SELECT
    at_ms // 86_400_000 AS day,
    coalesce(sum(count) FILTER (sink = 'famine'), 0) AS starved,
    coalesce(sum(count) FILTER (sink = 'battle'), 0) AS fell
FROM unit_flows
WHERE sink IN ('famine', 'battle')
GROUP BY day
ORDER BY day;
