"""Proves a world from its log: the chain holds, and the rules decide every record the same."""

from midgard_services.operations.audit.auditor import Terms, audit_logs
from midgard_services.operations.audit.report import AdminAction, Failure, Fault, Report, Stretch

__all__ = ["AdminAction", "Failure", "Fault", "Report", "Stretch", "Terms", "audit_logs"]
