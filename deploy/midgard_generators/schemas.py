"""The OpenAPI and AsyncAPI documents, as the gateway serves them."""

import json

from midgard_services.gateway.routes import ROUTES, SOCKET_ROUTES
from midgard_services.gateway.schemas.asyncapi import asyncapi
from midgard_services.gateway.schemas.openapi import openapi


def openapi_text() -> str:
    return json.dumps(openapi(ROUTES, SOCKET_ROUTES), indent=1) + "\n"


def asyncapi_text() -> str:
    return json.dumps(asyncapi(SOCKET_ROUTES), indent=1) + "\n"
