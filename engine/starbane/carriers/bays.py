"""Losing flight bays with the superstructure, and getting them back."""

from engine.campaign.combat.wrecks import Destroyed
from engine.campaign.personnel.pilots import FATE, CraftHit
from engine.campaign.units import Based
from engine.core.events import UnitEvent
from engine.core.questions import Option
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.people import Standing
from engine.starbane.bridges import Berth
from engine.starbane.carriers.craft import kept_in
from engine.starbane.hull.marking import StructureHit
from engine.starbane.hull.sheets import ControlSheet, sheet_of
from engine.starbane.ships import Ship

BAY_DAMAGE = rule(
    "starbane.bay.damage",
    "Damage to flight bays",
    """Divide the superstructure by one more than the number of bays, and round up. A bay is lost at
    each multiple of that in damage, and its owner picks which: with 46 points and two bays, at 16
    and 32. A lone bay goes at seven tenths: with 30 points, at 21.

    Every craft inside is destroyed. Repairing the superstructure brings the bay back, but not its
    craft.""",
    house="The bay that was lost last is the first to come back.",
)


class BaySet(UnitEvent, tag="starbane.bay-set/1"):
    bay: int
    works: bool

    def evolve(self, state: State) -> None:
        others = (n for n in sheet_of(state.units[self.unit]).bays_lost if n != self.bay)
        state.mark(self.unit, bays_lost=(*others, *[self.bay] * (not self.works)))

    def says(self) -> str:
        what = "works again" if self.works else "is lost"
        return f"Flight bay {self.bay} of {link(self.unit)} {what}."


def inside(carrier: Ship, bay: int | None) -> list[Ship]:
    """The craft that are in a bay now, whether or not they have come to the battle."""
    berth = Berth(carrier.id, bay)
    idle = [each for each in kept_in(carrier, bay) if not each.unit.battle]
    return [*(each for each in carrier.passengers if each.bridge.berth == berth), *idle]


def lose_craft_in(table: Table, carrier: Ship, bay: int | None) -> None:
    for craft in inside(carrier, bay):
        if battle := carrier.unit.battle:
            aboard = table.state.aboard(craft.id)
            for person in (each for each in aboard if each.standing is Standing.PRESENT):
                table.emit(FATE, CraftHit(craft.id, battle, person.id, in_bay=True))
            table.emit(BAY_DAMAGE, StructureHit(craft.id, craft.sheet.structure_left))
            table.emit(BAY_DAMAGE, Destroyed(craft.id))
        table.emit(BAY_DAMAGE, Based(craft.id, None))


def bays_due(sheet: ControlSheet) -> int:
    return sum(sheet.structure_lost >= at for at in sheet.plan.bay_losses)


def lose_bay(table: Table, carrier: Ship, bay: int) -> None:
    table.emit(BAY_DAMAGE, BaySet(carrier.id, bay, works=False))
    lose_craft_in(table, carrier, bay)


def check_bays(table: Table, carrier: Ship, *, asking: bool) -> None:
    """Brings the bays into line with the superstructure. Unasked, the emptiest goes first."""
    while len(lost := carrier.sheet.bays_lost) > bays_due(carrier.sheet):
        table.emit(BAY_DAMAGE, BaySet(carrier.id, lost[-1], works=True))
    while (owed := bays_due(carrier.sheet) - len(carrier.sheet.bays_lost)) > 0:
        held = {bay: len(inside(carrier, bay)) for bay in carrier.sheet.bays()}
        bays = sorted(held, key=held.__getitem__)
        if asking and owed < len(bays):
            options = [Option(str(n), f"Bay {n}, with {held[n]} craft inside") for n in bays]
            key, prompt = (
                table.fresh_key(f"bay:{carrier.id}"),
                f"Which bay does {carrier.name} lose?",
            )
            bays = [int(table.choose(BAY_DAMAGE, key, carrier.id, prompt, options))]
        lose_bay(table, carrier, bays[0])
