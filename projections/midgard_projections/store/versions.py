"""Notices what each record changes of the map and the scores, which is what time travel reads."""

from collections.abc import Sequence

from msgspec.structs import replace

from midgard_contracts.state.alliances import Alliance
from midgard_contracts.state.entities import Oasis, Player, Site, Village
from midgard_contracts.state.world import World
from midgard_projections.store import rows


class Versions:
    """Most records change a village only inside. They give no row, and save a commit statements."""

    def __init__(self, world: World | None) -> None:
        self._sites: dict[int, rows.SiteRow] = {}
        self._players: dict[int, rows.PlayerRow] = {}
        self._alliances: dict[int, rows.AllianceRow] = {}
        self._erased: set[int] = set()
        # The last positions at which the map, its owners' names or tags, and the scores changed.
        self.map_changed = self.owners_changed = self.scores_changed = (
            world.position if world else 0
        )
        self._site_history: list[rows.SiteRow] = []
        self._player_history: list[rows.PlayerRow] = []
        self._alliance_history: list[rows.AllianceRow] = []
        self._erasures: list[rows.ErasureRow] = []
        if world:
            self._sites = {
                site.id: rows.site_row(world, site.x, site.y) for site in world.sites.values()
            }
            self._players = {each.id: rows.player_row(each) for each in world.players.values()}
            self._alliances = {
                each.id: _alliance_row(world, each) for each in world.alliances.values()
            }
            self._erased = {each.id for each in world.players.values() if each.erased}

    def note(self, world: World) -> None:
        """Look at what the latest record touched."""
        last = None
        for entity in world.touched:
            if entity is last:
                continue
            last = entity
            if type(entity) is Village:
                known = self._sites.get(entity.id)
                if not (
                    known
                    and known.population == entity.population
                    and known.name == entity.name
                    and world.villages.get(entity.id) is entity
                ):
                    self._note_site(world, entity)
            elif type(entity) is Player:
                self._note_player(world, world.players[entity.id])
            elif type(entity) is Oasis:
                self._note_site(world, entity)
            elif type(entity) is Alliance:
                self._note_alliance(world, entity)

    def take(self) -> dict[str, Sequence[rows.Row]]:
        """The rows of each table since the last call."""
        tables: dict[str, Sequence[rows.Row]] = {
            "sites": list({row.tile: row for row in self._site_history}.values()),
            "players": list({row.player_id: row for row in self._player_history}.values()),
            "site_history": self._site_history,
            "player_history": self._player_history,
            "alliance_history": self._alliance_history,
            "erasures": self._erasures,
        }
        self._site_history, self._player_history = [], []
        self._alliance_history, self._erasures = [], []
        return tables

    def _note_site(self, world: World, site: Site) -> None:
        row, known = rows.site_row(world, site.x, site.y), self._sites.get(site.id)
        if row == known or (row.gone and known is None):
            return
        if row.gone:
            del self._sites[site.id]
        else:
            self._sites[site.id] = row
        self.map_changed = world.position
        former = known.player_id if known else None
        self._site_history.append(replace(row, former_player_id=former, **_when(world)))

    def _note_player(self, world: World, player: Player) -> None:
        row, known = rows.player_row(player), self._players.get(player.id)
        if row == known:
            return
        self._players[player.id] = row
        self._player_history.append(replace(row, **_when(world)))
        self.scores_changed = world.position
        if known and (known.name, known.alliance_id) != (row.name, row.alliance_id):
            self.map_changed = self.owners_changed = world.position
        if player.erased and player.id not in self._erased:
            self._erased.add(player.id)
            self._erasures.append(rows.ErasureRow(world.position, player.id, player.name))

    def _note_alliance(self, world: World, alliance: Alliance) -> None:
        row = _alliance_row(world, alliance)
        if row != self._alliances.get(alliance.id):
            self._alliances[alliance.id] = row
            self._alliance_history.append(replace(row, **_when(world)))
            self.map_changed = self.owners_changed = self.scores_changed = world.position


def _alliance_row(world: World, alliance: Alliance) -> rows.AllianceRow:
    return rows.AllianceRow(
        alliance.id, alliance.name, alliance.tag, alliance.id in world.alliances
    )


def _when(world: World) -> dict[str, int]:
    return {"position": world.position, "at_ms": world.now_ms, "wall_us": world.wall_us}
