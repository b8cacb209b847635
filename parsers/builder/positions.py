"""Who holds which position, from a builder's posts, seat numbers and button, and blinds that are short."""

from ...schema import Payment, Post, ReadError
from .state import HandState


def from_button(builder: HandState, seats: set[int] | list[int], button: int) -> list[int]:
    return sorted(seats, key=lambda seat: (builder.seats[seat].number <= button, builder.seats[seat].number))


def order(builder: HandState) -> list[int]:
    """The seats dealt in, from the first to act after the flop. The posts outrank the stated button."""
    numbers = [seat.number for seat in builder.seats]
    seats = sorted(range(len(numbers)), key=numbers.__getitem__)
    if builder.away:
        away = builder.away - builder.involved()
        seats = [seat for seat in seats if seat not in away]
    blinds = {post.kind: post.seat for post in builder.posts}
    first = blinds.get("small_blind", blinds.get("big_blind"))
    if len(seats) == 2 and "big_blind" in blinds:
        first = _first_heads_up(builder, blinds["big_blind"], seats)
    if first is None:
        if builder.button is None:
            raise ReadError("the hand has no blinds and no button")
        return from_button(builder, seats, builder.button)
    at = seats.index(first)
    return seats[at:] + seats[:at]


def _first_heads_up(builder: HandState, big: int, seats: list[int]) -> int:
    small = seats[0] + seats[1] - big
    opener = next((action[1] for action in builder.actions if action[0]), big)
    if builder.seats[big].number == builder.button and opener == small:
        builder.hand.rules = builder.hand.rules._replace(button_posts_small_blind=False)
        return small
    return big


def owes_small_blind(builder: HandState, seat: int) -> bool:
    """Whether a small blind that is logged after the big one is the hand's own, and not a missed one."""
    blinds = {post.kind: post.seat for post in builder.posts}
    big = blinds.get("big_blind", seat)
    if "small_blind" in blinds or big == seat:
        return False
    if len(builder.seats) == 2:
        return True
    if builder.button is None or builder.button == builder.seats[big].number:
        return False
    return from_button(builder, [seat, big], builder.button)[0] == seat


def post_unpaid_blinds(builder: HandState) -> None:
    """A blind whom the ante put all-in has no line of their own, but still holds the position."""
    posts, blinds = builder.posts, {post.kind: post.seat for post in builder.posts}
    if builder.button is None or "ante" not in blinds or ("small_blind" in blinds and "big_blind" in blinds):
        return
    seats = from_button(builder, builder.involved(), builder.button)
    if len(seats) < 2:
        return
    small, big = seats[:2] if len(seats) > 2 else seats[::-1]
    if blinds.get("small_blind", small) != small or blinds.get("big_blind", big) != big:
        return
    if "small_blind" not in blinds and builder.dead[small] == builder.seats[small].stack:
        at = next((at for at, post in enumerate(posts) if post.kind != "ante"), len(posts))
        posts.insert(at, Post(small, "small_blind", 0))
    if "big_blind" not in blinds and builder.dead[big] == builder.seats[big].stack:
        posts.append(Post(big, "big_blind", 0))


def cut_call_of_short_blind(builder: HandState) -> None:
    """Some sites have the last player call a whole big blind that is all-in for less, and return the rest."""
    round, seat, _, total, inferred = builder.actions[-1]
    returned = builder.uncalled()
    if (
        round
        or total != builder.hand.big_blind
        or builder.returns != [returned]
        or builder.returns[0].seat != seat
    ):
        return
    added = total - sum([post.live for post in builder.posts if post.seat == seat])
    cut = min(builder.returns[0].amount, added)
    builder.returns = [Payment(seat, builder.returns[0].amount - cut)]
    if cut < added:
        builder.actions[-1] = round, seat, "call", total - cut, inferred
    else:
        del builder.actions[-1], builder.hand.lines[-1]
    builder.note_repair("a call of a short big blind cut to what could be lost")
