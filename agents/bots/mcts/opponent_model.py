"""The opponent model of `mcts`: the probability of each action, given the spot and the hand's bucket.

An action is up to three binary choices. Each is a logistic regression on the products of the spot's features
with basis functions of hand strength, and its prior is an ordinary player. An extended Kalman filter updates
the weights after every hand. Hidden cards are marginalised, so folded and mucked hands count too.
"""

import numpy as np
from numpy.typing import NDArray

from ....engine.compiled import compiled
from ....engine.fast.state import FIXED_LIMIT, State, States
from ....engine.kinds import FOLDS, RAISES
from ..betting import OVERBET, can_raise, owed, pot_share
from ..buckets import BARE_DRAW, BUCKETS, STRENGTHS

Floats = NDArray[np.float64]

STAYS, RERAISES, BETS, OVERBETS = range(4)
"""The questions. Facing a bet: does it stay, and then raise? Checked to: does it bet? Is a bet oversized?"""
_FLOOR = 0.003  # no action is ever ruled out
_DRIFT = 5e-4  # process noise for each update, so that a change of tactics is followed

_FEATURES = (
    *("always", "turn", "river", "raised", "reraised", "raised_again", "odds", "price", "opponents", "seats"),
    *("position", "initiative", "bettor_behind", "was_bet_at", "has_bet"),
)
_BASES = ("level", "slope", "above_average", "near_nuts", "draw")
FEATURES, BASES = len(_FEATURES), len(_BASES)
_LOGITS = np.log(STRENGTHS / (1 - STRENGTHS))
CURVES = np.column_stack(
    [np.ones(BUCKETS), _LOGITS, _LOGITS.clip(0), (_LOGITS - 2).clip(0), np.arange(BUCKETS) >= BARE_DRAW]
)
_PRIOR_VARIANCE = np.outer([1.0] + [0.4] * (FEATURES - 1), [1.5, 0.6, 0.6, 0.6, 1.0]).ravel() ** 2


def _curve(basis: tuple[float, ...], **shifts: float | tuple[float, float]) -> Floats:
    """Each feature shifts the level, or the level and the slope."""
    weights = np.zeros((FEATURES, BASES))
    weights[0] = basis
    for feature, shift in shifts.items():
        weights[_FEATURES.index(feature), : np.size(shift)] = shift
    return weights


# fmt: off
PRIOR_WEIGHTS = np.array([
    [
        _curve((2.5, 2.0, 0, 0, 0), raised=-0.8, reraised=-0.4, raised_again=-1.4, price=(-1.8, 0.2),
               opponents=-1.7, seats=-1.8),
        _curve((-0.4, 0, 0.6, 0.8, 0), raised=-2.4, reraised=-0.8, raised_again=-0.5, opponents=-0.3),
        _curve((-2.0, 0, 1.2, 0, 0), opponents=-0.5),
        _curve((-3.0, 0, 0.3, 0, 0), reraised=1.0, raised_again=1.0),
    ],
    [
        _curve((-0.3, 1.8, 0, 0, 3.0), turn=-0.3, river=-0.5, reraised=-1.4, raised_again=-1.2, odds=-0.9,
               price=-0.6, opponents=-0.9, was_bet_at=-0.3),
        _curve((-2.8, 0, 0.5, 0.7, 0.6), reraised=-0.7, raised_again=-0.5, river=-0.3),
        _curve((-1.5, 0, 1.0, -0.4, 1.0), opponents=-0.5, position=0.3, initiative=0.6, bettor_behind=-0.8),
        _curve((-3.5, 0, 0.3, 0, 0)),
    ],
])
# fmt: on
"""The weights of a stranger, by stage (before and after the flop), question, feature and basis."""


class OpponentModel:
    """One opponent."""

    def __init__(self) -> None:
        self.hands = 0
        self.weights = PRIOR_WEIGHTS.copy()
        self.covariance = np.tile(np.diag(_PRIOR_VARIANCE), (2, 4, 1, 1))
        """The covariance of each question's weights."""
        self.sizes = np.array([[[0.8, 1.0], [2.5, 1.0]], [[0.7, 1.0], [2.0, 1.0]]])
        """By stage, for usual and oversized bets: the mean share of the pot, and how many were seen."""

    def learn(
        self, spots: States, kinds: NDArray[np.int64], seat: int, buckets: NDArray[np.uint8], held: Floats
    ) -> None:
        """Learn from a finished hand. `held` is 1 for each holding that the seat can have had, else 0."""
        self.hands += 1
        _learn(self.weights, self.covariance, self.sizes, spots, kinds, seat, buckets, held)


