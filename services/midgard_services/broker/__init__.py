"""The NATS server that Midgard runs for itself, and the data folder that it lives in."""

from midgard_services.broker.binary import find_server
from midgard_services.broker.datafolder import DataFolder, broker_url
from midgard_services.broker.errors import BrokerError
from midgard_services.broker.private import PrivateBroker, running_url

__all__ = ["BrokerError", "DataFolder", "PrivateBroker", "broker_url", "find_server", "running_url"]
