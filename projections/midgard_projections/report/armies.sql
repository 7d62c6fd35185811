-- What were all the players' units worth at the end of each day, by their price?
SELECT day, unit, sum(count * cost) AS worth
FROM army_days JOIN unit_types USING (unit)
GROUP BY day, unit
ORDER BY day, unit;
