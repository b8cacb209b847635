"""PHH's two arrays of forced bets, to and from a hand's posts. Heads-up, the arrays apply in reverse."""

from ....schema import Hand, Post, ReadError
from ....schema.hand import PostKind
from ...format import room


def read_posts(hand: Hand, antes: list[int], blinds: list[int], *, trimmed: bool) -> None:
    """Set the posts and the blinds of a hand whose `big_blind` is, so far, the least bet."""
    if min(antes) < 0:
        raise ReadError("an ante is negative")
    order = [seat for seat, blind in enumerate(blinds) if blind > 0]
    if len(blinds) == 2:
        antes, blinds = antes[::-1], blinds[::-1]
        order = sorted([1 - seat for seat in order], key=lambda seat: blinds[seat])
        if order == [0, 1]:
            hand.rules = hand.rules._replace(button_posts_small_blind=False)
    kinds: list[PostKind] = ["small_blind", "big_blind", *["straddle"] * len(order)]  # type: ignore[list-item]
    # With no small blind, the first entry is the least bet, and any after it is a straddle.
    if len(order) == 1 or (
        len(blinds) > 2 and order and blinds[order[0]] == hand.big_blind < blinds[order[1]]
    ):
        del kinds[0]
    sizes = {kind: blinds[seat] for seat, kind in zip(order, kinds, strict=False)}
    hand.big_blind = sizes.get("big_blind", hand.big_blind)
    hand.small_blind = sizes.get("small_blind", hand.big_blind // 2)

    left = [float("inf") if seat.stack is None else seat.stack for seat in hand.seats]
    antes = [int(min(ante, stack)) for ante, stack in zip(antes, left, strict=True)]
    if trimmed:
        antes = [min(ante, sorted(antes)[-2]) for ante in antes]
    # Untrimmed, a player who is all-in on the ante can win all the antes, as with any dead money.
    whole = not trimmed and any(ante == stack for ante, stack in zip(antes, left, strict=True))
    hand.posts = [
        Post(seat, "extra" if whole else "ante", 0, ante) for seat, ante in enumerate(antes) if ante
    ]
    newcomers: list[tuple[int, PostKind]] = [
        (seat, "extra") for seat, blind in enumerate(blinds) if blind < 0
    ]
    for seat, kind in [*zip(order, kinds, strict=False), *newcomers]:
        behind = left[seat] - antes[seat]
        live = paid = int(min(abs(blinds[seat]), behind))
        # pokerkit takes a post as live. On the sites all above a big blind is dead, and on most so is less.
        if kind == "extra" and (site := room(hand.site)):
            short = paid < min(hand.big_blind, behind) and not site.short_post_is_live
            live = 0 if short else min(paid, hand.big_blind)
        if paid:
            hand.posts.append(Post(seat, kind, live, paid - live))


def write_posts(hand: Hand) -> tuple[list[int], list[int]]:
    """The antes and the blinds. Dead money goes with the antes, and a newcomer's live post is negative."""
    antes, blinds = [0] * len(hand.seats), [0] * len(hand.seats)
    full = {"small_blind": hand.small_blind, "big_blind": hand.big_blind}
    for seat, kind, live, dead in hand.posts:
        antes[seat] += dead
        blinds[seat] += full.get(kind, live)
    forced = {post.seat for post in hand.posts if post.kind not in ("ante", "extra")}
    blinds = [blind if seat in forced else -blind for seat, blind in enumerate(blinds)]
    return (antes[::-1], blinds[::-1]) if len(antes) == 2 else (antes, blinds)
