"""Serves metrics to Prometheus from threads, so that a busy event loop does not delay them."""

import socket
import socketserver
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

import structlog
from prometheus_client import CollectorRegistry, Metric, generate_latest, start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from midgard_services.infra.metrics import REGISTRY

CHILD_WAIT_S: Final = 1.0

logger = structlog.get_logger()


@contextmanager
def serve_metrics(
    host: str, port: int | None, service: str, children: Mapping[str, Path]
) -> Iterator[None]:
    """Serve this process's metrics, and those on its children's sockets, if there is a port."""
    if port is None:
        yield
        return
    registry = CollectorRegistry()
    registry.register(_MergedCollector(service, children))
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        cure = "Choose another --metrics-host or --metrics-port."
        raise OSError(f"Cannot show metrics on {host}, port {port}: {error}. {cure}") from None
    logger.info("metrics_open", host=host, port=server.server_port)
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def report_metrics_to_parent(path: Path) -> Iterator[None]:
    """Send this process's metrics to whoever connects to the Unix socket at `path`."""
    path.unlink(missing_ok=True)
    with socketserver.UnixStreamServer(str(path), _MetricsHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _MetricsHandler(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        with suppress(OSError):
            self.request.sendall(generate_latest(REGISTRY))


class _MergedCollector(Collector):
    """Merges the metrics of a process and its children, and labels each with its `service`."""

    def __init__(self, service: str, children: Mapping[str, Path]) -> None:
        self._service = service
        self._children = children

    def collect(self) -> Iterable[Metric]:
        texts = {self._service: generate_latest(REGISTRY)}
        texts |= {service: _metrics_from(path) for service, path in self._children.items()}
        up = GaugeMetricFamily("midgard_up", "1 if the service gave metrics.", labels=["service"])
        merged: dict[str, Metric] = {}
        for service, text in texts.items():
            up.add_metric([service], bool(text))
            for family in text_string_to_metric_families(text.decode()):
                if family.samples and not family.name.endswith("_created"):
                    for sample in family.samples:
                        sample.labels["service"] = service
                    if (first := merged.setdefault(family.name, family)) is not family:
                        first.samples += family.samples
        return [up, *merged.values()]


def _metrics_from(path: Path) -> bytes:
    with suppress(OSError), closing(socket.socket(socket.AF_UNIX)) as child:
        child.settimeout(CHILD_WAIT_S)
        child.connect(str(path))
        with child.makefile("rb") as stream:
            return stream.read()
    return b""
