"""The rules that hold in every family: who owns what, people, fuel, battles and the calendar."""

from engine.campaign import (
    aftermath,
    battles,
    calendar,
    factions,
    founding,
    fuel,
    people,
    pilots,
    seats,
    units,
    wounds,
)

__all__ = [
    "aftermath",
    "battles",
    "calendar",
    "factions",
    "founding",
    "fuel",
    "people",
    "pilots",
    "seats",
    "units",
    "wounds",
]
