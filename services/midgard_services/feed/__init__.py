"""The feed service, which publishes each event of a world's log for other people's programs."""
