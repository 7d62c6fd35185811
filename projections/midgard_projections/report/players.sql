-- How many players had a village, and how many sent an order, on each day that is over?
SELECT
    day,
    count(*) FILTER (villages > 0) AS with_a_village,
    count(*) FILTER (orders > 0) AS sent_an_order
FROM player_days
WHERE is_over
GROUP BY day
ORDER BY day;
