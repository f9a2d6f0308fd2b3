"""Getting a Full Thrust design in: from a file, or typed in a minute."""

import re
from typing import Any

from django import forms

from campaign.forms.base import CommandForm, form_of
from campaign.forms.fields import Lines, Number, label_of
from campaign.importers.ship_builder import read_designs
from campaign.importers.text import read_text
from engine.campaign.fuel import FUEL_ON, MOST_FUEL
from engine.core.refusals import Invalid
from engine.full_thrust import sheets
from engine.full_thrust.designs import MOST_HULL, MOST_ROWS, AddDesign, ImportFleet
from engine.full_thrust.sheets import Arc, Movement

BEAM_ROWS = 8
MOST_OF_A_KIND = 50
ARCS_LEFT_TO_RIGHT = [Arc.AP, Arc.FP, Arc.F, Arc.FS, Arc.AS, Arc.A]
_NAMED_BOX = re.compile(r"(?:(\d{1,2}) *[x×]? +)?(.+?)(?: *\((\d{1,3}) shots?\))?", re.IGNORECASE)

Spec = dict[str, Any]


def _tank_field(help_text: str) -> Number:
    return Number(
        label="Fuel tank", min_value=1, max_value=MOST_FUEL, required=False, help_text=help_text
    )


def _figure(label: str, initial: int | None, most: int = MOST_OF_A_KIND) -> Number:
    return Number(label=label, initial=initial, min_value=0, max_value=most, required=False)


@form_of(ImportFleet)
class UploadForm(CommandForm):
    by_hand = ("designs",)
    prefills = False
    button = "Upload"

    def add_fields(self) -> None:
        widget = forms.FileInput({"accept": ".json,application/json"})
        self.fields["file"] = forms.FileField(label="Ship Builder file", widget=widget)
        if FUEL_ON.of(self.state):
            self.fields["tank"] = _tank_field("For every ship in the file. Empty means no tank.")
        if any(design.faction == self.given["faction"] for design in self.state.designs.values()):
            label = "Add them even if the faction has these designs already"
            self.fields["again"] = forms.BooleanField(label=label, required=False)
        self.order_fields(["file", "tank"])

    def assemble(self) -> Spec:
        designs = read_designs(read_text(self.cleaned_data["file"]))
        faction = self.given["faction"]
        known = {each.name for each in self.state.designs.values() if each.faction == faction}
        if all(each["name"] in known for each in designs) and not self.cleaned_data.get("again"):
            raise Invalid("This faction has these designs already. Tick the box for a second set.")
        return {"designs": [each | {"tank": self.cleaned_data.get("tank")} for each in designs]}


