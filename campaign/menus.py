"""The links to what a reader can do now about one thing."""

from collections.abc import Collection
from typing import NamedTuple

from campaign.links import command_url
from campaign.reading import Reader
from campaign.screens import SCREENS, musters
from engine.campaign.families import families_played
from engine.core.commands import Prominence
from engine.core.fields import fields_of
from engine.model.ids import Id

SHORT_MENU = 3


class Items(NamedTuple):
    """Titles and addresses. In a long list, the rare fold away."""

    usual: list[tuple[str, str]]
    rare: list[tuple[str, str]]


def menu_items(
    reader: Reader, id: Id, back: str, leave_out: Collection[str], only: Collection[str] = ()
) -> Items:
    """Each form leads `back` once it is saved."""
    offered = {kind.type_name(): kind for kind in reader.menu.about(id)}
    names = [name for name in offered if name not in leave_out and (not only or name in only)]
    # Finding the families played goes through every unit, and a battle's screen has many menus.
    can_muster = not offered.keys().isdisjoint(musters(SCREENS))
    foreign = musters(SCREENS.keys() - families_played(reader.state)) if can_muster else []
    items = Items([], [])
    for name in names:
        kind = offered[name]
        folded = len(names) > SHORT_MENU and kind.prominence is Prominence.RARE
        folded |= name in foreign
        url = command_url(reader, name, next=back, **{fields_of(kind)[0].name: id})
        (items.rare if folded else items.usual).append((kind.title, url))
    return items
