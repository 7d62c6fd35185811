-- Who has climbed the most ranks in population over the last three days?
SELECT name, before.rank AS was, now.rank AS is_now, before.rank - now.rank AS climbed
FROM leaderboard_at('population', (SELECT as_of_ms FROM world)) AS now
JOIN leaderboard_at('population', (SELECT as_of_ms - 3 * 86_400_000 FROM world)) AS before
    USING (id, name)
ORDER BY climbed DESC, is_now
LIMIT 10;
