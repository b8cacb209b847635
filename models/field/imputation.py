"""Inferring the cards that the logs do not show, by drawing them from what the player's actions make likely.

Each draw weighs the holding that a line has now against a few fresh candidates, which leaves the exact
posterior unchanged (conditional importance sampling). Refitting between draws is stochastic
expectation-maximisation.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ...engine.cards import CLASSES, HOLDING_CLASS
from ...engine.compiled import compiled
from ...engine.kinds import FOLDS, KINDS, RAISES
from ...engine.strength.evaluator import BEST_RANK, HOLDING_MASKS, mask_rank
from ...engine.strength.preflop import preflop_column
from ...schema.hand import BOARD_SIZES
from ..examples import CV_FOLDS, HIDDEN, Examples
from ..features import COLUMN, HOLDING_START
from ..features.cards import BOARD, board_masks, many_card_rows, preflop_rows
from ..forest import Floats
from ..sizes import NO_SIZE
from .model import SIZES_START, TO_CALL, to_probabilities
from .network import Network, logits
from .trainer import Indices, Trainer

Likelihood = Callable[[Indices, Floats, Indices], NDArray[np.floating]]
"""Given decisions of one round, cards of shape (lines, candidates, card features) and each decision's row
in them, the log-likelihood of what was done, as (decisions, candidates)."""

_CHUNK = 1024
_COMBINATIONS = np.bincount(HOLDING_CLASS)
_EQUITIES = np.sort(np.array(preflop_column("players_6"))[HOLDING_CLASS])
_FEW, _MANY = 4, 12
"""Candidates for a line of one decision, and for a longer one, which fewer holdings fit."""
_SLIPS = 0.02
"""In the first guess, the share of actions that have nothing to do with the cards."""


@compiled
def _candidates(
    ladders: NDArray[np.float64], kinds: Indices, limits: Indices, count: int, seed: int
) -> Indices:
    """Draw holdings from each line's ladder of running totals, among those that its limits allow."""
    np.random.seed(seed)
    drawn = np.empty((len(kinds), count), dtype=np.int64)
    for line, kind in enumerate(kinds):
        dead, board, best = limits[line]
        for at in range(count):
            tries = 0
            while True:
                holding = np.searchsorted(ladders[kind], np.random.random() * ladders[kind, -1])
                hole, tries = HOLDING_MASKS[holding], tries + 1
                # Now and then a winner is mucked, so the bound on the rank cannot be insisted on.
                if not hole & dead and (best == BEST_RANK or tries > 500 or mask_rank(hole | board) <= best):
                    break
            drawn[line, at] = holding
    return drawn


@compiled
def _likelihood(
    network: Network, biases: Floats, who: Indices, offsets: Floats, rows: Floats, actions: Indices,
    sizes: Indices, cards: Floats, places: Indices,
) -> Floats:  # fmt: skip
    result = np.empty((len(rows), cards.shape[1]), dtype=np.float32)
    for at in range(len(rows)):
        row, held = rows[at], cards[places[at]]
        scores = logits((*network[:4], biases[who[at]], *network[5:]), row, held)  # pyright: ignore
        for candidate in range(len(scores)):
            for action in range(SIZES_START):
                scores[candidate, action] += offsets[at, action]
            to_probabilities(scores, candidate, row, held[candidate], True)
            chance = scores[candidate, actions[at]]
            if sizes[at] != NO_SIZE:
                chance *= scores[candidate, SIZES_START + sizes[at]]
            result[at, candidate] = np.log(chance + 1e-9)
    return result


def by_members(examples: Examples, trainers: Sequence[Trainer], offsets: Floats) -> Likelihood:
    """The likelihood under the networks for before and after the flop, with each decision's `offsets`.

    Each line is judged by the member that never learned from it, so that a guess cannot confirm itself.
    """
    cv_folds, decisions = examples.of_lines("cv_fold"), examples.decisions
    members = [[trainer.member(cv_fold) for cv_fold in range(CV_FOLDS)] for trainer in trainers]

    def likelihood(chosen: Indices, cards: Floats, places: Indices) -> Floats:
        after = int(decisions["round"][chosen[0]] > 0)
        result = np.empty((len(chosen), cards.shape[1]), dtype=np.float32)
        for cv_fold, (network, biases) in enumerate(members[after]):
            inside = cv_folds[chosen] == cv_fold
            own = chosen[inside]
            found = trainers[after].who[own], offsets[own], examples.rows[own]
            made = decisions["action"][own], decisions["size_class"][own]
            result[inside] = _likelihood(tuple(network), biases, *found, *made, cards, places[inside])  # pyright: ignore
        return result

    return likelihood