@compiled
def describe_spot(spot: State, seat: int, features: Floats) -> None:
    """Fill in `_FEATURES` for a seat."""
    call, bettor = owed(spot, seat), spot.bettor
    last, bet_at = True, 0
    for other in range(spot.seats):
        last &= other <= seat or not spot.live[other]
        bet_at += spot.led[other] if other != seat else 0
    unit = max(spot.pot - call, spot.big_blind) if spot.round else spot.big_blind
    features[0], features[1], features[2] = 1.0, spot.round == 2, spot.round == 3
    features[3], features[4], features[5] = (
        spot.raises > 0 and spot.round == 0,
        spot.raises > 1,
        spot.raises > 2,
    )
    features[6] = 10 * call / (spot.pot + call) - 2.8 if call else 0.0
    features[7] = np.log(call / unit) if call > unit else 0.0
    features[8], features[9] = np.log(max(spot.in_hand - 1, 1)), np.log(spot.seats / 2)
    features[10], features[11] = last, bettor == seat
    features[12] = bettor > seat and spot.live[bettor] and not spot.raises
    features[13], features[14] = bet_at, spot.led[seat]


@compiled
def choice_probabilities(weights: Floats, features: Floats, out: Floats) -> None:
    """Fill in the chance of a yes to one question, for each bucket."""
    out[:] = 0.0
    for basis in range(BASES):
        amount = 0.0
        for feature in range(FEATURES):
            amount += weights[feature, basis] * features[feature]
        for bucket in range(BUCKETS):
            out[bucket] += amount * CURVES[bucket, basis]
    for bucket in range(BUCKETS):
        out[bucket] = _FLOOR + (1 - 2 * _FLOOR) / (1 + np.exp(-out[bucket]))


@compiled
def _answers(spots: States, kinds: NDArray[np.int64], seat: int) -> NDArray[np.int64]:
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
    spots: States,
    kinds: NDArray[np.int64],
    seat: int,
    buckets: NDArray[np.uint8],
    held: Floats,
) -> Floats:
    """Weigh each holding in `held` by the chance of a seat's actions. Gives each one's chance by bucket."""
    answers = _answers(spots, kinds, seat)
    features, likely = np.empty(FEATURES), np.empty((len(answers), BUCKETS))
    for row in range(len(answers)):
        spot = spots[answers[row, 0]]
        describe_spot(spot, seat, features)
        choice_probabilities(weights[min(spot.round, 1), answers[row, 1]], features, likely[row])
        if not answers[row, 2]:
            for bucket in range(BUCKETS):
                likely[row, bucket] = 1 - likely[row, bucket]
        total = 1e-300
        for holding in range(len(held)):
            held[holding] *= likely[row, buckets[spot.round, holding]]
            total += held[holding]
        for holding in range(len(held)):  # a long raising war would underflow
            held[holding] *= 1 / total
    return likely


@compiled
def _learn(
    weights: Floats,
    covariance: Floats,
    sizes: Floats,
    spots: States,
    kinds: NDArray[np.int64],
    seat: int,
    buckets: NDArray[np.uint8],
    held: Floats,
) -> None:
    likely = narrow(weights, spots, kinds, seat, buckets, held)
    answers, features = _answers(spots, kinds, seat), np.empty(FEATURES)
    for row in range(len(answers)):
        at, question, yes = answers[row, 0], answers[row, 1], answers[row, 2]
        spot = spots[at]
        stage = min(spot.round, 1)
        # How likely each bucket is, going by everything known of the hand but this one answer.
        belief = np.zeros(BUCKETS)
        for holding in range(len(held)):
            belief[buckets[spot.round, holding]] += held[holding]
        for bucket in range(BUCKETS):
            belief[bucket] /= likely[row, bucket]
        describe_spot(spot, seat, features)
        _update(weights[stage, question], covariance[stage, question], features, belief, yes)
        if question == OVERBETS:
            size = sizes[stage, yes]
            size[1] += 1
            size[0] += (pot_share(spot, spots[at + 1]) - size[0]) / min(size[1], 100.0)


@compiled
def _update(weights: Floats, covariance: Floats, features: Floats, belief: Floats, yes: int) -> None:
    """One step of an extended Kalman filter, on the chance of a yes averaged over the buckets."""
    by_bucket, size = np.empty(BUCKETS), FEATURES * BASES
    choice_probabilities(weights, features, by_bucket)
    total, expected, gradients = 1e-300, 0.0, np.zeros(BASES)
    for bucket in range(BUCKETS):
        total += belief[bucket]
    for bucket in range(BUCKETS):
        chance, share = by_bucket[bucket], belief[bucket] / total
        expected += share * chance
        for basis in range(BASES):
            gradients[basis] += share * chance * (1 - chance) * CURVES[bucket, basis]
    gain, spread = np.zeros(size), expected * (1 - expected) + 1e-9
    for row in range(size):
        gradient = features[row // BASES] * gradients[row % BASES]
        for column in range(size):
            gain[column] += covariance[row, column] * gradient
    for row in range(size):
        spread += gain[row] * features[row // BASES] * gradients[row % BASES]
    for row in range(size):
        step = gain[row] / spread
        weights[row // BASES, row % BASES] += step * (yes - expected)
        for column in range(size):
            covariance[row, column] = (1 - _DRIFT) * (covariance[row, column] - step * gain[column])
        covariance[row, row] += _DRIFT * _PRIOR_VARIANCE[row]
