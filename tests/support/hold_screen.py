"""Carries out a hold's commands on its screen, with the buttons and keys that a player has."""

import msgspec
from playwright.sync_api import expect

from midgard_contracts.holds.commands import (
    ImproveBuilding,
    PlaceBuilding,
    PostBounty,
    RaiseBounty,
    ResearchSkill,
)
from midgard_contracts.holds.views import Picture


class HoldScreen:
    """The tab must have just opened the hold, so that the castle is in the middle of its view."""

    def __init__(self, tab, user, hold, rules):
        self._tab, self._user, self._hold, self._rules = tab, user, hold, rules
        self._canvas = tab.stage.locator("canvas")
        castle = self.picture().buildings[0]
        self._middle = castle.x, castle.y

    def picture(self):
        return msgspec.convert(self._user.view(f"/holds/{self._hold}")["picture"], Picture)

    def carry_out(self, command, seen):
        """`seen` is the present picture, and the hold must stand still meanwhile."""
        tab, treasury = self._tab, self._tab.stage.locator(".treasury")
        expect(treasury).to_contain_text(f"{seen.gold:,} gold")
        with tab.page.expect_response("**/commands") as answer:
            self._use_controls(command, seen)
        assert answer.value.ok, answer.value.text()
        expect(treasury).to_contain_text(f"{self.picture().gold:,} gold")

    def _use_controls(self, command, seen):
        tab = self._tab
        things = {thing.id: thing for thing in (*seen.buildings, *seen.strongholds)}
        match command:
            case PlaceBuilding(kind=kind):
                tab.press("Build")
                tab.press(f"{_title(kind)} {self._rules.buildings[kind].gold}")
                self._pick(command)
            case ImproveBuilding():
                building = things[command.building]
                price = self._rules.buildings[building.kind].upgrades[building.level - 1]
                self._pick(building)
                tab.press(f"Improve for {price} gold")
            case ResearchSkill():
                self._pick(next(one for one in seen.buildings if one.kind == "library"))
                tab.press("Research", tab.line(_title(command.skill)))
            case PostBounty():
                tab.press("Bounties")
                tab.fill(Reward_in_gold=command.reward)
                tab.press(_title(command.kind))
                self._pick(things.get(command.target, command))
            case RaiseBounty():
                tab.press("Bounties")
                tab.press(f"+{command.gold}")

    def _pick(self, tile):
        self._canvas.focus()
        across, down = tile.x - self._middle[0], tile.y - self._middle[1]
        for steps, keys in ((across, ("Left", "Right")), (down, ("Up", "Down"))):
            key = f"Arrow{keys[steps > 0]}"
            for press in [f"Shift+{key}"] * (abs(steps) // 10) + [key] * (abs(steps) % 10):
                self._tab.page.keyboard.press(press)
        self._canvas.press("Enter")
        self._middle = tile.x, tile.y


def _title(name):
    return name.replace("_", " ").capitalize()
