"""Gear from the smithy. Adventurers pay from their own purses, and the treasury has the takings."""

from midgard_contracts.holds.events import GearBought, GearSlot
from midgard_services.holds.game.entities import Adventurer, Building, nearest
from midgard_services.holds.game.gold import move_gold
from midgard_services.holds.game.state import Hold
from midgard_services.holds.game.town import standing


def smithy_for(hold: Hold, adventurer: Adventurer) -> Building | None:
    """The nearest that sells something better, at a price that it can pay."""
    if not _wanted(hold, adventurer, None):
        return None
    smithies = [
        built
        for built, plan in standing(hold)
        if plan.sells_gear and _wanted(hold, adventurer, built.level)
    ]
    return nearest(adventurer, smithies, 2 * hold.size)


def buy_gear(hold: Hold, adventurer: Adventurer, smithy: Building) -> None:
    while wanted := _wanted(hold, adventurer, smithy.level):
        slot, grade, price = wanted
        if slot == "weapon":
            adventurer.weapon = grade
        else:
            adventurer.armour = grade
        paid = move_gold(hold, adventurer, hold, price)
        hold.events.append(GearBought(adventurer.id, slot, grade, tick=hold.tick, gold=paid))


def _wanted(
    hold: Hold, adventurer: Adventurer, top_grade: int | None
) -> tuple[GearSlot, int, int] | None:
    """The next grade of its poorer piece, or else of the other, with its price."""
    offers: list[tuple[GearSlot, int, int]] = []
    if adventurer.weapon < len(weapons := hold.rules.weapons[:top_grade]):
        offers.append(("weapon", adventurer.weapon + 1, weapons[adventurer.weapon].gold))
    if adventurer.armour < len(armour := hold.rules.armour[:top_grade]):
        offers.append(("armour", adventurer.armour + 1, armour[adventurer.armour].gold))
    affordable = [offer for offer in offers if offer[2] <= adventurer.gold]
    return min(affordable, key=lambda offer: offer[1], default=None)
