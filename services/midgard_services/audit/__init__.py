"""Proves a world from its log: the chain holds, and the rules decide every record the same."""

from midgard_services.audit.auditor import audit_logs
from midgard_services.audit.report import Failure, Fault, Report, Stretch

__all__ = ["Failure", "Fault", "Report", "Stretch", "audit_logs"]
