"""What needs clones: training them, a player's leaks, and their costliest decisions."""

from functools import partial

from ....agents.clone import CloneAgent
from ....agents.loading import clone_files, distinct
from ....engine import Game, parse_cards
from ....engine.spot import line_of, play_line
from ....engine.stats.history import players_of
from ....models.training import LEAST_HANDS
from ....schema import ROUNDS, Hand, Player, UsageError
from ...outputs import output_folder
from ...reporting.trust import verdict_text
from ...search.query import POOL, Who
from ...search.results import FoundHand
from ...stages.leaks import Leak, leaks
from ...stages.review import review
from ...stages.train import train
from ..frames import Json, high_first
from .fields import Fields, whole
from .hands import line_until, listed
from .jobs import Job
from .workspace import Workspace, who_is

LEAKS_EFFORT, _LONGER = 1.0, 3
_OFFERED, _SUGGESTED = 24, 5
_ENOUGH_HANDS = 500


def clones(space: Workspace, fields: Fields) -> Json:
    """The clones and the candidates, or the progress of the training that is under way."""
    failure = None
    if job := space.training:
        if progress := job.wait():
            return progress
        space.training = None
        try:
            job.reply()
        except UsageError as error:
            failure = f"The training failed: {error}."
    counts = space.archive.players()
    people: dict[Who, int] = {
        who: hands for who, hands in counts.most_common(_OFFERED) if hands >= LEAST_HANDS
    }
    if isinstance(chosen := space.who(fields.get("choose")), Player):
        people.setdefault(chosen, counts[chosen])
    suggested = {POOL, *[who for who, hands in people.items() if hands >= _ENOUGH_HANDS][:_SUGGESTED]}
    candidates = [
        {"id": str(who), "hands": hands, "suggested": who in suggested and who not in space.clones}
        for who, hands in ({POOL: space.archive.summary.hands} | people).items()
    ]
    made = [model.agent.clone for model in space.clones.values() if isinstance(model.agent, CloneAgent)]
    trained = [
        {"id": str(who_is(clone)), "hands": clone.hands, "verdict": verdict_text(clone)} for clone in made
    ]
    return {"clones": trained, "candidates": candidates, "folder": str(space.folder), "failure": failure}


def start_training(space: Workspace, order: Json) -> Json:
    names = order.get("players")
    if not isinstance(names, list) or not names or not all(isinstance(name, str) for name in names):
        raise UsageError("Choose at least one player to clone.")
    if space.training and space.training.running:
        raise UsageError("Some clones are still being trained: wait for those first.")
    chosen: list[Who] = [space.who(name) for name in names]

    space.training = Job(partial(_train, space, chosen), space.workers)
    return {}


def _train(space: Workspace, chosen: list[Who]) -> Json:
    """Unlike the command, it adds to the folder: only the chosen players' clones are replaced."""
    people = [who for who in chosen if isinstance(who, Player)]
    with output_folder(space.folder, "train") as folder:
        for name in folder.manifest.files:
            folder.keep(name)
        sources = {"reading": space.reading, "inputs": space.sources}
        for clone, path in train(
            space.archive, folder.work / "new", players=people, pool=POOL in chosen, **sources
        ):
            earlier = space.clones.get(who_is(clone))
            taken = [one.stem for one in clone_files(space.folder)]
            name = (
                earlier.recipe.path.stem
                if earlier and earlier.recipe.path
                else distinct([*taken, path.stem])[-1]
            )
            path.replace(folder.stage(f"{name}.clone"))
    space.load_clones()
    return {}


def player_leaks(space: Workspace, fields: Fields) -> Json:
    who = space.who(fields.get("name"))
    if not (model := space.clones.get(who)):
        return {"leaks": None}
    seats = whole(fields, "seats", 2, 10, space.seats(who))
    effort = LEAKS_EFFORT * (_LONGER if fields.get("longer") else 1)

    def work() -> Json:
        found = leaks(model.recipe, on=space.archive, seats=seats, hands=0, effort=effort)
        shown = [*found.leaks, *found.unproven]
        real = space.archive.hands_by_key([key for leak in shown for key in leak.examples])
        rows = [
            leak._asdict()
            | {"proven": leak in found.leaks}
            | _links(leak, found.game, seats, who)
            | {"examples": [_example(_seen_by(space, real[key], who, leak), leak) for key in leak.examples]}
            for leak in shown
        ]
        return {
            "leaks": rows,
            "seats": seats,
            "stack": found.game.stack / found.game.big_blind,
            "verdict": verdict_text(model.agent.clone) if isinstance(model.agent, CloneAgent) else None,
            "note": found.note and found.note.replace("a larger --effort", "a longer search"),
        }

    return space.job(("leaks", who, seats, effort), work)


def _links(leak: Leak, game: Game, seats: int, who: Who) -> Json:
    """The fields of a leak's spot, of its drill, and of the search for its hands."""
    table = play_line(leak.spot, game, seats)
    names = table.setup.names
    actor = None if table.actor is None else names[table.actor]
    spot = {"seats": seats, "vs": str(who)}
    return {
        "open": spot | {"line": line_of(table.setup, table.actions)},
        "drill": spot | {"line": line_until(table, leak.hero), "position": leak.hero},
        "search": {
            "player": str(who),
            "position": leak.position,
            "line": f"{leak.spot} {actor}" if actor == leak.position else leak.spot,
            "heads_up": "yes" if seats == 2 else "no",
        },
    }


def _seen_by(space: Workspace, hand: Hand, who: Who, leak: Leak) -> FoundHand:
    """The hand from the player's seat; for the pool, from that of whoever acted last in the leak's round."""
    players, round = players_of(hand, space.archive.aliases), ROUNDS.index(leak.round)
    others = [action.seat for action in hand.actions if action.seat != hand.hero and action.round <= round]
    return FoundHand(hand, players.index(who) if isinstance(who, Player) else others[-1], players)


def _example(found: FoundHand, leak: Leak) -> Json:
    """Its drill is played against the person, from the seat of whoever raised or else answered them."""
    round = ROUNDS.index(leak.round)
    theirs = [
        (action.kind in ("bet", "raise"), action.kind != "fold", at, action.seat)
        for at, action in enumerate(found.hand.actions)
        if action.round == round and action.seat != found.seat and not action.inferred
    ]
    if not theirs:
        return listed(found) | {"decided": False}
    *_, seat = max(theirs)
    step = max(at for *_, at, actor in theirs if actor == seat)
    return listed(found) | {"drill": {"hand": found.hand.key, "seat": seat, "step": step}}


def player_mistakes(space: Workspace, fields: Fields) -> Json:
    player = space.person(fields.get("name"))

    def work() -> Json:
        found = review(space.archive, [model.recipe for model in space.clones.values()], player=player)
        rows = [
            one._asdict() | {"cards": high_first(parse_cards(one.cards)), "board": parse_cards(one.board)}
            for one in found.decisions
        ]
        basis = f"Of {found.count:,} decisions, the {found.screened:,} with most at stake were looked at."
        if found.screened == found.count:
            basis = "Every decision with known cards was looked at."
        models = "clones" if space.clones else "a sound player, as there are no clones yet"
        return {"decisions": rows, "notes": [f"{basis} They are priced against {models}."]}

    return space.job(("mistakes", player), work)
