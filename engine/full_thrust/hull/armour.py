"""Armour: what it stops, and the kind that grows back."""

from engine.campaign.pickers import on_table
from engine.core.questions import Die
from engine.core.rules import rule
from engine.core.sentences import count, link
from engine.core.table import Table
from engine.full_thrust.ships.sheets import LayerDamage, SheetEvent, ShipSheet, sheet_at
from engine.full_thrust.turn.sequence import Step, during
from engine.model.battles import Battle
from engine.model.ids import Id

ARMOUR = rule(
    "ft.armour",
    "Armour",
    """Each armour box stops one point of ordinary damage before any reaches the hull, and losing
    it causes no threshold check. Penetrating damage, such as a beam's re-rolls, goes past it.

    Semi-piercing damage is split: armour takes half, rounded up, and the hull takes the rest along
    with whatever the armour cannot hold.""",
    unconfirmed="""Layers are lost from the outside in, and penetrating damage skips only the
    outermost layer that is left. At the end of a turn each lost regenerative box rolls a die: it
    is back on 5 or 6, and gone for good on a 1.""",
    house="Within a layer, regenerative boxes are lost first.",
)
REGROWS_ON = 5
BURNS_OUT_ON = 1


def _change_layer(sheet: ShipSheet, index: int, change: LayerDamage) -> ShipSheet:
    layer, lost = sheet.plan.armour[index], sheet.armour_lost[index]
    burnt_out = min(lost.burnt_out + change.burnt_out, layer.regenerative)
    regenerative = lost.regenerative + change.regenerative
    layers = list(sheet.armour_lost)
    layers[index] = LayerDamage(
        min(lost.standard + change.standard, layer.standard),
        min(max(regenerative, 0), layer.regenerative - burnt_out),
        burnt_out,
    )
    return sheet.but(armour_lost=tuple(layers))


class ArmourLost(SheetEvent, tag="ft.armour-lost/1"):
    standard: int = 0
    regenerative: int = 0
    layer: int = 0
    """Counted from the outside."""

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return _change_layer(sheet, self.layer, LayerDamage(self.standard, self.regenerative))

    def says(self) -> str:
        boxes = count(self.standard + self.regenerative, "armour box", "armour boxes")
        where = f" from layer {self.layer + 1}" if self.layer else ""
        return f"{link(self.unit)} loses {boxes}{where}."


class ArmourRegrew(SheetEvent, tag="ft.armour-regrew/1"):
    regrown: int
    burnt_out: int
    layer: int = 0

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        change = LayerDamage(0, -self.regrown - self.burnt_out, self.burnt_out)
        return _change_layer(sheet, self.layer, change)

    def says(self) -> str:
        boxes = count(self.regrown, "armour box", "armour boxes")
        gone = f", and loses {self.burnt_out} for good" if self.burnt_out else ""
        return f"{link(self.unit)} regrows {boxes}{gone}."


def absorb(table: Table, ship: Id, ordinary: int, penetrating: int) -> int:
    """Marks off armour, and returns the damage that reaches the hull."""
    sheet = sheet_at(table.state, ship)
    stopped_any = False
    for index, (layer, lost) in enumerate(zip(sheet.plan.armour, sheet.armour_lost, strict=True)):
        regenerative = layer.regenerative - lost.regenerative - lost.burnt_out
        left = layer.standard - lost.standard + regenerative
        if not left:
            continue
        if stopped_any:
            ordinary, penetrating = ordinary + penetrating, 0
        stopped_any = True
        if taken := min(ordinary, left):
            soft = min(taken, regenerative)
            table.emit(ARMOUR, ArmourLost(ship, taken - soft, soft, index))
            ordinary -= taken
    return ordinary + penetrating


@during(Step.UPKEEP)
def regenerate(table: Table, battle: Battle) -> None:
    healing = [
        (unit.id, index, lost.regenerative)
        for unit in on_table(table.state, battle)
        if isinstance(unit.sheet, ShipSheet)
        for index, lost in enumerate(unit.sheet.armour_lost)
        if lost.regenerative
    ]
    dice = [
        Die(f"regrow:{ship}:{index}:{box}", ship, needs=REGROWS_ON)
        for ship, index, boxes in healing
        for box in range(1, boxes + 1)
    ]
    prompt = "Roll a die for each lost box of regenerative armour."
    faces = iter(table.roll(ARMOUR, "Regenerative armour", dice, prompt=prompt))
    for ship, index, boxes in healing:
        rolled = [next(faces) for _ in range(boxes)]
        regrown, burnt_out = sum(face >= REGROWS_ON for face in rolled), rolled.count(BURNS_OUT_ON)
        if regrown or burnt_out:
            table.emit(ARMOUR, ArmourRegrew(ship, regrown, burnt_out, index))
