from campaign.models.accounts import ApiToken, Invitation, Membership
from campaign.models.derived import Checkpoint, Fact, Line, Mention, Snapshot
from campaign.models.log import Campaign, DiceSecret, StoredEntry

__all__ = [
    "ApiToken",
    "Campaign",
    "Checkpoint",
    "DiceSecret",
    "Fact",
    "Invitation",
    "Line",
    "Membership",
    "Mention",
    "Snapshot",
    "StoredEntry",
]
