"""The rules. Importing this package registers every rule, setting, command and event."""

from engine import campaign, full_thrust

__all__ = ["campaign", "full_thrust"]
