"""Every route, as data."""

from functools import cache
from typing import Any, Final

from midgard_contracts import alliance_views, chat, proofs, quotes, views
from midgard_contracts.analysis import Cookbook, SnapshotQuery, SqlAnswer, SqlQuery
from midgard_contracts.commands import ClientCommand
from midgard_contracts.errors import Problem
from midgard_contracts.feed import EventsPage, EventsQuery
from midgard_contracts.holds import answers as hold_answers
from midgard_services.gateway import (
    analysis,
    chatting,
    commands,
    credentials,
    events,
    health,
    holds,
    page,
    proving,
    viewing,
)
from midgard_services.gateway.context import Gateway
from midgard_services.gateway.exchange import Answer, Call, answer_with
from midgard_services.gateway.hosting import routes as hosting
from midgard_services.gateway.route_types import Route, SocketRoute, W
from midgard_services.gateway.schemas.asyncapi import asyncapi
from midgard_services.gateway.schemas.openapi import openapi
from midgard_services.gateway.streaming import stream


async def _index(gateway: Gateway, call: Call) -> Answer:
    routes = {f"{route.method} {route.path}": route.summary for route in ROUTES}
    sockets = {f"WS {route.path}": route.summary for route in SOCKET_ROUTES}
    return answer_with({"name": "Midgard", "routes": routes | sockets})


async def _openapi(gateway: Gateway, call: Call) -> Answer:
    return _documents()[0]


async def _asyncapi(gateway: Gateway, call: Call) -> Answer:
    return _documents()[1]


@cache
def _documents() -> tuple[Answer, Answer]:
    return answer_with(openapi(ROUTES, SOCKET_ROUTES)), answer_with(asyncapi(SOCKET_ROUTES))


