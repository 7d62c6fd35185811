"""Trade, scouting and an oasis, from a client's commands to its views and reports."""

from midgard_contracts.values import HOUR_MS
from tests.support.served import Served


def test_the_rounds_commands_reach_the_views_and_reports(tmp_path):
    with Served(tmp_path) as server:
        operator, ada, bo = server.operator, server.player("Ada"), server.player("Bo")
        cells = server.public.view("/map", x=0, y=60, radius=10)["cells"]
        oasis = next({"x": c["x"], "y": c["y"]} for c in cells if c["kind"] == "oasis")
        around = server.empty_cells(**oasis, radius=1)
        near = next(cell for cell in around if cell[0] == oasis["x"])
        far = next(cell for cell in around if cell != near)
        ours, theirs = server.grant_village(ada, *near), server.grant_village(bo, *far)
        for village in (ours, theirs):
            operator.send("set_building", village=village, building="market", level=1)
        operator.send("set_building", village=ours, building="great_hall", level=5)
        operator.send("grant_units", village=ours, units={"berserker": 100, "raven": 1})

        ada.send("make_offer", village=ours, gives={"wood": 300}, wants={"iron": 100})
        (offer,) = server.public.view("/offers")["offers"]
        assert ada.view(f"/villages/{ours}")["offers"] == [offer]
        bo.send("accept_offer", village=theirs, offer=offer["id"])
        ada.send("scout", village=ours, x=far[0], y=far[1], units={"raven": 1})
        ada.send("claim_oasis", village=ours, **oasis, units={"berserker": 100})
        operator.send("advance_clock", ms=HOUR_MS)

        village = ada.view(f"/villages/{ours}")
        assert (village["oases"][0]["loyalty"], village["free_merchants"]) == (100, 2)
        (cell,) = server.public.view("/map", **oasis, radius=0)["cells"]
        assert (cell["village_id"], cell["player_id"]) == (ours, ada.id)
        reports = {report["type"] for report in ada.view("/reports")["reports"]}
        assert reports == {"resources_delivered", "village_scouted", "battle_fought"}
        assert [report["type"] for report in bo.view("/reports")["reports"]] == [
            "resources_delivered"
        ]
