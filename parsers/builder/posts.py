"""Checking the posts against each other and the button, and the hands in which a post is all-in."""

from ...schema import MoneyError, Post, RuleError
from .state import HandState


def check_posts(state: HandState, order: list[int]) -> None:
    """Raise unless the posts can all be true. A post by the wrong player would still balance."""
    usual = len(state.posts) == 2 < len(order) and state.seats[order[-1]].number == state.button
    if usual and state.posts[0].kind == "small_blind" and state.posts[1][:2] == (order[1], "big_blind"):
        return
    antes, blinds = dict[int, int](), dict[str, int]()
    for seat, kind, live, dead in state.posts:
        if kind == "ante":
            if seat in antes:
                raise MoneyError(f"{state.seats[seat].name} posts the ante twice")
            antes[seat] = dead
        elif kind in ("small_blind", "big_blind"):
            blinds[kind] = seat
        elif (live or dead) and state.posts.count(Post(seat, kind, live, dead)) > 1:
            raise MoneyError(f"{state.seats[seat].name} posts a blind twice")
    small, big = blinds.get("small_blind"), blinds.get("big_blind")
    if small is not None and big is not None and _plays_between(state, order, small, big):
        first, second = state.seats[small].name, state.seats[big].name
        raise RuleError(
            f"{first} posts the small blind, but does not sit just before {second}, the big blind"
        )
    if antes:
        _check_antes(state, antes, payers=(big, order[-1]))
    if state.button is not None and big is not None:
        _check_button(state, order, small, big)


def _plays_between(state: HandState, order: list[int], small: int, big: int) -> bool:
    """The blinds may pass over one who pays the ante and sits out, and a returning player on the button."""
    at = order.index(small)
    ring = order[at + 1 :] + order[:at]
    if ring[:1] == [big]:
        return False
    between = ring[: ring.index(big)] if big in ring else [small]
    if len(between) == 1 and big in ring and state.seats[between[0]].number == state.button:
        return False
    playing = {action[1] for action in state.actions}
    return any(seat in playing or not state.behind(seat) or state.live[seat] for seat in between)


def _check_antes(state: HandState, antes: dict[int, int], payers: tuple[int | None, int]) -> None:
    """All pay alike, unless that is all they have; or the big blind or the button pays for the table."""
    most = max(antes.values())
    for seat, ante in antes.items():
        name = state.seats[seat].name
        if ante < most and state.seats[seat].stack not in (ante, None) and state.behind(seat):
            money = state.hand.money
            raise MoneyError(f"{name} posts {money(ante)} for an ante of {money(most)}")
        if len(antes) == 1 and seat not in payers:
            raise RuleError(f"{name} posts the only ante, but is neither the big blind nor the button")


def _check_button(state: HandState, order: list[int], small: int | None, big: int) -> None:
    """The order of play confirms the blinds, so where there is any, it is the button that is wrong."""
    button, seats = state.button or 0, state.seats
    first = big if small is None else small
    if len(order) == 2 and seats[first].number == button:
        return
    nearest = min([(seats[seat].number <= button, seats[seat].number, seat) for seat in order])[2]
    if nearest == first or (len(order) == 2 and all(seats[seat].number != button for seat in order)):
        return
    if len(order) == 2 and not state.hand.rules.button_posts_small_blind:
        return
    if not state.actions:
        raise RuleError(f"{seats[first].name} posts the first blind, but the button is on seat {button}")
    state.note_repair("the button contradicts the blinds: positions taken from the play")


def fit_level(state: HandState, big: int) -> None:
    """A tournament's header can give the next level while the blinds posted are still the last one's."""
    hand = state.hand
    full = {post.kind: post.live for post in state.posts if state.behind(post.seat) != 0}
    small = full.get("small_blind")
    if "big_blind" not in full:
        if not small or small >= hand.small_blind:
            return
        big = max(big, small * hand.big_blind // hand.small_blind)
    elif small is None:
        if big > hand.big_blind:
            return
        short = [post.live for post in state.posts if post.kind == "small_blind"]
        small = max([big * hand.small_blind // hand.big_blind, *short])
    elif small > big or (small - hand.small_blind) * (big - hand.big_blind) <= 0:
        return
    hand.small_blind, hand.big_blind = small, big
    state.note_repair("the blinds posted are another level's than the header's")


def return_excess_ante(state: HandState, unpaid: int) -> None:
    """Where the ante takes whole stacks, what nobody could match of the largest comes back like a bet.

    That is so if it is the amount that the log leaves out of the pots. It then counts as a live post.
    """
    antes = sorted([(post.dead, at) for at, post in enumerate(state.posts) if post.kind == "ante"])
    if len(antes) > 1 and 0 < unpaid == antes[-1][0] - antes[-2][0]:
        seat = state.posts[antes[-1][1]].seat
        state.posts[antes[-1][1]] = Post(seat, "ante", 0, antes[-2][0])
        state.posts.append(Post(seat, "extra", unpaid))
        state.dead[seat] -= unpaid
        state.live[seat] += unpaid


def drop_turns_of_all_in_posters(state: HandState) -> set[int]:
    """A player whom a post put all-in has no turn. Sites fold one who is absent: return those seats."""
    spent = {post.seat for post in state.posts if state.behind(post.seat) == 0}
    if not spent or not (spent := spent - {action[1] for action in state.actions if action[3]}):
        return spent
    folded = {action[1] for action in state.actions if action[1] in spent and action[2] == "fold"}
    kept = [at for at, action in enumerate(state.actions) if action[1] not in spent]
    if folded:
        state.note_repair("an absent player who was all-in from a post forfeited the pot")
    elif len(kept) < len(state.actions):
        state.note_repair("a check by a player who was all-in from a post left out")
    state.actions = [state.actions[at] for at in kept]
    state.hand.lines = [state.hand.lines[at] for at in kept]
    return folded
