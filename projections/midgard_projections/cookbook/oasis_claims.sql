-- Which types of oasis are claimed, taken and released?
SELECT
    oasis_type,
    count(*) FILTER (change = 'claimed') AS claimed,
    count(*) FILTER (change = 'taken') AS taken,
    count(*) FILTER (change = 'released') AS released
FROM ownership_changes JOIN oases USING (x, y)
GROUP BY oasis_type
ORDER BY claimed DESC, oasis_type;
