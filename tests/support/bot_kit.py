"""One bot at a test's game."""

import msgspec

from midgard_services.lab.bots.offline_views import OfflineViews


def look(game, bot):
    """The commands that the bot decides on."""
    views = OfflineViews(game.world)
    for record in game.records[bot.memory.read_position :]:
        views.follow(record)
    return bot.decide(views.sight(bot, game.world.now_ms))


def obey(game, bot, kind):
    """Look once, and send the commands of one kind, which must be accepted."""
    commands = [command for command in look(game, bot) if isinstance(command, kind)]
    for command in commands:
        assert not game.order(msgspec.to_builtins(command), player=bot.id).refusal
    return commands