@form_of(AddDesign)
class DesignForm(CommandForm):
    fields_template = "ft/design.html"
    by_hand = ("design",)
    prefills = False

    name = forms.CharField(label="Class name", max_length=80)
    type = forms.CharField(label="Type, such as cruiser", max_length=80, required=False)
    station = forms.BooleanField(label="It is a station", required=False)
    civilian = forms.BooleanField(label="Civilian crew", required=False)
    mass = Number(min_value=1, max_value=100_000)
    hull = forms.RegexField(
        r"^[0-9]{1,4}([ /,]+[0-9]{1,4})*$",
        label="Hull boxes",
        help_text="15, or by row: 4/4/4/3",
        error_messages={"invalid": "Give a number such as 15, or rows such as 4/4/4/3."},
    )
    armour = _figure("Armour", 0, 500)
    regenerative = _figure("Regenerative armour", 0, 500)
    thrust = _figure("Thrust", 4)
    fire_controls = _figure("Fire controls", 1)
    screens = _figure("Screens", 0)
    point_defence = _figure("Point defence", 0)
    hangars = _figure("Fighter bays", 0)
    points = _figure("Points", None, 1_000_000)
    tank = _tank_field("")
    ftl = forms.BooleanField(label="FTL drive", required=False, initial=True)
    advanced = forms.BooleanField(label="Advanced drive", required=False)
    movement = forms.ChoiceField(
        choices=[(each.value, label_of(each)) for each in Movement],
        initial=Movement.CINEMATIC.value,
        widget=forms.RadioSelect,
    )
    other_weapons = Lines(required=False, help_text="One to a line: 2 Salvo rack (1 shot)")
    other_systems = Lines(required=False, help_text="One to a line: 3 Cargo bay")

    def add_fields(self) -> None:
        self.initial["build"] = 1
        if not FUEL_ON.of(self.state):
            del self.fields["tank"]
        for row in range(BEAM_ROWS):
            self.fields[f"beams_{row}"] = _figure("How many", None)
            self.fields[f"class_{row}"] = Number(
                label="Class", min_value=1, max_value=20, required=False
            )
            self.fields[f"arcs_{row}"] = forms.MultipleChoiceField(
                label="Arcs",
                required=False,
                choices=[(arc.value, arc.value) for arc in ARCS_LEFT_TO_RIGHT],
                initial=["FP", "F", "FS"],
                widget=forms.CheckboxSelectMultiple,
            )

    def figures(self) -> list[forms.BoundField]:
        names = "mass hull armour thrust fire_controls screens point_defence hangars tank"
        return [self[name] for name in names.split() if name in self.fields]

    def beam_rows(self) -> list[list[forms.BoundField]]:
        parts = ("beams", "class", "arcs")
        return [[self[f"{part}_{row}"] for part in parts] for row in range(BEAM_ROWS)]

    def assemble(self) -> Spec:
        got = self.cleaned_data
        rows = [int(boxes) for boxes in re.findall(r"[0-9]+", got["hull"])]
        if not all(rows) or len(rows) > MOST_ROWS or sum(rows) > MOST_HULL:
            limits = f"1 to {MOST_HULL} boxes, in at most {MOST_ROWS} rows, none of them empty"
            raise Invalid(f"A hull has {limits}.", field="hull")
        layer = {"standard": got["armour"] or 0, "regenerative": got["regenerative"] or 0}
        design: Spec = {
            **{name: got[name] for name in ("name", "type", "station", "civilian", "mass")},
            "hull": rows if len(rows) > 1 else rows[0],
            "armour": [layer] if any(layer.values()) else [],
            "systems": self._weapons() + self._systems(),
            "fighters": [{}] * (got["hangars"] or 0),
            "movement": got["movement"],
            "tank": got.get("tank"),
            "points": got["points"] or 0,
        }
        return {"design": design}

    def _weapons(self) -> list[Spec]:
        got, weapons = self.cleaned_data, []
        for row in range(BEAM_ROWS):
            number, rating, arcs = got[f"beams_{row}"], got[f"class_{row}"], got[f"arcs_{row}"]
            if number and not rating:
                raise Invalid(f"Beam row {row + 1} needs a class.", field=f"class_{row}")
            if rating and not arcs:
                raise Invalid(f"Beam row {row + 1} needs an arc.", field=f"arcs_{row}")
            if rating:
                beam = _box(sheets.BEAM, f"Beam {rating}", rating=rating, arcs=arcs)
                weapons += [beam] * (1 if number is None else number)
        weapons += _named_boxes(got["other_weapons"])
        weapons += [_box("pds", "Point defence")] * (got["point_defence"] or 0)
        return [weapon | {"weapon": True} for weapon in weapons]

    def _systems(self) -> list[Spec]:
        got = self.cleaned_data
        thrust, mobile = got["thrust"] or 0, not got["station"]
        traits = ["advanced"] * got["advanced"]
        drive = _box(sheets.DRIVE, f"Drive {thrust}", rating=thrust, traits=traits)
        return [
            *[drive] * (mobile and thrust > 0),
            *[_box(sheets.FTL, "FTL drive")] * (mobile and got["ftl"]),
            *[_box(sheets.FIRE_CONTROL, "Fire control")] * (got["fire_controls"] or 0),
            *[_box(sheets.SCREEN, "Screen")] * (got["screens"] or 0),
            *[_box(sheets.HANGAR, "Hangar")] * (got["hangars"] or 0),
            *_named_boxes(got["other_systems"]),
        ]


def _box(kind: str, label: str, **more: Any) -> Spec:
    return {"kind": kind, "label": label, **more}


def _named_boxes(lines: list[str]) -> list[Spec]:
    boxes = []
    for line in lines:
        found = _NAMED_BOX.fullmatch(line)
        assert found
        number, label, shots = found.groups()
        boxes += [_box("other", label, shots=int(shots) if shots else None)] * int(number or 1)
    return boxes
