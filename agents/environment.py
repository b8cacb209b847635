"""A Gymnasium environment: one seat at the table of a match. Importing this module registers it."""

import math
import sys
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..engine import Move, View
from ..engine.game import TableOptions
from ..engine.view import CALL, FOLD
from ..models.features import COLUMN
from ..models.features import features as all_features
from ..schema import UsageError
from ..schema.hand import Limit
from .agent import Agent
from .arena.deals import choose
from .arena.faults import IllegalAnswer
from .arena.rotation import Rotation
from .loading import AgentLike, Recipe, default_game, recipes
from .transcript import situation, transcript

try:
    import gymnasium
    from gymnasium import spaces
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "the environment needs Gymnasium: install holdemml with its rl extra, as in pip install '.[rl]'",
        name=error.name,
    ) from None

__all__ = ["FEATURES", "SIZES", "HoldemEnv", "action_mask", "features", "menu"]

_OBSERVED = (
    "position call_share paid_share win_share last_raised last_aggressive last_tight street seats"
    " opponents behind order posted_bb extra_bb fixed_limit can_raise to_call_bb high_bet_bb pot_bb"
    " pot_odds effective_bb spr commitment raises bet_faced callers checks own_action limpers"
    " preflop_raises own_preflop flop_raises own_flop flop_bet turn_raises own_turn turn_bet own_previous"
    " previous_raises initiative rival_order rival_behind rival_stack_bb rival_vpip rival_pfr rival_af"
    " rival_folds board_high board_low board_paired board_suited board_connected board_straights"
    " newest_place newest_pairs newest_suited hs ehs hs2 near_nuts ppot npot high_card low_card gap suited"
    " equity_6 unbeatable hs_tight hs_loose made hits pair_place kicker overcards flush_cards flush_held"
    " flush_high straight_outs straight_ways had_draw newest_hits"
)
FEATURES = tuple(_OBSERVED.split())
"""An observation's features, in order. Trained policies depend on them, so new features are left out."""
_COLUMNS = np.array([COLUMN[name] for name in FEATURES])
SIZES = (0.5, 1.0, 2.0)
"""The default raises between the least and the most, as shares of the pot after calling."""
_LARGEST = 1e13
"""Above any feature at the deepest table that can be set."""

Observation = NDArray[np.float32]


def features(view: View) -> Observation:
    """The observation at a decision, as the values of `FEATURES`."""
    return all_features(view)[_COLUMNS]


def menu(view: View, sizes: Sequence[float] = SIZES) -> list[Move]:
    """The legal move that each action makes: fold, call, the least raise, each of `sizes`, and the most."""
    return [view.fold(), CALL, view.raise_to(0), *map(view.raise_pot, sizes), view.all_in()]


def action_mask(moves: Sequence[Move]) -> NDArray[np.int8]:
    """1 for each action of a `menu` that does what it says, and is not the same as an earlier raise."""
    raises = [move.kind == "raise" and move not in moves[:at] for at, move in enumerate(moves)]
    return np.array([moves[0] == FOLD, True, *raises[2:]], dtype=np.int8)


def _picture(text: str) -> NDArray[np.uint8]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(Figure((8, 6.4), dpi=100))
    last_lines = "\n".join(text.splitlines()[-40:])
    canvas.figure.text(0.02, 0.98, last_lines, family="monospace", size=9, va="top", parse_math=False)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


class HoldemEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a hand, and its one reward is the net in big blinds.

    The table's options are those of `match`, in big blinds, with `rake` as a share. `reset(seed=...)`
    seats fresh opponents; `reset()` moves the button and deals on, and they keep what they have learned.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponents: AgentLike | Iterable[AgentLike] = "call",
        *,
        limit: Limit | None = None,
        stack: float | None = None,
        ante: float | None = None,
        straddle: bool = False,
        rake: float = 0.0,
        rake_cap: float | None = None,
        sizes: Sequence[float] = SIZES,
        render_mode: str | None = None,
    ) -> None:
        several = isinstance(opponents, Iterable) and not isinstance(opponents, str | PathLike)
        self._recipes = recipes([Recipe("learner", Agent), *(opponents if several else [opponents])])  # pyright: ignore
        if not 2 <= len(self._recipes) <= 10:
            raise UsageError(f"the table takes 1 to 9 opponents, not {len(self._recipes) - 1}")
        if any(recipe.outside for recipe in self._recipes):
            raise UsageError("an outside bot can only play in a match: choose other opponents")
        if limit not in (None, *get_args(Limit)):
            raise UsageError(f"{limit!r} is not a limit: choose from {', '.join(get_args(Limit))}")
        if not all(0 < size < math.inf for size in sizes):
            raise UsageError("sizes are shares of the pot above 0, such as (0.5, 1.0)")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise UsageError(f"{render_mode!r} is not a render mode: choose 'ansi' or 'rgb_array'")
        table = TableOptions(
            limit=limit, stack=stack, ante=ante, straddle=straddle, rake=rake, rake_cap=rake_cap
        )
        self.game = table.apply(default_game(self._recipes))
        self.sizes, self.render_mode = tuple(sizes), render_mode
        self.observation_space = spaces.Box(-1.0, _LARGEST, (len(FEATURES),), np.float32)
        self.action_space = spaces.Discrete(len(self.sizes) + 4)
        self._agents: list[Agent] = []
        self._menu = [CALL] * (len(self.sizes) + 4)
        self._playing = False
        self._hands = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a hand. `options={"rotation": k}` starts afresh with the seats of a match's rotation k."""
        super().reset(seed=seed)
        rotation = (options or {}).get("rotation")
        if seed is not None or rotation is not None or not self._agents:
            self._sit_down(int(self.np_random.integers(2**63)) if seed is None else seed, rotation or 0)
        while self._playing:  # The opponents hear how an abandoned hand ends.
            self.step(0)
        self._dealt = next(self._deals)
        listeners = {at: agent.observe for at, agent in enumerate(self._agents) if agent.learns}
        self._deal = self._session.deal(self._dealt.holdings, self._dealt.board, listeners)
        self._seat, self._playing = self._session.order.index(0), True
        self._hands += 1
        return self._play_to_turn()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A masked action makes the nearest legal move."""
        if not self._playing:
            raise gymnasium.error.ResetNeeded("the hand is over: call reset() to deal the next")
        if not self.action_space.contains(action):
            raise UsageError(
                f"{action!r} is not an action: choose a whole number from 0 to {len(self._menu) - 1}"
            )
        deal = self._deal
        if deal.actor is not None:
            deal.act(self._menu[int(action)])
        observation, info = self._play_to_turn()
        if deal.actor is not None:
            return observation, 0.0, False, False, info
        self._playing = False
        self._session.settle()
        return observation, deal.nets[self._seat] / self.game.big_blind, True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that Stable-Baselines3's MaskablePPO looks for."""
        return action_mask(self._menu).astype(np.bool_)

    @property
    def view(self) -> View | None:
        """The learner's decision, or None when it has none."""
        return self._deal.view() if self._playing and self._deal.actor is not None else None

    def render(self) -> str | NDArray[np.uint8] | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The hand so far as text, or as a picture of that text, with everyone's cards."""
        if not self.render_mode or not self._hands:
            return None
        over = self._deal.actor is None
        text = transcript(self._deal.hand(str(self._hands))) if over else situation(self._deal)
        return text if self.render_mode == "ansi" else _picture(text)

    def _sit_down(self, seed: int, rotation: int) -> None:
        plan = Rotation(
            agents=tuple(range(len(self._recipes))),
            recipes=tuple(self._recipes),
            game=self.game,
            seed=seed,
            run=0,
            stream=0,
            offset=rotation,
            first=1,
            hands=sys.maxsize,
        )
        self._deals, self._session = plan.deals(), plan.session()
        self._agents, self._playing, self._hands = [recipe.named() for recipe in self._recipes], False, 0
        for agent, own_seed in zip(self._agents, plan.seeds(), strict=True):
            agent.start(own_seed)

    def _play_to_turn(self) -> tuple[Observation, dict[str, Any]]:
        deal = self._deal
        while deal.actor not in (None, self._seat):
            view = deal.view()
            agent = self._agents[self._session.order[view.seat]]
            try:
                deal.act(choose(agent.policy(view), view, self._dealt)[0])
            except IllegalAnswer as error:
                raise UsageError(f"in hand {self._hands}, {agent.name} {error}") from None
        if view := self.view:
            observation, self._menu = features(view), menu(view, self.sizes)
        else:
            observation, self._menu = np.zeros(len(FEATURES), np.float32), [CALL] * len(self._menu)
        return observation, {"action_mask": action_mask(self._menu)}


gymnasium.register("Holdem-v0", entry_point=f"{__name__}:HoldemEnv")
