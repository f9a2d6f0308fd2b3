"""The moves of a scripted table battle."""

from typing import Any

from campaign.demo.director import Director
from engine.campaign.pickers import on_table
from engine.campaign.pilots import flying
from engine.core.entries import Entry
from engine.full_thrust.sheets import ShipSheet, sheet_of
from engine.model.units import Unit


class Engagement:
    def __init__(self, director: Director, name: str, *units: str) -> None:
        self.director = director
        director.do("battle.open", name=name, units=[director.id(unit) for unit in units])
        self.id = director.id(name)

    def orders(self, orders: dict[str, str]) -> None:
        for name, text in orders.items():
            written = [{"ship": self.director.id(name), "text": text}]
            self.director.do("ft.orders", battle=self.id, orders=written)

    def fire(self, ship: str, target: str, range_mu: int, arc: str = "F", dice: str = "") -> None:
        ids: dict[str, Any] = {"ship": self.director.id(ship), "target": self.director.id(target)}
        self.director.do("ft.fire", **ids, answers={"range": str(range_mu), "arc": arc}, dice=dice)
        self._check(target)

    def launch(self, ship: str, weapon: int, target: str, points: int) -> None:
        ids: dict[str, Any] = {"ship": self.director.id(ship), "target": self.director.id(target)}
        self.director.do(
            "ft.fire-other", **ids, weapon=weapon, points=points, piercing="semi-piercing"
        )
        self._check(target)

    def damage(self, ship: str, points: int) -> Entry:
        entry = self.director.do("ft.damage", ship=self.director.id(ship), points=points)
        self._check(ship)
        return entry

    def dogfight(self, squadron: str, hits: int, by: str, dice: str = "") -> None:
        """The kills go to the leader of a squadron, or to a ship."""
        scorer = self.director.unit(by)
        leaders = flying(self.director.state, scorer) if scorer.craft else []
        credit = leaders[0].id if leaders else scorer.id
        self.director.do(
            "pilot.hit", squadron=self.director.id(squadron), hits=hits, by=credit, dice=dice
        )

    def withdraw(self, *units: str) -> None:
        for unit in units:
            self.director.do("battle.withdraw", unit=self.director.id(unit))

    def next_turn(self) -> None:
        state = self.director.state
        for unit in on_table(state, state.battles[self.id]):
            self._send_parties(unit)
        self.director.do("battle.next-turn", battle=self.id)

    def close(self, holder: str | None, **fields: Any) -> None:
        holder = holder and self.director.id(holder)
        self.director.do("battle.close", battle=self.id, holder=holder, **fields)

    def _check(self, ship: str) -> None:
        while (unit := self.director.unit(ship)).in_service and sheet_of(unit).checks:
            self.director.do("ft.threshold", ship=unit.id)

    def _send_parties(self, unit: Unit) -> None:
        if isinstance(sheet := unit.sheet, ShipSheet) and sheet.damaged and sheet.crew_factors:
            detail = {"system": sheet.damaged[0].number, "parties": min(sheet.crew_factors, 3)}
            self.director.do("ft.damage-control", ship=unit.id, details=[detail])
