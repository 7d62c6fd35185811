"""Alliances' chat and notices, kept on the broker beside the logs."""

from midgard_services.infra.chat.board import Board, open_board
from midgard_services.infra.chat.rooms import Audience, Rooms, Said

__all__ = ["Audience", "Board", "Rooms", "Said", "open_board"]
