"""Who holds which position, from a draft's posts, seat numbers and button, and blinds that are short."""

from typing import TYPE_CHECKING

from ...schema import Payment, Post, ReadError

if TYPE_CHECKING:
    from .hand_builder import Draft


def _from_button(draft: "Draft", seats: set[int] | list[int], button: int) -> list[int]:
    return sorted(seats, key=lambda seat: (draft.seats[seat].number <= button, draft.seats[seat].number))


def order(draft: "Draft") -> list[int]:
    """The seats dealt in, from the first to act after the flop. The posts outrank the stated button."""
    numbers = [seat.number for seat in draft.seats]
    seats = sorted(range(len(numbers)), key=numbers.__getitem__)
    if draft.away:
        away = draft.away - draft.involved()
        seats = [seat for seat in seats if seat not in away]
    blinds = {post.kind: post.seat for post in draft.posts}
    first = blinds.get("small_blind", blinds.get("big_blind"))
    if len(seats) == 2 and "big_blind" in blinds:
        first = _first_heads_up(draft, blinds["big_blind"], seats)
    if first is None:
        if draft.button is None:
            raise ReadError("the hand has no blinds and no button")
        return _from_button(draft, seats, draft.button)
    at = seats.index(first)
    return seats[at:] + seats[:at]


def _first_heads_up(draft: "Draft", big: int, seats: list[int]) -> int:
    small = seats[0] + seats[1] - big
    opener = next((action[1] for action in draft.actions if action[0]), big)
    if draft.seats[big].number == draft.button and opener == small:
        draft.hand.rules = draft.hand.rules._replace(button_posts_small_blind=False)
        return small
    return big


def owes_small_blind(draft: "Draft", seat: int) -> bool:
    """Whether a small blind that is logged after the big one is the hand's own, and not a missed one."""
    blinds = {post.kind: post.seat for post in draft.posts}
    big = blinds.get("big_blind", seat)
    if "small_blind" in blinds or big == seat:
        return False
    if len(draft.seats) == 2:
        return True
    if draft.button is None or draft.button == draft.seats[big].number:
        return False
    return _from_button(draft, [seat, big], draft.button)[0] == seat


def post_unpaid_blinds(draft: "Draft") -> None:
    """A blind whom the ante put all-in has no line of their own, but still holds the position."""
    posts, blinds = draft.posts, {post.kind: post.seat for post in draft.posts}
    if draft.button is None or "ante" not in blinds or ("small_blind" in blinds and "big_blind" in blinds):
        return
    seats = _from_button(draft, draft.involved(), draft.button)
    if len(seats) < 2:
        return
    small, big = seats[:2] if len(seats) > 2 else seats[::-1]
    if blinds.get("small_blind", small) != small or blinds.get("big_blind", big) != big:
        return
    if "small_blind" not in blinds and draft.dead[small] == draft.seats[small].stack:
        at = next((at for at, post in enumerate(posts) if post.kind != "ante"), len(posts))
        posts.insert(at, Post(small, "small_blind", 0))
    if "big_blind" not in blinds and draft.dead[big] == draft.seats[big].stack:
        posts.append(Post(big, "big_blind", 0))


def cut_call_of_short_blind(draft: "Draft") -> None:
    """Some sites have the last player call a whole big blind that is all-in for less, and return the rest."""
    round, seat, _, total, inferred = draft.actions[-1]
    returned = draft.uncalled()
    if round or total != draft.hand.big_blind or draft.returns != [returned] or draft.returns[0].seat != seat:
        return
    added = total - sum([post.live for post in draft.posts if post.seat == seat])
    cut = min(draft.returns[0].amount, added)
    draft.returns = [Payment(seat, draft.returns[0].amount - cut)]
    if cut < added:
        draft.actions[-1] = round, seat, "call", total - cut, inferred
    else:
        del draft.actions[-1], draft.hand.lines[-1]
    draft.mend("a call of a short big blind cut to what could be lost")
