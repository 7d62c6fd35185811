-- On what did villages use their resources, on each day that is over? What full stores lose is left out.
SELECT day, sink AS account, round(sum(wood + clay + iron + wheat)) AS amount
FROM resource_days
WHERE day_ms(day + 1) <= (SELECT as_of_ms FROM world)
    AND is_loss AND source = 'village' AND sink <> 'overflow'
GROUP BY day, account
ORDER BY day, account;