def by_strength(examples: Examples) -> Likelihood:
    """A first guess: stronger hands go on and raise more, at the rates seen in like spots."""
    rows, decisions = examples.rows, examples.decisions
    before = decisions["round"] == 0
    acted = rows[:, COLUMN["own_action"]] > 1
    order = np.where(before, rows[:, COLUMN["order"]], 0)
    keys = np.column_stack([decisions["spot"], rows[:, TO_CALL] > 0, acted, order]).astype(np.int64)
    spots = np.unique(keys @ (1000, 100, 20, 1), return_inverse=True)[1]
    counts = np.full((spots.max() + 1, len(KINDS)), 0.5)
    np.add.at(counts, (spots, decisions["action"]), 1)
    rates = counts / counts.sum(axis=1, keepdims=True)

    def likelihood(chosen: Indices, cards: Floats, places: Indices) -> NDArray[np.floating]:
        def card(name: str) -> Floats:
            return cards[places, :, COLUMN[name] - HOLDING_START]

        rate, action = rates[spots[chosen]], decisions["action"][chosen, None]
        if before[chosen[0]]:
            # A seat that has already put money in holds a range that is stronger than a random hand.
            percentile = np.searchsorted(_EQUITIES, card("equity_6")) / len(_EQUITIES)
            strength = ((card("hs") + percentile) / 2) ** np.where(acted[chosen, None], 4, 1)
            blur, bluffs = 0.04, _SLIPS
        else:
            strength, blur, bluffs = (card("hs_loose") + card("ehs") ** 1.5) / 2, 0.12, 0.3
        folds = 1 / (1 + np.exp((strength - rate[:, [FOLDS]]) / blur))
        raises = 1 / (1 + np.exp((1 - rate[:, [RAISES]] - strength) / blur))
        chance = np.where(action == FOLDS, folds, np.where(action == RAISES, raises, 1 - folds - raises))
        noise = np.where(action == RAISES, bluffs, _SLIPS)
        return np.log((1 - noise) * chance.clip(0) + noise * np.take_along_axis(rate, action, axis=1))

    return likelihood


class HiddenCards:
    """The holdings now drawn for the hidden lines. `draw` writes their features into the examples' rows."""

    def __init__(self, examples: Examples, rng: np.random.Generator) -> None:
        self.examples, self.rng = examples, rng
        lines, decisions = examples.lines, examples.decisions
        self.holdings = lines["holding"].copy()
        self._preflop = np.ascontiguousarray(preflop_rows()[:, len(BOARD) :])
        masks = {board: [board_masks(board[:size]) for size in BOARD_SIZES] for board in set(examples.boards)}
        self._boards = np.array([masks[board] for board in examples.boards], np.int64)
        self._limits = np.column_stack([lines["dead"], self._boards[:, -1, 0], lines["best"]])

        # Lines with like play before the flop have like holdings, which tells where to look for candidates.
        before = decisions[decisions["round"] == 0]
        play = np.zeros(len(lines), dtype=np.int64)
        np.add.at(play, before["line"], 4 ** (3 * before["spot"] + before["action"]))
        self._kinds = np.unique(play, return_inverse=True)[1]

        hidden = lines["holding"] == HIDDEN
        short = np.bincount(decisions["line"], minlength=len(lines)) == 1
        self._chunks = []
        for group, count in ((hidden & short, _FEW), (hidden & ~short, _MANY)):
            members = np.flatnonzero(group)
            for start in range(0, len(members), _CHUNK):
                chunk = members[start : start + _CHUNK]
                self._chunks.append((chunk, np.flatnonzero(np.isin(decisions["line"], chunk)), count))

    def draw(self, likelihood: Likelihood, *, effort: int = 1, each: Callable[..., Iterable] = map) -> None:
        """Draw every hidden holding again, from `effort` times the usual number of candidates.

        `each` maps a function over chunks of lines, which may run side by side.
        """
        drawn = self.holdings != HIDDEN
        counts = np.zeros((self._kinds.max() + 1, len(CLASSES)))
        if drawn.all():
            np.add.at(counts, (self._kinds, HOLDING_CLASS[self.holdings]), 1)
        floor = (20 + 0.2 * counts.sum(axis=1, keepdims=True)) / len(HOLDING_CLASS)
        proposals = (counts / _COMBINATIONS + floor)[:, HOLDING_CLASS]
        ladders = proposals.cumsum(axis=1)

        def draw_chunk(chunk: tuple[Indices, Indices, int], rng: np.random.Generator) -> None:
            lines, chosen, count = chunk
            kinds, seed = self._kinds[lines], int(rng.integers(2**31))
            candidates = _candidates(ladders, kinds, self._limits[lines], count * effort, seed)
            candidates[:, 0] = np.where(drawn[lines], self.holdings[lines], candidates[:, 0])
            scores = rng.gumbel(size=candidates.shape) - np.log(proposals[kinds[:, None], candidates])
            self._choose(lines, chosen, candidates, scores, likelihood)

        list(each(draw_chunk, self._chunks, self.rng.spawn(len(self._chunks))))

    def _choose(
        self, lines: Indices, chosen: Indices, candidates: Indices, scores: NDArray, likelihood: Likelihood
    ) -> None:
        examples, rounds = self.examples, []
        for round in range(len(BOARD_SIZES)):
            indices = chosen[examples.decisions["round"][chosen] == round]
            if not len(indices):
                continue
            owners = np.searchsorted(lines, examples.decisions["line"][indices])
            present, places = np.unique(owners, return_inverse=True)
            if round:
                masks = np.repeat(self._boards[lines[present], round], candidates.shape[1], axis=0)
                found = many_card_rows(masks[:, 0], masks[:, 1], candidates[present].ravel())[:, len(BOARD) :]
                cards = np.ascontiguousarray(found).reshape(len(present), candidates.shape[1], -1)
            else:
                cards = self._preflop[candidates[present]]
            np.add.at(scores, owners, likelihood(indices, cards, places))
            rounds.append((indices, owners, cards, places))
        picks = scores.argmax(axis=1)
        self.holdings[lines] = candidates[np.arange(len(lines)), picks]
        for indices, owners, cards, places in rounds:
            examples.rows[indices, HOLDING_START:] = cards[places, picks[owners]]
