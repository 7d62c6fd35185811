-- On what did villages spend or lose their resources, on each day that is over?
SELECT day, sink AS account, round(sum(wood + clay + iron + wheat)) AS amount
FROM resource_days
WHERE day_ms(day + 1) <= (SELECT as_of_ms FROM world)
    AND is_loss AND source = 'village'
GROUP BY day, account
ORDER BY day, account;
