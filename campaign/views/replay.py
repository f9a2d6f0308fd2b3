"""A battle gone through again, turn by turn, as this viewer saw it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.http import HttpRequest, HttpResponse

from campaign.charts import Chart
from campaign.models.derived import Line
from campaign.reading import Moment, Reader
from campaign.screens import SCREENS
from campaign.views.access import number_in, page
from engine.core.events import Weight
from engine.core.sentences import mentions
from engine.core.state import State
from engine.core.telling import Told
from engine.model.battles import Battle
from engine.model.ids import Id

ROUND_PLAYED, BATTLE_CLOSED = "battle.round-closed", "battle.closed"


@dataclass
class Frame:
    """A round of a plotted battle, a turn of any other, or the aftermath."""

    number: int
    turn: str
    phase: str = ""
    lines: list[Line] = field(default_factory=list)


def replay_page(request: HttpRequest, reader: Reader, battle: Battle) -> HttpResponse:
    frames = _frames(reader.standing_lines().filter(battle=battle.id), battle)
    number = min(max(number_in(request, "replay", 1), 1), len(frames))
    frame = frames[number - 1]
    then = on_map = _state_after(reader, frame)
    if battle.plotted and then.battles[battle.id].closed:
        on_map = _state_after(reader, frames[max(_aftermath(frames) - 1, 0)])
    played = next((line for line in frame.lines if _tells(line, ROUND_PLAYED)), None)
    return page(
        request,
        reader,
        "battle/replay.html",
        battle=battle,
        frame=frame,
        turns=list({each.turn: each for each in reversed(frames)}.values())[::-1],
        rounds=[each for each in frames if each.turn == frame.turn],
        moves=[("Back", number - 1), ("Next", number + 1 if number < len(frames) else 0)],
        chart=chart_of(on_map, on_map.battles[battle.id], played),
        played=played,
        outcome=outcome_of(battle, played),
        units=[then.units[id] for id in then.battles[battle.id].units],
    )


def outcome_of(battle: Battle, played: Line | None) -> list[list[Told]]:
    """What a round came to, without the working. Each attack starts a paragraph of its own."""
    attacks = SCREENS[battle.family].attacks
    paragraphs: list[list[Told]] = []
    named: set[Id] = set()
    for told in played.told if played else ():
        if told.weight == Weight.DETAIL or told.topic == "battle.turn-began":
            continue
        follows = paragraphs and (
            named & {*mentions(told.text)} or paragraphs[-1][0].topic == told.topic
        )
        if told.topic in attacks or not follows:
            paragraphs.append([])
            named = set()
        paragraphs[-1].append(told)
        named.update(mentions(told.text))
    return paragraphs


def chart_of(state: State, battle: Battle, played: Line | None) -> Chart | None:
    """The map of a plotted battle, with a line for each attack of the round just played."""
    screens = SCREENS[battle.family]
    if not (battle.plotted and screens.chart):
        return None
    chart = screens.chart(state, battle)
    for told in played.told if played else ():
        if told.topic in screens.attacks:
            chart.trace(mentions(told.text))
    return chart


def last_round(reader: Reader, battle: Battle) -> Line | None:
    if not battle.plotted:
        return None
    lines = reader.standing_lines().filter(battle=battle.id, words__contains=f"<{ROUND_PLAYED}>")
    return lines.last()


def _tells(line: Line, topic: str) -> bool:
    return any(told.topic == topic for told in line.told)


def _state_after(reader: Reader, frame: Frame) -> State:
    return reader.at(Moment(frame.lines[-1].anchor)).state


def _aftermath(frames: list[Frame]) -> int:
    return next(n for n, frame in enumerate(frames) if _tells(frame.lines[0], BATTLE_CLOSED))


def _frames(lines: Iterable[Line], battle: Battle) -> list[Frame]:
    frames: list[Frame] = []
    turn, phase, is_played, is_closed = 0, "", True, False
    for line in lines:
        if not is_closed and _tells(line, BATTLE_CLOSED):
            frames.append(Frame(len(frames) + 1, "Aftermath"))
            is_closed = True
        elif not is_closed and (is_played or (line.turn or turn) != turn):
            turn = line.turn or max(turn, 1)
            frames.append(Frame(len(frames) + 1, f"Turn {turn}", phase))
        frames[-1].lines.append(line)
        is_played = _tells(line, ROUND_PLAYED)
        for told in line.told if battle.plotted else ():
            if told.topic == "battle.turn-began":
                phase = ""
            elif told.topic == "battle.phase-began":
                phase = told.text.partition(": ")[2].removesuffix(".")
        if not (is_played or is_closed):
            frames[-1].phase = phase
    return frames
