"""The Ember Reach: a border war over a fuel depot."""

import datetime

from campaign.demo import fleets
from campaign.demo.director import Director
from campaign.demo.fighting import Engagement
from campaign.models import Campaign
from engine.campaign.founding import Found
from engine.campaign.units import carried_by

NAME = "The Ember Reach"
COMPACT, DOMINION = "Tessaly Compact", "Korrin Dominion"
ABOUT = (
    "The Korrin Dominion has come to collect a debt that the Tessaly Compact says it never owed. "
    "Between them lies Cinder Roads, the only fuel for nine days in any direction."
)


def play(slug: str) -> Campaign:
    founding = Found(NAME, starts=datetime.date(2291, 3, 2), public=True)
    war = Director(slug, founding, seed="ember reach")
    war.do("campaign.describe", name=NAME, about=ABOUT, public=True)
    _muster(war, COMPACT, fleets.COMPACT, ["Kestrel Flight", "Thistle Flight"])
    _muster(war, DOMINION, fleets.DOMINION, ["First Talon", "Second Talon"])
    _picket_action(war)
    war.do("calendar.advance")
    _carrier_duel(war)
    war.do("calendar.advance", days=14)
    _siege(war)
    war.stop_seeding()
    war.do("calendar.advance")
    return war.campaign


def _muster(
    war: Director, name: str, fleet: list[tuple[fleets.Spec, list[str]]], squadrons: list[str]
) -> None:
    war.do("faction.add", name=name)
    for design, ships in fleet:
        war.do("ft.design", faction=war.id(name), design=design)
        war.do("unit.commission", design=war.id(design["name"]), names=ships)
    flagship = war.id(fleet[0][1][0])
    for squadron, new_name in zip(carried_by(war.state, flagship), squadrons, strict=True):
        war.do("unit.rename", unit=squadron.id, name=new_name)
    war.do("person.enlist", faction=war.id(name), post="captain", rank="Commodore", unit=flagship)


def _picket_action(war: Director) -> None:
    fight = Engagement(
        war, "Pickets at Tallow Gap", "Lantern", "Curlew", "Dunlin", "Tithe", "Summons"
    )
    fight.orders({"Lantern": "6+3", "Curlew": "8S1+5", "Dunlin": "8P1+2", "Tithe": "6S1+2"})
    fight.fire("Tithe", "Dunlin", 22)
    fight.fire("Lantern", "Summons", 20)
    fight.next_turn()
    fight.orders({"Lantern": "P2", "Curlew": "P3-3", "Summons": "10S2-2"})
    fight.fire("Lantern", "Summons", 9, dice="4661525" + "43")
    fight.launch("Tithe", 4, "Dunlin", 5)
    fight.fire("Curlew", "Summons", 7)
    fight.fire("Tithe", "Lantern", 11, "FS")
    fight.next_turn()
    fight.orders({"Curlew": "S2+2"})
    fight.fire("Lantern", "Tithe", 14, "FP")
    fight.withdraw("Tithe")
    fight.close(COMPACT)


def _carrier_duel(war: Director) -> None:
    war.do("fuel.transfer", unit=war.id("Cinder Roads"), to=war.id("Curlew"), amount=10)
    compact = ("Long Patience", "Winterlight", "Whimbrel")
    fight = Engagement(war, "The Ashfall Drift", *compact, "Iron Writ", "Due Process", "Distraint")
    fight.orders(
        {"Winterlight": "4+4", "Whimbrel": "6S2+4", "Iron Writ": "4+2", "Distraint": "8+4"}
    )
    fight.dogfight("Second Talon", 3, by="Thistle Flight", dice="325")
    fight.dogfight("Kestrel Flight", 2, by="First Talon", dice="36")
    fight.fire("Iron Writ", "Winterlight", 23)
    fight.next_turn()
    fight.dogfight("First Talon", 2, by="Thistle Flight")
    fight.dogfight("Thistle Flight", 1, by="Due Process", dice="5")
    war.do("log.undo", entry=str(fight.damage("Due Process", 3).seq))
    fight.damage("Distraint", 6)
    fight.fire("Winterlight", "Distraint", 10)
    fight.fire("Due Process", "Whimbrel", 13)
    fight.launch("Due Process", 4, "Winterlight", 9)
    fight.next_turn()
    fight.fire("Long Patience", "Distraint", 8, "FP")
    fight.fire("Winterlight", "Due Process", 6)
    fight.withdraw("Iron Writ", "Due Process")
    fight.close(COMPACT, terms="free")


def _siege(war: Director) -> None:
    compact = ("Cinder Roads", "Long Patience", "Lantern", "Curlew")
    fight = Engagement(war, "Siege of Cinder Roads", *compact, "Iron Writ", "Tithe", "Forfeit")
    fight.orders({"Iron Writ": "5+3", "Forfeit": "6+6", "Lantern": "2S2+2", "Curlew": "4+6"})
    fight.fire("Iron Writ", "Cinder Roads", 18)
    fight.fire("Cinder Roads", "Tithe", 19)
    fight.dogfight("First Talon", 1, by="Cinder Roads")
    fight.next_turn()
    fight.orders({"Forfeit": "P3+3", "Curlew": "P2+2"})
    fight.launch("Tithe", 5, "Cinder Roads", 17)
    fight.fire("Iron Writ", "Cinder Roads", 9)
    fight.dogfight("Kestrel Flight", 2, by="Iron Writ", dice="41")
    fight.dogfight("Second Talon", 2, by="Kestrel Flight")
    fight.fire("Lantern", "Tithe", 8, "FS")
    fight.fire("Cinder Roads", "Tithe", 10)
    fight.next_turn()
    fight.orders({"Forfeit": "S3-3"})
    fight.damage("Tithe", 12)
    fight.fire("Iron Writ", "Lantern", 12, "FP")
    fight.withdraw("Iron Writ")
    fight.close(COMPACT)
