import pickle
import re
import subprocess
import sys
import warnings
from copy import deepcopy
from itertools import cycle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from holdemml.agents import Agent, play_match
from holdemml.agents.environment import FEATURES, HoldemEnv, action_mask, menu
from holdemml.engine import HandEnded, HandStarted, Move
from holdemml.engine.game import Game, TableOptions
from holdemml.schema import UsageError
from paper_hands import deal

TABLES = [
    (["random"], {}),
    (["regular", "random", "call"], {"limit": "pot", "ante": 0.25, "straddle": True, "stack": 40}),
    (["regular"] * 5, {"rake": 0.05, "rake_cap": 3}),
    (["modeller-liberal", "random"], {"limit": "fixed"}),
]
SCRIPT = [1, 3, 1, 0, 4, 1, 2, 1, 1, 6, 0, 5, 1]


class Scripted(Agent):
    def __init__(self):
        self.actions = cycle(SCRIPT)

    def policy(self, view):
        return menu(view)[next(self.actions)]


@pytest.mark.parametrize(("opponents", "table"), TABLES)
def test_gymnasium_accepts_it_without_a_warning(opponents, table):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("Holdem-v0", opponents=opponents, render_mode="ansi", **table).unwrapped)


@pytest.mark.parametrize(("opponents", "table"), TABLES)
def test_payoffs_are_those_of_a_match(opponents, table):
    seats = len(opponents) + 1
    game = TableOptions(**table).apply(Game())
    played = play_match([Scripted, *opponents], 25 * seats, seed=7, game=game, plain=True)
    env, rewards = HoldemEnv(opponents, **table), []
    for rotation in range(seats):
        actions = cycle(SCRIPT)
        for hand in range(25):
            env.reset(**({} if hand else {"seed": 7, "options": {"rotation": rotation}}))
            done, total = False, 0.0
            while not done:
                observation, reward, done, cut, _ = env.step(next(actions) if env.view else 1)
                assert observation in env.observation_space
                assert not cut
                total += reward
            rewards.append(total)
    assert rewards == played.agents[0].nets.tolist()
    assert len(set(rewards)) > 5


def test_a_walk_is_an_episode_of_one_step():
    class Folder(Agent):
        def policy(self, view):
            return view.fold()

    env = HoldemEnv(Folder())
    observation, info = env.reset(seed=0)
    assert not observation.any()
    assert info["action_mask"].tolist() == [0, 1, 0, 0, 0, 0, 0]
    assert env.step(6)[1:3] == (0.5, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(1)
    observation, _ = env.reset()
    assert observation[FEATURES.index("to_call_bb")] == 0.5
    assert env.step(0)[1:3] == (-0.5, True)


@pytest.mark.parametrize(
    ("stacks", "moves", "totals", "mask"),
    [
        ([1000, 1000], "", [20, 20, 30, 50, 1000], [1, 1, 1, 0, 1, 1, 1]),
        ([1000, 1000], "c c", [10, 10, 20, 40, 990], [0, 1, 1, 0, 1, 1, 1]),
        ([100, 100], "30", [50, 60, 90, 100, 100], [1, 1, 1, 1, 1, 1, 0]),
        ([100, 100], "100", [0] * 5, [1, 1, 0, 0, 0, 0, 0]),
    ],
)
def test_the_mask_leaves_each_legal_move_once(stacks, moves, totals, mask):
    offered = menu(deal(stacks, moves).view())
    assert [move.to for move in offered[2:]] == totals
    assert action_mask(offered).tolist() == mask


def test_opponents_hear_the_end_of_an_abandoned_hand():
    heard = []

    class Listener(Agent):
        def policy(self, view):
            return view.call()

        def observe(self, event):
            heard.append(type(event))

    env = HoldemEnv(Listener)
    env.reset(seed=0)
    env.reset()
    assert [kind for kind in heard if kind in (HandStarted, HandEnded)] == [
        HandStarted,
        HandEnded,
        HandStarted,
    ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"opponents": []}, "1 to 9"),
        ({"opponents": ["call"] * 10}, "1 to 9"),
        ({"opponents": "acpc:0"}, "outside"),
        ({"limit": "none"}, "not a limit"),
        ({"sizes": [0.5, -1]}, "above 0"),
        ({"rake": 5}, "under 100%"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(UsageError, match=cause):
        HoldemEnv(**settings)


def test_a_wrong_action_or_an_illegal_opponent_is_named():
    class Cheat(Agent):
        def policy(self, view):
            return Move("raise", 1)

    with pytest.raises(UsageError, match=r"in hand 1, Cheat played .* illegal"):
        HoldemEnv(Cheat).reset(seed=0)
    env = HoldemEnv()
    env.reset(seed=0)
    for action in (-1, 7, 1.5):
        with pytest.raises(UsageError, match="from 0 to 6"):
            env.step(action)
    assert env.step(np.int64(1))[2] is False


@pytest.mark.slow
def test_without_gymnasium_the_cure_is_named():
    code = "import sys; sys.modules['gymnasium'] = None; import holdemml.agents.environment"
    assert "[rl]" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


@pytest.mark.slow
def test_the_example_in_the_docs_learns_to_beat_call():
    page = (Path(__file__).parents[2] / "docs" / "gymnasium.md").read_text(encoding="utf-8")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names)
    assert names["result"].interval[0] > 100


@pytest.mark.parametrize("copy", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_hand_plays_on_alike(copy):
    def rewards(env):
        found = []
        for action in SCRIPT * 2:
            _, reward, over, _, _ = env.step(action)
            found.append(reward)
            if over:
                env.reset()
        return found

    clone = Path(__file__).parents[1] / "models" / "fixtures" / "meta-v1.clone"
    env = gymnasium.make("Holdem-v0", opponents=[clone, "random", "modeller-liberal"])
    env.reset(seed=3)
    expected = rewards(copy(env))
    assert any(expected)
    assert rewards(env) == expected


def test_the_mask_can_be_asked_for_before_the_first_hand():
    assert HoldemEnv().action_masks().tolist() == [False, True, False, False, False, False, False]


def test_it_renders_the_pictures_that_stable_baselines_asks_for():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        env = gymnasium.make("Holdem-v0", render_mode="rgb_array")
        env.reset(seed=0)
        before = env.render()
        env.step(1)
    assert (before.shape, before.dtype) == ((640, 800, 3), np.uint8)
    assert (env.render() != before).any()
