"""Make sure that there is a nats-server, and print its path."""

import sys

import structlog

from midgard_services.infra.nats_server import BrokerError, find_server


def main() -> None:
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
    try:
        print(find_server())
    except BrokerError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
