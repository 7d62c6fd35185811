"""The NATS server that Midgard runs for itself, and the data folder that it lives in."""

from midgard_services.infra.nats_server.binary import find_server
from midgard_services.infra.nats_server.datafolder import DataFolder, broker_url
from midgard_services.infra.nats_server.errors import BrokerError
from midgard_services.infra.nats_server.private import PrivateBroker, running_url

__all__ = ["BrokerError", "DataFolder", "PrivateBroker", "broker_url", "find_server", "running_url"]
