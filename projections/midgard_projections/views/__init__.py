"""The views that players read: the map, leaderboards, reports, villages and alliances."""
