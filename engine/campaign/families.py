"""How a family of battle rules plugs in, besides its own `Blueprint`, `Sheet` and commands."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.core.table import Table
from engine.model.battles import Battle


@dataclass(frozen=True)
class Family:
    id: str
    title: str
    end_turn: Callable[[Table, Battle], None]
    end_battle: Callable[[Table, Battle], None]
    """Settles whatever is still owed before the aftermath."""


FAMILIES: dict[str, Family] = {}


def register(family: Family) -> None:
    FAMILIES[family.id] = family
