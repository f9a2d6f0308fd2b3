"""Firing solutions: fire that is written with the orders."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from engine.campaign.plotted.directives import Directive, Part, Verb
from engine.campaign.plotted.readings import Reading
from engine.core.events import UnitEvent, Weight
from engine.core.rules import Objection, Rule, rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.babylon.blasts import LEM
from engine.full_thrust.helm.helm_orders import ShipOrder
from engine.full_thrust.ruler import confirm, enemies_seen, gap
from engine.full_thrust.ships.sheets import (
    FIRE_CONTROL,
    SheetEvent,
    ShipSheet,
    System,
    sheet_of,
)
from engine.full_thrust.turn.orders import CHECKS
from engine.full_thrust.turn.verbs import (
    DIRECTED,
    OTHER_TARGETS,
    if_possible,
    is_ship,
    obeying,
    ordered,
    spot_of,
    word,
)
from engine.full_thrust.weapons.arcs import check_controls
from engine.full_thrust.weapons.fire import (
    CHECKING,
    CONDITIONS,
    ORDERS_ALLOW,
    fire,
    guns_named,
    objection_to,
)
from engine.full_thrust.weapons.fire_orders import FIRE, FIRES_OTHERWISE, ship_named, titles
from engine.full_thrust.weapons.launching import LAUNCH_AT, LAUNCHED
from engine.full_thrust.weapons.ordnance import WARHEADS
from engine.full_thrust.weapons.point_defence import DEFENCES, MAY_DEFEND, defences_of, defend
from engine.full_thrust.weapons.volleys import GUNS, Volley
from engine.geometry.plane import MU, nearest
from engine.model.ids import Id
from engine.model.units import Unit, UnitKind

AT_WILL = rule(
    "b5.solution.fire-at-will",
    "Firing solutions, and fire at will",
    """Each fire control is given a solution with the orders: its kind, a target and a list of
    batteries, as in FAW (Tern) 1 2 4; B (Wren) 3 5. Batteries fire only as their solutions allow.
    One can be on several FAW solutions, and fires on any one of them or not at all.

    Weapons that need no fire control take no solution. One that can also shoot at fighters without
    a fire control may do so unless it is on a barrage or a time on target. A pulse battery needs
    FAW (anti-fighter) to do
    it.""",
    house="""A ship with no solutions fires as it would without this rule. A solution that lists no
    batteries takes all that no other lists. In a plotted battle a battery fires on the first of its
    solutions that it
    can.""",
)
SOLUTIONS_ON = AT_WILL.switch("on", False, "Firing solutions")
BARRAGE = rule(
    "b5.solution.barrage",
    "Barrage",
    """A battery on a B solution can be on no other, and has to fire if it can. The solution's pulse
    damage is a tenth more, with halves rounded up. Beams gain nothing.""",
)
TIME_ON_TARGET = rule(
    "b5.solution.time-on-target",
    "Time on target",
    """A ship can have one TOT solution, and its batteries can be on no other. In its first turn
    they do not fire at all. From the second, for as long as it is written again with no battery
    added, all that can fire have to.

    If two or more do, interceptors act on only one of their shots, pulse damage is a tenth more,
    and every die is re-rolled on a 5 as well as a 6.""",
    house="Interceptors take the shot with most dice.",
)
ORDNANCE = rule(
    "b5.solution.ordnance",
    "Ordnance solutions",
    """Launching takes a fire control too. Missiles share one if they go for the same ship, and
    energy mines if no two are more than 6 MU apart. A SALVO or LEM in the orders is such a
    solution.""",
)

FIGHTERS = "anti-fighter"
CLUSTER = 6 * MU
FAW, B, TOT = (
    Verb(
        letters,
        title,
        cited,
        f"{letters} (Tern) 1 2 4",
        Part.TARGET,
        Part.NUMBERS,
        "Batteries",
        standing=True,
    )
    for letters, title, cited in (
        ("FAW", "Fire at will on", AT_WILL),
        ("B", "Barrage on", BARRAGE),
        ("TOT", "Time on target on", TIME_ON_TARGET),
    )
)
VERBS = {verb.word: verb for verb in (FAW, B, TOT)}
OTHER_TARGETS[FAW.word] = {FIGHTERS: FIGHTERS}


class MassedFire(UnitEvent, tag="b5.massed-fire/1"):
    extra: int

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"Massed fire does {link(self.unit)} {self.extra} more damage."


class Plotting(UnitEvent, tag="b5.plotting/1"):
    target: Id

    def says(self) -> str:
        return (
            f"{link(self.unit)} holds some of its fire, to work out a time on target on "
            f"{link(self.target)}."
        )


class Tasked(SheetEvent, tag="b5.tasked/1"):
    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(turn=sheet.turn.but(tasked=sheet.turn.tasked + 1))

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"{link(self.unit)} gives a fire control to its launch."


def tenth_of(damage: int) -> int:
    """
    >>> tenth_of(14), tenth_of(15)
    (1, 2)
    """
    return nearest(damage, 10)


def _controlled(sheet: ShipSheet) -> list[int]:
    return [
        each.number
        for each in sheet.plan.systems
        if each.kind in GUNS and GUNS[each.kind].controlled
    ]


def _filled_in(ship: Unit, orders: Iterable[Directive]) -> list[Directive]:
    written = [order for order in orders if order.verb in VERBS]
    listed = {number for order in written for number in order.numbers}
    rest = tuple(number for number in _controlled(sheet_of(ship)) if number not in listed)
    return [order.but(numbers=order.numbers or rest) for order in written]


def solutions(state: State, ship: Unit, turns_ago: int = 0) -> list[Directive]:
    return _filled_in(ship, ordered(state, ship.id, *VERBS.values(), turns_ago=turns_ago))


def _is_worked_out(state: State, ship: Unit, solution: Directive) -> bool:
    before = (
        each
        for each in solutions(state, ship, 1)
        if (each.verb, each.target) == (TOT.word, solution.target)
    )
    return any(set(solution.numbers) <= set(each.numbers) for each in before)


def massed_fire(state: State, volley: Volley) -> Iterator[tuple[Rule, set[int]]]:
    """The batteries of each solution that has earned its bonus."""
    for solution in solutions(state, volley.ship):
        firing = {each.number for each in volley.weapons} & set(solution.numbers)
        is_timed = (
            solution.verb == TOT.word
            and len(firing) > 1
            and _is_worked_out(state, volley.ship, solution)
        )
        if solution.target == volley.aimed_at and (
            is_timed or (solution.verb == B.word and firing)
        ):
            yield VERBS[solution.verb].rule, firing


@CONDITIONS.add
def _coordinate(state: State, volley: Volley) -> None:
    for cited, numbers in massed_fire(state, volley):
        if cited is TIME_ON_TARGET:
            volley.keen |= numbers


@ORDERS_ALLOW.add
def _needs_a_solution(state: State, volley: Volley, weapon: System) -> Objection | None:
    written = solutions(state, volley.ship)
    if not written or not GUNS[weapon.kind].controlled:
        return None
    own = [
        each for each in written if weapon.number in each.numbers and each.target == volley.aimed_at
    ]
    if not own:
        return AT_WILL, f"{weapon.title} has no solution on {state.name_of(volley.aimed_at)}."
    if own[0].verb == TOT.word and not _is_worked_out(state, volley.ship, own[0]):
        return (
            TIME_ON_TARGET,
            f"{weapon.title} holds its fire for a turn, while its solution is worked out.",
        )
    return None


@CHECKING.add
def _all_must_fire(table: Table, volley: Volley) -> None:
    for solution in solutions(table.state, volley.ship):
        if solution.verb != FAW.word and solution.target == volley.aimed_at:
            for weapon in guns_named(volley.ship, solution.numbers):
                if weapon not in volley.weapons and not objection_to(table.state, volley, weapon):
                    table.forbid(
                        VERBS[solution.verb].rule,
                        f"{weapon.title} can fire on this solution, so it has to.",
                    )


@MAY_DEFEND.add
def _free_for_fighters(state: State, ship: Unit, mount: System) -> Objection | None:
    written = solutions(state, ship)
    own = [each for each in written if mount.number in each.numbers]
    if bound := [each for each in own if each.verb != FAW.word]:
        return VERBS[bound[0].verb].rule, f"{mount.title} is bound to its solution."
    if (
        written
        and DEFENCES[mount.kind].controlled
        and FIGHTERS not in [each.target for each in own]
    ):
        return AT_WILL, f"{mount.title} needs FAW (anti-fighter) to shoot at fighters."
    return None


def _explain(state: State, ship: Unit, order: Directive, reading: Reading) -> str:
    guns, verb = guns_named(ship, order.numbers), VERBS[order.verb]
    for gun in guns:
        if not GUNS[gun.kind].controlled:
            reading.forbid(AT_WILL, f"{gun.title} needs no fire control, and takes no solution.")
        elif order.target == FIGHTERS and not (
            gun.kind in DEFENCES and DEFENCES[gun.kind].suits(gun)
        ):
            reading.forbid(AT_WILL, f"{gun.title} cannot shoot at fighters.")
    target = "fighters" if order.target == FIGHTERS else ship_named(state, ship, order)
    return f"{verb.title} {target}, with {titles(guns) if guns else 'all other batteries'}."


for _verb in VERBS.values():
    word(
        _verb,
        lambda state, unit: is_ship(state, unit) and SOLUTIONS_ON.of(state),
        at_table=True,
        kind=FIRE.word,
    )(_explain)


def _launch_solutions(orders: Iterable[Directive]) -> int:
    clusters: list[list[Directive]] = []
    for order in (each for each in orders if each.verb in (LAUNCH_AT.word, LEM.word)):
        if home := next(
            (own for own in clusters if all(_share_a_control(order, each) for each in own)), None
        ):
            home.append(order)
        else:
            clusters.append([order])
    return len(clusters)


def _share_a_control(one: Directive, other: Directive) -> bool:
    if one.verb == other.verb == LEM.word and one.spot and other.spot:
        return spot_of(one).distance_to(spot_of(other)) <= CLUSTER
    return (one.verb, one.target, one.spot) == (other.verb, other.target, other.spot)


@CHECKS.add
def _check_together(state: State, ship: Unit, order: ShipOrder) -> None:
    if not (SOLUTIONS_ON.of(state) and is_ship(state, ship)):
        return
    written, launches = _filled_in(ship, order.directives), _launch_solutions(order.directives)
    controls = len(sheet_of(ship).working(FIRE_CONTROL))
    if len(written) + launches > controls:
        have = count(controls, "working fire control")
        order.forbid(
            ORDNANCE if launches else AT_WILL,
            f"{ship.name} has {have}, and each solution or launch takes one.",
        )
    if written and any(each.verb == FIRE.word for each in order.directives):
        order.forbid(
            AT_WILL, "A ship with solutions fires only on those. Write FAW instead of FIRE."
        )
    if sum(each.verb == TOT.word for each in written) > 1:
        order.forbid(TIME_ON_TARGET, "A ship can have only one time on target.")
    uses = Counter(number for each in written for number in set(each.numbers))
    for solution in (each for each in written if each.verb != FAW.word):
        if shared := [number for number in solution.numbers if uses[number] > 1]:
            order.forbid(
                VERBS[solution.verb].rule, f"Battery #{shared[0]} can be on no other solution."
            )
        kept_up = [
            each
            for each in solutions(state, ship, 1)
            if each.verb == solution.verb == TOT.word and each.target == solution.target
        ]
        if kept_up and not _is_worked_out(state, ship, solution):
            order.forbid(TIME_ON_TARGET, "No battery can be added to a time on target.")


@DIRECTED.add
def _begin_plotting(table: Table, id: Id) -> None:
    ship = table.state.units[id]
    for solution in solutions(table.state, ship) if is_ship(table.state, ship) else ():
        if solution.verb == TOT.word and not _is_worked_out(table.state, ship, solution):
            table.emit(TIME_ON_TARGET, Plotting(id, solution.target or ""))


@LAUNCHED.add
def _task_a_control(table: Table, ship: Unit) -> None:
    """`ship` is as it was before the launch."""
    sheet = sheet_of(ship)
    is_first = not any(sheet.system(number).kind in WARHEADS for number in sheet.turn.fired)
    if not SOLUTIONS_ON.of(table.state):
        return
    prompt = "Does this share a solution with its last launch: one target, or mines within 6 MU?"
    if is_first or not (ship.position or confirm(table, ORDNANCE, "shares", ship.id, prompt)):
        if not ship.position:
            check_controls(table, ship, tasked=1)
        table.emit(ORDNANCE, Tasked(ship.id))


@FIRES_OTHERWISE.add
def _fire_on_solutions(table: Table, ship: Unit) -> bool:
    state = table.state
    written = solutions(state, ship)
    for aimed_at in dict.fromkeys(each.target or "" for each in written):
        own = [
            each
            for each in written
            if each.target == aimed_at
            and (each.verb != TOT.word or _is_worked_out(state, ship, each))
        ]
        numbers = [number for each in own for number in each.numbers]
        if numbers and state.units[ship.id].in_service:
            with obeying(table, ship.id, VERBS[own[0].verb]):
                if aimed_at == FIGHTERS:
                    _fire_on_fighters(table, state.units[ship.id], numbers)
                else:
                    fire(table, ship.id, aimed_at, numbers)
    return bool(written)


def _fire_on_fighters(table: Table, ship: Unit, numbers: Sequence[int]) -> None:
    mounts = [each for each in defences_of(sheet_of(ship)) if each.number in numbers]
    groups = [
        group
        for group in enemies_seen(table.state, ship, UnitKind.SQUADRON)
        if mounts and gap(table.state, ship.id, group) <= (DEFENCES[mounts[0].kind].reach or 0)
    ]
    for number, group in enumerate(groups):
        with if_possible():
            defend(table, ship.id, group, mounts[number :: len(groups)])
