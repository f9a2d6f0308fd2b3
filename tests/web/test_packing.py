"""Snapshots share what has not changed, and must still give back exactly what was packed."""

import pytest

from campaign.log.packing import SLICE, pack, unpack
from campaign.warmth import Warm
from engine.core.state import Campaign, State
from engine.model.people import Person

LAST = 2 * SLICE + 1


@pytest.fixture
def state():
    people = {f"p{n}": Person(f"p{n}", f"Pilot {n}", "f2") for n in range(LAST, 0, -1)}
    return State(Campaign("Border War", day=7), people=people)


@pytest.mark.parametrize("between", [Warm.forget_everything, lambda: None], ids=["cold", "warm"])
def test_a_state_comes_back_whole_and_in_order(state, between):
    packed = pack(state)
    between()
    assert unpack(packed) == state
    assert list(unpack(packed).people) == list(state.people)


def test_only_the_slice_that_changed_is_unpacked_again(state):
    earlier = pack(state)
    state.change("p1", kills=5)
    later = pack(state)
    Warm.forget_everything()
    then, now = unpack(earlier).people, unpack(later).people
    assert (then["p1"].kills, now["p1"].kills) == (0, 5)
    assert [id for id in now if now[id] is not then[id]] == ["p1"]


def test_playing_on_from_a_snapshot_does_not_change_it(state):
    packed = pack(state)
    for played_on in (state, unpack(packed)):
        played_on.change("p1", kills=5)
        del played_on.people["p2"]
    people = unpack(packed).people
    assert (len(people), people["p1"].kills) == (LAST, 0)


def test_a_process_that_meets_a_thing_under_another_id_packs_it_anew(state):
    person = state.people["p1"]
    pack(State(people={"p1": person}))
    assert list(unpack(pack(State(people={"p2": person}))).people) == ["p2"]
