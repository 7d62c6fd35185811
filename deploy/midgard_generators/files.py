"""Every generated file, by its path in the checkout, with the function that gives its text."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Final

from midgard_generators import (
    client_methods,
    exports,
    reference_page,
    rules_page,
    schemas,
    sql_pages,
)
from midgard_services.infra.nats_server.feed_accounts import ACCOUNTS

GENERATORS: Final[Mapping[str, Callable[[], str]]] = {
    "contracts/schemas/openapi.json": schemas.openapi_text,
    "contracts/schemas/asyncapi.json": schemas.asyncapi_text,
    client_methods.FILE: client_methods.source,
    **{file: partial(exports.source, package) for file, package in exports.FILES.items()},
    "docs/reference.md": reference_page.text,
    rules_page.FILE: rules_page.text,
    "docs/sql-reference.md": sql_pages.reference_page,
    "docs/cookbook.md": sql_pages.cookbook_page,
    "deploy/nats/feed.conf": lambda: f"# `deploy/generate` writes this file.\n#\n{ACCOUNTS}",
}
