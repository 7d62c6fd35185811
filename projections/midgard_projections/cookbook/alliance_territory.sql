-- How has the largest alliance's territory grown, day by day?
SELECT day, tag, days.members, days.villages, days.population
FROM alliance_days AS days
JOIN (FROM alliances ORDER BY population DESC, alliance_id LIMIT 1) USING (alliance_id)
ORDER BY day;
