"""Accounts and the hashes of their tokens. They are stored in NATS KV, never in the logs."""

from midgard_services.infra.accounts.identity import Identity, Role, StaffRole
from midgard_services.infra.accounts.registry import Account, Accounts, open_accounts
from midgard_services.infra.accounts.tickets import Tickets, open_tickets
from midgard_services.infra.accounts.tokens import Tokens, open_tokens

__all__ = [
    "Account",
    "Accounts",
    "Identity",
    "Role",
    "StaffRole",
    "Tickets",
    "Tokens",
    "open_accounts",
    "open_tickets",
    "open_tokens",
]
