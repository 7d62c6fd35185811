"""Alliances for the rules' test kit. A member is given as one of their villages."""

from midgard_contracts.diplomacy import alliance_with


def found(game, jarl, name=None):
    number = game.world.orders
    game.send(jarl, "found_alliance", name=name or f"Clan {number}", tag=f"{number:02}"[-4:])
    return alliance_with(game.world, jarl.player)


def jarl_of(alliance):
    return next(player for player, member in alliance.members.items() if member.role == "jarl")


def enrol(game, alliance, village, role="karl"):
    game.send(jarl_of(alliance), "invite_player", player=village.player)
    game.send(village, "accept_invitation", alliance=alliance.id)
    if role != "karl":
        game.send(jarl_of(alliance), "set_role", player=village.player, role=role)
    return village


def clan(game, jarl, *karls):
    alliance = found(game, jarl)
    for karl in karls:
        enrol(game, alliance, karl)
    return alliance


def sign(game, first, second, state):
    game.send(jarl_of(first), "propose_treaty", alliance=second.id, state=state)
    game.send(jarl_of(second), "accept_treaty", alliance=first.id, state=state)


def roles(alliance):
    return {player: member.role for player, member in alliance.members.items()}
