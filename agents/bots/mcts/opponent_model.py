"""What `mcts` believes of an opponent: the chance of each action, given the spot and the grade of the hand.

An action answers up to three yes-or-no questions, each a logistic curve over the grades that the spot shifts
and bends. The curves start as those of an ordinary player. After every hand a Kalman filter moves them, with
the hidden cards summed out: folded and mucked hands teach too, so the model is not fitted to winners alone.
"""

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ..betting import FIXED_LIMIT, OVERBET, Spot, Spots, can_raise, owed, pot_share
from ..buckets import BARE_DRAW, GRADES, STRENGTHS
from ..spots import FOLDS, RAISES

Floats = NDArray[np.float64]

STAYS, RERAISES, BETS, OVERBETS = range(4)
"""The questions. Facing a bet: does it stay, and then raise? Checked to: does it bet? Is a bet oversized?"""
_SLIP = 0.003  # no action is ever ruled out
_DRIFT = 5e-4  # doubt that comes back with each lesson, so that a change of tactics is followed

_FACTS = (
    *("always", "turn", "river", "raised", "reraised", "raised_again", "odds", "price", "rivals", "seats"),
    *("position", "initiative", "bettor_behind", "was_bet_at", "has_bet"),
)
_SHAPES = ("level", "slope", "above_average", "near_nuts", "draw")
FACTS, SHAPES = len(_FACTS), len(_SHAPES)
_LOGITS = np.log(STRENGTHS / (1 - STRENGTHS))
CURVES = np.column_stack(
    [np.ones(GRADES), _LOGITS, _LOGITS.clip(0), (_LOGITS - 2).clip(0), np.arange(GRADES) >= BARE_DRAW]
)
_DOUBT = np.outer([1.0] + [0.4] * (FACTS - 1), [1.5, 0.6, 0.6, 0.6, 1.0]).ravel() ** 2


def _curve(shape: tuple[float, ...], **shifts: float | tuple[float, float]) -> Floats:
    """Each fact shifts the level, or the level and the slope."""
    weights = np.zeros((FACTS, SHAPES))
    weights[0] = shape
    for fact, shift in shifts.items():
        weights[_FACTS.index(fact), : np.size(shift)] = shift
    return weights


# fmt: off
ORDINARY = np.array([
    [
        _curve((2.5, 2.0, 0, 0, 0), raised=-0.8, reraised=-0.4, raised_again=-1.4, price=(-1.8, 0.2),
               rivals=-1.7, seats=-1.8),
        _curve((-0.4, 0, 0.6, 0.8, 0), raised=-2.4, reraised=-0.8, raised_again=-0.5, rivals=-0.3),
        _curve((-2.0, 0, 1.2, 0, 0), rivals=-0.5),
        _curve((-3.0, 0, 0.3, 0, 0), reraised=1.0, raised_again=1.0),
    ],
    [
        _curve((-0.3, 1.8, 0, 0, 3.0), turn=-0.3, river=-0.5, reraised=-1.4, raised_again=-1.2, odds=-0.9,
               price=-0.6, rivals=-0.9, was_bet_at=-0.3),
        _curve((-2.8, 0, 0.5, 0.7, 0.6), reraised=-0.7, raised_again=-0.5, river=-0.3),
        _curve((-1.5, 0, 1.0, -0.4, 1.0), rivals=-0.5, position=0.3, initiative=0.6, bettor_behind=-0.8),
        _curve((-3.5, 0, 0.3, 0, 0)),
    ],
])
# fmt: on
"""The weights of a stranger, by stage (before and after the flop), question, fact and shape."""


class OpponentModel:
    """One opponent."""

    def __init__(self) -> None:
        self.hands = 0
        self.weights = ORDINARY.copy()
        self.doubt = np.tile(np.diag(_DOUBT), (2, 4, 1, 1))
        """The covariance of each question's weights."""
        self.sizes = np.array([[[0.8, 1.0], [2.5, 1.0]], [[0.7, 1.0], [2.0, 1.0]]])
        """By stage, for usual and oversized bets: the mean share of the pot, and how many were seen."""

    def learn(
        self, spots: Spots, kinds: NDArray[np.int64], seat: int, grades: NDArray[np.uint8], held: Floats
    ) -> None:
        """Learn from a finished hand. `held` is 1 for each holding that the seat can have had, else 0."""
        self.hands += 1
        _learn(self.weights, self.doubt, self.sizes, spots, kinds, seat, grades, held)


@compiled
def describe_spot(spot: Spot, seat: int, facts: Floats) -> None:
    """Fill in `_FACTS` for a seat."""
    call, bettor = owed(spot, seat), spot.bettor
    last, bet_at = True, 0
    for other in range(spot.seats):
        last &= other <= seat or not spot.live[other]
        bet_at += spot.led[other] if other != seat else 0
    unit = max(spot.pot - call, spot.big_blind) if spot.round else spot.big_blind
    facts[0], facts[1], facts[2] = 1.0, spot.round == 2, spot.round == 3
    facts[3], facts[4], facts[5] = spot.raises > 0 and spot.round == 0, spot.raises > 1, spot.raises > 2
    facts[6] = 10 * call / (spot.pot + call) - 2.8 if call else 0.0
    facts[7] = np.log(call / unit) if call > unit else 0.0
    facts[8], facts[9] = np.log(max(spot.in_hand - 1, 1)), np.log(spot.seats / 2)
    facts[10], facts[11] = last, bettor == seat
    facts[12] = bettor > seat and spot.live[bettor] and not spot.raises
    facts[13], facts[14] = bet_at, spot.led[seat]


