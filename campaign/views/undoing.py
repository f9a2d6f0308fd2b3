"""The bar that keeps undo in view, under a battle or a game."""

from collections.abc import Sequence

from campaign.models import Line
from campaign.reading import Reader
from engine.core.undo import Undo
from engine.model.ids import Id


def undo_bar(
    reader: Reader, scene: Id, recent: Sequence[Line], *, for_players: bool = True
) -> dict[str, Line | None]:
    """What `parts/undo_bar.html` needs. `recent` is the scene's latest lines, oldest first."""
    redo = _redoable(reader, recent)
    return {
        "undo": _undoable(reader, scene, recent) if for_players or reader.referees else None,
        "redo": redo,
        "undone": redo and reader.lines().filter(battle=scene, ended=redo.written).last(),
    }


def _undoable(reader: Reader, scene: Id, recent: Sequence[Line]) -> Line | None:
    if not (actor := reader.actor):
        return None
    own = {} if actor.is_referee else {"seat": actor.id}
    # It is nearly always one of the recent lines, which spares a query.
    at_hand = [
        line
        for line in recent
        if line.undoable and not line.ended and (actor.is_referee or line.seat == actor.id)
    ]
    last = (
        at_hand[-1]
        if at_hand
        else reader.standing_lines().filter(battle=scene, undoable=True, **own).last()
    )
    return last if last and (actor.is_referee or not last.server_dice) else None


def _redoable(reader: Reader, recent: Sequence[Line]) -> Line | None:
    last, actor = recent[-1] if recent else None, reader.actor
    if last and actor and last.command == Undo.type_name():
        return last if actor.is_referee or last.seat == actor.id else None
    return None
