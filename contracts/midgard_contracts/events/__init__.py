"""Every event. A tag is permanent, and a field is only added with a default and `Since`."""

from midgard_contracts.events.alliances import AlliancesEvent
from midgard_contracts.events.books import BooksEvent
from midgard_contracts.events.combat import CombatEvent
from midgard_contracts.events.exports import *  # noqa: F403
from midgard_contracts.events.farm_lists import FarmListsEvent
from midgard_contracts.events.holds import HoldsEvent
from midgard_contracts.events.marches import MarchesEvent
from midgard_contracts.events.oases import OasesEvent
from midgard_contracts.events.players import PlayersEvent
from midgard_contracts.events.timetable import TimetableEvent
from midgard_contracts.events.trade import TradeEvent
from midgard_contracts.events.villages import VillagesEvent
from midgard_contracts.events.world import WorldEvent

AnyEvent = (
    AlliancesEvent
    | TimetableEvent
    | WorldEvent
    | BooksEvent
    | PlayersEvent
    | VillagesEvent
    | MarchesEvent
    | CombatEvent
    | OasesEvent
    | TradeEvent
    | HoldsEvent
    | FarmListsEvent
)
