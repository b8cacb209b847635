import pickle

import pytest

from holdemml.agents import Agent, load_agent
from holdemml.agents.loading import Recipe, default_game, recipes
from holdemml.engine import Game
from holdemml.schema import UsageError

BOT = """
from dataclasses import dataclass
from holdemml.agents import Agent

@dataclass
class Mine(Agent):
    size: float = 1.0
    wild: bool = True
    word: str = ""

    def policy(self, view):
        return view.raise_pot(self.size)

class Lazy(Agent):
    pass

class Stranger:
    pass

class Fragile(Mine):
    def __init__(self):
        raise KeyError("weights")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "unused")  # so that the path is put back afterwards
    (tmp_path / "mine.py").write_text(BOT)
    (tmp_path / "broken.py").write_text("x = (\n")
    (tmp_path / "empty").mkdir()
    return tmp_path


def test_settings_follow_commas_and_get_their_types(folder):
    agent = load_agent("mine.py:Mine,size=0.5,wild=off,word=nan")
    assert (agent.size, agent.wild, agent.word) == (0.5, False, "nan")
    assert agent.name == "Mine,size=0.5,wild=off,word=nan"
    assert load_agent("threshold,raise-at=0.9,name=007").name == "007"


def test_a_recipe_survives_pickling_and_a_change_of_folder(folder, monkeypatch):
    (folder / "a,b").mkdir()
    (folder / "a,b" / "random.py").write_text(BOT)
    (folder / "module_of_mine.py").write_text(BOT)
    found = recipes(["a,b/random.py:Mine,size=2", "module_of_mine:Mine,size=2", "threshold,size=2"])
    monkeypatch.chdir(folder / "empty")
    for recipe in pickle.loads(pickle.dumps(found)):
        assert recipe.make().size == 2
        assert recipe.make() is not recipe.make()


def test_an_edited_file_is_read_again(folder):
    assert load_agent("mine.py:Mine").size == 1
    (folder / "mine.py").write_text(BOT.replace("1.0", "3.0"))
    assert load_agent("mine.py:Mine").size == 3


def test_a_folder_without_clones_does_not_hide_a_bot(folder):
    (folder / "call").mkdir()
    assert type(load_agent("call")).__name__ == "Call"


def test_names_are_made_distinct():
    found = recipes(["call", "call,name=call-2", "call"])
    assert [recipe.name for recipe in found] == ["call", "call-2", "call-3"]


def test_an_instance_is_copied_and_left_untouched():
    agent = Agent()
    agent.seen = []
    recipes([agent])[0].make().seen.append(1)
    assert agent.seen == []


def test_the_default_game_is_that_of_most_clones():
    games = [Game(stack=4000), None, Game(stack=20_000), Game(stack=20_000)]
    assert default_game([Recipe("a", Agent, game) for game in games]).stack == 20_000
    assert default_game(recipes(["call"])) == Game()


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("smrat", "did you mean smart"),
        ("", "is not a clone, a bot"),
        ("x" * 5000, "is not a clone, a bot"),
        ("gone.clone", "does not exist"),
        ("gone.py:Mine", "does not exist"),
        ("empty", "holds no .clone files"),
        ("mine.py", "needs the name of a class"),
        ("mine.py:Other", "has no class Other: choose from Mine"),
        ("mine.py:Lazy", "is not an agent"),
        ("mine.py:Stranger", "is not an agent"),
        ("mine.py:Fragile", r"KeyError: 'weights' \(mine.py, line 22\)"),
        ("broken.py:Mine", "cannot be imported: SyntaxError"),
        ("no_such_module:Mine", "cannot be imported"),
        ("call,size=1", "has no setting size"),
        ("threshold,size", "is not a setting"),
        ("threshold,size=1,size=2", "set twice"),
        ("threshold,size=big", "size must be a number"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_agent_is_explained_on_one_line(folder, agent, message):
    with pytest.raises(UsageError, match=message) as error:
        load_agent(agent)
    assert "\n" not in str(error.value)