@compiled
def chances(weights: Floats, facts: Floats, out: Floats) -> None:
    """Fill in the chance of a yes to one question, for each grade."""
    out[:] = 0.0
    for shape in range(SHAPES):
        amount = 0.0
        for fact in range(FACTS):
            amount += weights[fact, shape] * facts[fact]
        for grade in range(GRADES):
            out[grade] += amount * CURVES[grade, shape]
    for grade in range(GRADES):
        out[grade] = _SLIP + (1 - 2 * _SLIP) / (1 + np.exp(-out[grade]))


@compiled
def _answers(spots: Spots, kinds: NDArray[np.int64], seat: int) -> NDArray[np.int64]:
    """A row for each question that a seat answered: the place of the action, the question, and 1 for yes."""
    rows, count = np.empty((3 * len(kinds), 3), dtype=np.int64), 0
    for at, kind in enumerate(kinds):
        spot = spots[at]
        if spot.actor != seat:
            continue
        facing, free = owed(spot, seat) > 0, kind != FOLDS and can_raise(spot)
        sized = kind == RAISES and spot.limit != FIXED_LIMIT
        asked = (facing, free and facing, free and not facing, sized)
        said = (kind != FOLDS, kind == RAISES, kind == RAISES, pot_share(spot, spots[at + 1]) > OVERBET)
        for question in range(4):
            if asked[question]:
                rows[count, 0], rows[count, 1], rows[count, 2] = at, question, said[question]
                count += 1
    return rows[:count]


@compiled
def narrow(
    weights: Floats,
    spots: Spots,
    kinds: NDArray[np.int64],
    seat: int,
    grades: NDArray[np.uint8],
    held: Floats,
) -> Floats:
    """Weigh each holding in `held` by the chance of a seat's actions. Gives each answer's chance by grade."""
    answers = _answers(spots, kinds, seat)
    facts, likely = np.empty(FACTS), np.empty((len(answers), GRADES))
    for row in range(len(answers)):
        spot = spots[answers[row, 0]]
        describe_spot(spot, seat, facts)
        chances(weights[min(spot.round, 1), answers[row, 1]], facts, likely[row])
        if not answers[row, 2]:
            for grade in range(GRADES):
                likely[row, grade] = 1 - likely[row, grade]
        total = 1e-300
        for holding in range(len(held)):
            held[holding] *= likely[row, grades[spot.round, holding]]
            total += held[holding]
        for holding in range(len(held)):  # a long raising war would underflow
            held[holding] *= 1 / total
    return likely


@compiled
def _learn(
    weights: Floats,
    doubt: Floats,
    sizes: Floats,
    spots: Spots,
    kinds: NDArray[np.int64],
    seat: int,
    grades: NDArray[np.uint8],
    held: Floats,
) -> None:
    likely = narrow(weights, spots, kinds, seat, grades, held)
    answers, facts = _answers(spots, kinds, seat), np.empty(FACTS)
    for row in range(len(answers)):
        at, question, yes = answers[row, 0], answers[row, 1], answers[row, 2]
        spot = spots[at]
        stage = min(spot.round, 1)
        # How likely each grade is, going by everything known of the hand but this one answer.
        belief = np.zeros(GRADES)
        for holding in range(len(held)):
            belief[grades[spot.round, holding]] += held[holding]
        for grade in range(GRADES):
            belief[grade] /= likely[row, grade]
        describe_spot(spot, seat, facts)
        _update(weights[stage, question], doubt[stage, question], facts, belief, yes)
        if question == OVERBETS:
            size = sizes[stage, yes]
            size[1] += 1
            size[0] += (pot_share(spot, spots[at + 1]) - size[0]) / min(size[1], 100.0)


@compiled
def _update(weights: Floats, doubt: Floats, facts: Floats, belief: Floats, yes: int) -> None:
    """One step of an extended Kalman filter, on the chance of a yes averaged over the grades."""
    by_grade, size = np.empty(GRADES), FACTS * SHAPES
    chances(weights, facts, by_grade)
    total, expected, slopes = 1e-300, 0.0, np.zeros(SHAPES)
    for grade in range(GRADES):
        total += belief[grade]
    for grade in range(GRADES):
        chance, share = by_grade[grade], belief[grade] / total
        expected += share * chance
        for shape in range(SHAPES):
            slopes[shape] += share * chance * (1 - chance) * CURVES[grade, shape]
    gain, spread = np.zeros(size), expected * (1 - expected) + 1e-9
    for row in range(size):
        gradient = facts[row // SHAPES] * slopes[row % SHAPES]
        for column in range(size):
            gain[column] += doubt[row, column] * gradient
    for row in range(size):
        spread += gain[row] * facts[row // SHAPES] * slopes[row % SHAPES]
    for row in range(size):
        step = gain[row] / spread
        weights[row // SHAPES, row % SHAPES] += step * (yes - expected)
        for column in range(size):
            doubt[row, column] = (1 - _DRIFT) * (doubt[row, column] - step * gain[column])
        doubt[row, row] += _DRIFT * _DOUBT[row]