# Paths are tried in this order, so the busiest comes first.
# fmt: off
ROUTES: Final = (
    Route("POST", f"{W}/commands", "token", commands.send_commands,
          "Send a command, or a list of commands for one service.",
          body=ClientCommand | list[ClientCommand],
          response=views.Receipt | hold_answers.HoldReceipt
          | list[views.Receipt | hold_answers.HoldReceipt | Problem]),
    Route("POST", f"{W}/quotes", "token", commands.ask_quote,
          "Ask for a travel time, a battle's outcome or a cost.",
          body=quotes.AnyQuote,
          response=quotes.TravelAnswer | quotes.BattleAnswer | quotes.CostAnswer
          | quotes.InterceptionAnswer),

    Route("GET", W, "viewer", viewing.show,
          "The world's clock, and its winner.",
          query=views.WorldQuery, response=views.WorldView),
    Route("GET", f"{W}/me", "token", viewing.show_own,
          "The player and their villages.",
          query=views.PlayerQuery, response=views.PlayerView),
    Route("GET", f"{W}/villages/{{id}}", "token", viewing.show_own,
          "The inside of a village, for its owner or an operator.",
          query=views.VillageQuery, response=views.VillageView),
    Route("GET", f"{W}/villages", "token", viewing.show_own,
          "The inside of all the player's villages.",
          query=views.VillagesQuery, response=views.VillagesView),
    Route("GET", f"{W}/map", "viewer", viewing.show,
          "A square window of the map.",
          query=views.MapQuery, response=views.MapView),
    Route("GET", f"{W}/leaderboards/{{name}}", "viewer", viewing.show,
          "A page of a leaderboard.",
          query=views.LeaderboardQuery, response=views.LeaderboardView),
    Route("GET", f"{W}/reports", "token", viewing.show,
          "The player's reports, newest first.",
          query=views.ReportsQuery, response=views.ReportsView),
    Route("GET", f"{W}/reports/{{position}}/explanation", "token", viewing.show,
          "One of the player's battles, worked out step by step.",
          query=views.ExplanationQuery, response=views.ExplanationView),
    Route("GET", f"{W}/target", "viewer", viewing.show,
          "A cell's protection and tier, and when a village may next attack or raid it.",
          query=views.TargetQuery, response=views.TargetView),
    Route("GET", f"{W}/farm-lists", "token", viewing.show,
          "The player's farm lists, with each target's last result.",
          query=views.FarmListsQuery, response=views.FarmListsView),
    Route("GET", f"{W}/players/{{id}}", "viewer", viewing.show,
          "A player's public page.",
          query=views.ProfileQuery, response=views.ProfileView),
    Route("GET", f"{W}/search", "viewer", viewing.show,
          "Find players, alliances and villages by name.",
          query=views.SearchQuery, response=views.SearchView),
    Route("GET", f"{W}/staff-actions", "viewer", viewing.show,
          "All that staff have done to the world.",
          query=views.StaffActionsQuery, response=views.StaffActionsView),
    Route("GET", f"{W}/log/key", "anyone", proving.show_text,
          "The key that verifies the world's checkpoints.",
          query=proofs.LogKeyQuery, response=str),
    Route("GET", f"{W}/log/handovers", "anyone", proving.show,
          "The signed notes that lead from each earlier key to the next.",
          query=proofs.HandoversQuery, response=proofs.Handovers),
    Route("GET", f"{W}/log/checkpoint", "anyone", proving.show_text,
          "The size and root hash of the log's Merkle tree, signed.",
          query=proofs.CheckpointQuery, response=str),
    Route("GET", f"{W}/log/proof", "anyone", proving.show,
          "A proof that a record is in the log.",
          query=proofs.InclusionQuery, response=proofs.InclusionProof),
    Route("GET", f"{W}/log/consistency", "anyone", proving.show,
          "A proof that the log has only grown between two sizes.",
          query=proofs.ConsistencyQuery, response=proofs.ConsistencyProof),
    Route("GET", f"{W}/marches", "token", viewing.show,
          "The marches that the player may see.",
          query=views.MarchesQuery, response=views.MarchesView),
    Route("GET", f"{W}/offers", "viewer", viewing.show,
          "The market's open offers.",
          query=views.OffersQuery, response=views.OffersView),
    Route("GET", f"{W}/ruleset", "viewer", viewing.show,
          "The rules, as data.",
          query=views.RulesetQuery, response=views.RulesetView),
    Route("GET", f"{W}/map.sql", "viewer", viewing.show_text,
          "The public dump of all villages.",
          query=views.MapDumpQuery, response=str),
    Route("GET", f"{W}/atlas", "anyone", analysis.show_atlas,
          "All that stands on the whole map, now or at a past time.",
          query=views.AtlasQuery, response=views.AtlasView),
    Route("GET", f"{W}/atlas/named", "anyone", analysis.show_atlas,
          "The atlas, with an object for each row in place of an array.",
          query=views.NamedAtlasQuery, response=views.NamedAtlasView),
    Route("POST", f"{W}/sql", "token", analysis.run_sql,
          "Run one SQL statement, for an analyst or an operator.",
          body=SqlQuery, response=SqlAnswer),
    Route("GET", f"{W}/snapshot", "token", analysis.send_snapshot,
          "Every SQL view in one file, for an analyst or an operator.",
          query=SnapshotQuery, response=bytes),
    Route("GET", f"{W}/events", "token", events.show_events,
          "Every event from any position, for an analyst or an operator.",
          query=EventsQuery, response=EventsPage),
    Route("GET", "/v1/cookbook", "anyone", analysis.show_cookbook,
          "Worked SQL queries.",
          response=Cookbook),
    Route("POST", f"{W}/commands/one", "token", commands.send_one_command,
          "Send one command. Typed clients get a receipt that is never a list.",
          body=ClientCommand, response=views.Receipt | hold_answers.HoldReceipt),
    Route("POST", f"{W}/commands/list", "token", commands.send_command_list,
          "Send a list of commands for one service, and get a list of outcomes.",
          body=list[ClientCommand],
          response=list[views.Receipt | hold_answers.HoldReceipt | Problem]),
    *(Route("POST", f"{W}/quotes/{quote.__struct_config__.tag}", "token", commands.ask_only(quote),
            "Ask for a quote of this `type` alone, so that its answer has one type too.",
            body=quote, response=answer)
      for quote, answer in quotes.ANSWER_TO.items()),
    Route("GET", f"{W}/holds", "token", holds.show,
          "The player's holds, newest first.",
          query=hold_answers.HoldsQuery, response=hold_answers.HoldsView),
    Route("GET", f"{W}/holds/{{id}}", "token", holds.show,
          "A hold's whole picture, for its owner or an operator.",
          query=hold_answers.HoldQuery, response=hold_answers.HoldView),
    Route("GET", f"{W}/holds/{{id}}/choices", "token", holds.show,
          "Each bounty's pull on each adventurer, term by term.",
          query=hold_answers.ChoicesQuery, response=hold_answers.ChoicesView),
    Route("GET", f"{W}/holds/{{id}}/placement", "token", holds.show,
          "Whether a building could be placed, and why not.",
          query=hold_answers.PlacementQuery, response=hold_answers.PlacementView),
    Route("GET", "/v1/worlds", "anyone", viewing.list_worlds,
          "The worlds.",
          response=views.WorldList),

    Route("GET", f"{W}/timed-marches", "token", viewing.show,
          "The player's marches that wait for their time to leave.",
          query=alliance_views.TimedMarchesQuery, response=alliance_views.TimedMarchesView),
    Route("GET", f"{W}/membership", "token", viewing.show,
          "The player's alliance, invitations, applications and waits.",
          query=alliance_views.MembershipQuery, response=alliance_views.MembershipView),
    Route("GET", f"{W}/alliances", "viewer", viewing.show,
          "A page of the alliances.",
          query=alliance_views.AlliancesQuery, response=alliance_views.AlliancesView),
    Route("GET", f"{W}/alliances/{{id}}", "viewer", viewing.show,
          "An alliance's public page.",
          query=alliance_views.AllianceQuery, response=alliance_views.AllianceView),
    Route("GET", f"{W}/alliances/{{id}}/members", "token", viewing.show,
          "The units in members' villages, and the attacks on them, for members.",
          query=alliance_views.MembersQuery, response=alliance_views.MembersView),
    Route("GET", f"{W}/alliances/{{id}}/pending", "token", viewing.show,
          "Open invitations, applications and proposals, for members.",
          query=alliance_views.PendingQuery, response=alliance_views.PendingView),
    Route("GET", f"{W}/alliances/{{id}}/plans", "token", viewing.show,
          "Attack plans, with each march's time to leave, for members.",
          query=alliance_views.PlansQuery, response=alliance_views.PlansView),
    Route("GET", f"{W}/alliances/{{id}}/chat", "token", chatting.read_chat,
          "An alliance's chat, for members.",
          query=chat.ChatQuery, response=chat.ChatView),
    Route("POST", f"{W}/alliances/{{id}}/chat", "token", chatting.say,
          "Say something to the alliance.",
          query=chat.RoomQuery, body=chat.Post, response=chat.Message),
    Route("GET", f"{W}/alliances/{{id}}/notices", "token", chatting.read_notices,
          "An alliance's notices, for members.",
          query=chat.RoomQuery, response=chat.NoticesView),
    Route("POST", f"{W}/alliances/{{id}}/notices", "token", chatting.post_notice,
          "Post a notice.",
          query=chat.RoomQuery, body=chat.Post, response=chat.NoticesView),
    Route("DELETE", f"{W}/alliances/{{id}}/notices/{{notice}}", "token", chatting.take_down_notice,
          "Take a notice down.",
          query=chat.NoticeQuery, response=chat.NoticesView),

    Route("POST", "/v1/accounts", "anyone", credentials.sign_up,
          "Create an account, and get its first token.",
          body=views.SignUp, response=views.Token),
    Route("POST", "/v1/tokens", "anyone", credentials.log_in,
          "Log in.",
          body=views.Login, response=views.Token),
    Route("DELETE", "/v1/tokens", "token", credentials.log_out,
          "Revoke the token that is sent."),
    Route("POST", f"{W}/stream-tickets", "token", credentials.issue_ticket,
          "Get a ticket that opens one stream.",
          response=views.Ticket),

    *hosting.ROUTES,
    Route("GET", "/healthz", "anyone", health.alive,
          "Whether the gateway is alive.",
          response=views.Health),
    Route("GET", "/readyz", "anyone", health.ready,
          "Whether commands and views work, in the world that is named or in any.",
          query=views.ReadyQuery, response=views.Health),
    Route("GET", "/openapi.json", "anyone", _openapi,
          "The HTTP API, as OpenAPI 3.1.",
          response=dict[str, Any]),
    Route("GET", "/asyncapi.json", "anyone", _asyncapi,
          "The streams and the bus, as AsyncAPI 3.",
          response=dict[str, Any]),
    Route("GET", "/v1", "anyone", _index,
          "This list.",
          response=dict[str, Any]),
)

# These are no part of the API.
PAGE_ROUTES: Final = (
    Route("GET", "/", "anyone", page.show, "The game, for a browser."),
    Route("GET", "/web/{file:path}", "anyone", page.show, "The page's scripts and styles."),
)

SOCKET_ROUTES: Final = (
    SocketRoute(f"{W}/stream", stream,
                "A frame for each record that the ticket's holder may see.",
                query=views.StreamQuery, takes=views.Subscribe,
                frames=views.AnyFrame | chat.ChatFrame | chat.NoticesFrame),
    SocketRoute(f"{W}/holds/{{id}}/stream", holds.watch,
                "A hold's picture, and then each tick's changes. It runs while its owner watches.",
                query=hold_answers.HoldStreamQuery, frames=hold_answers.AnyHoldFrame),
)
# fmt: on
