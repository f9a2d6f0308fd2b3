"""The demo's designs, all made up for it."""

from typing import Any

Spec = dict[str, Any]
ALL_ROUND = ["F", "FS", "AS", "A", "AP", "FP"]
FORE, PORT, STARBOARD = ["FP", "F", "FS"], ["AP", "FP", "F"], ["F", "FS", "AS"]


def beam(rating: int, arcs: list[str]) -> Spec:
    return {"kind": "beam", "label": f"Beam {rating}", "rating": rating, "arcs": arcs}


def design(
    name: str,
    type: str,
    *,
    mass: int,
    hull: int,
    thrust: int,
    tank: int,
    weapons: list[Spec],
    armour: int = 0,
    controls: int = 1,
    screens: int = 0,
    defence: int = 1,
    fighters: tuple[Spec, ...] = (),
    **more: Any,
) -> Spec:
    drives = [
        {"kind": "drive", "label": f"Drive {thrust}", "rating": thrust},
        {"kind": "ftl", "label": "FTL drive"},
    ]
    systems = [
        *weapons,
        *[{"kind": "pds", "label": "Point defence", "weapon": True}] * defence,
        *(drives if thrust else []),
        *[{"kind": "fire-control", "label": "Fire control"}] * controls,
        *[{"kind": "screen", "label": "Screen"}] * screens,
        *[{"kind": "hangar", "label": "Hangar"}] * len(fighters),
    ]
    return {
        "name": name,
        "type": type,
        "mass": mass,
        "hull": hull,
        "tank": tank,
        "points": mass * 3 + 20 * len(fighters),
        "armour": [{"standard": armour}] if armour else [],
        "systems": systems,
        "fighters": list(fighters),
        **more,
    }


RACK: Spec = {"kind": "salvo", "label": "Salvo rack", "weapon": True, "shots": 1, "arcs": FORE}
LANCE: Spec = {"kind": "torpedo-pulse", "label": "Pulse torpedo", "weapon": True, "arcs": ["F"]}


def station(name: str, *, hull: int, tank: int) -> Spec:
    weapons = [beam(3, ALL_ROUND), beam(2, ALL_ROUND)]
    return design(
        name, "station", mass=hull * 4, hull=hull, armour=8, thrust=0, tank=tank, controls=2,
        screens=1, defence=3, weapons=weapons, station=True,
    )  # fmt: skip


# Each design, with the names of the units built to it.
COMPACT = [
    (
        design(
            "Harbour", "carrier", mass=112, hull=29, armour=6, thrust=3, tank=36, controls=2,
            screens=1, defence=3, weapons=[beam(2, ALL_ROUND), beam(1, ALL_ROUND)],
            fighters=({}, {"model": "interceptor"}, {"model": "attack"}),
        ),
        ["Long Patience"],
    ),
    (
        design(
            "Lamplighter", "cruiser", mass=74, hull=22, armour=4, thrust=4, tank=30, controls=2,
            screens=1, defence=2, weapons=[beam(3, FORE), beam(2, PORT), beam(2, STARBOARD), LANCE],
        ),
        ["Lantern", "Winterlight"],
    ),
    (
        design(
            "Wader", "picket", mass=26, hull=8, thrust=6, tank=20,
            weapons=[beam(2, FORE), beam(1, ALL_ROUND)],
        ),
        ["Curlew", "Dunlin", "Whimbrel"],
    ),
    (station("Anchorage", hull=44, tank=300), ["Tessaly Yards", "Cinder Roads"]),
]  # fmt: skip
DOMINION = [
    (
        design(
            "Suzerain", "battlecarrier", mass=132, hull=38, armour=9, thrust=3, tank=40, controls=3,
            defence=3, weapons=[beam(3, PORT), beam(3, STARBOARD), beam(2, ALL_ROUND)],
            fighters=({"mods": ["heavy"]}, {}, {}),
        ),
        ["Iron Writ"],
    ),
    (
        design(
            "Assessor", "cruiser", mass=68, hull=21, armour=7, thrust=4, tank=28, controls=2,
            defence=2, weapons=[beam(3, FORE), beam(2, FORE), beam(1, ALL_ROUND), RACK, RACK],
        ),
        ["Tithe", "Due Process"],
    ),
    (
        design(
            "Bailiff", "destroyer", mass=34, hull=11, armour=2, thrust=6, tank=22,
            weapons=[beam(2, PORT), beam(2, STARBOARD)],
        ),
        ["Summons", "Distraint", "Forfeit"],
    ),
    (station("Tollhouse", hull=40, tank=260), ["The Exchequer"]),
]  # fmt: skip
HAULERS = [
    (
        design(
            "Magpie", "converted freighter", mass=96, hull=24, thrust=2, tank=60, controls=2,
            defence=2, weapons=[beam(2, ALL_ROUND), beam(2, FORE)], civilian=True,
            fighters=({"mods": ["agile"]}, {}),
        ),
        ["Finders Keepers"],
    ),
    (
        design(
            "Jackdaw", "raider", mass=38, hull=12, armour=1, thrust=6, tank=24,
            weapons=[beam(2, FORE), beam(2, FORE), RACK],
        ),
        ["Small Print", "Last Orders", "Bad Penny"],
    ),
    (station("Scrapheap", hull=30, tank=160), ["The Rookery"]),
]  # fmt: skip
