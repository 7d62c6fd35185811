"""Every movement of gold, so that each is named and the books always balance."""

from midgard_contracts.facts import Facts
from midgard_contracts.holds.events import TREASURY, Transfer
from midgard_services.game.kernel.rule import RefusedError
from midgard_services.holds.game.entities import Adventurer, Bounty
from midgard_services.holds.game.state import Hold

# The hold stands for its treasury. A name is a source or a sink outside the hold.
Account = Hold | Adventurer | Bounty | str


def require_gold(hold: Hold, price: int, what: str) -> None:
    if hold.gold < price:
        detail = f"{what} takes {price} gold, and the treasury has {hold.gold}."
        facts = Facts(needed={"gold": price}, present={"gold": hold.gold})
        raise RefusedError("not_enough_gold", detail, facts)


def move_gold(hold: Hold, source: Account, sink: Account, amount: int) -> tuple[Transfer, ...]:
    """The result belongs in the `gold` of the event that tells of it."""
    if not amount:
        return ()
    if isinstance(source, str):
        hold.gold_in += amount
    if isinstance(sink, str):
        hold.gold_out += amount
    return (Transfer(_credit(source, -amount), _credit(sink, amount), amount),)


def _credit(account: Account, amount: int) -> str:
    if isinstance(account, str):
        return account
    if isinstance(account, Bounty):
        account.reward += amount
        return f"bounty:{account.id}"
    account.gold += amount
    return TREASURY if isinstance(account, Hold) else f"adventurer:{account.id}"
