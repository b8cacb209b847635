"""A seat's main statistics, as a tracker's heads-up display gives them. Rates are fractions."""

from ...engine import Counts
from ...models.clone import Clone
from ..analysis.profile import read_profile
from ..analysis.stat_counts import total
from .frames import Json

_LEAST_HANDS = 10


def clone_hud(clone: Clone) -> Json | None:
    """The real person's, if the clone carries a usable profile."""
    try:
        profile = read_profile(clone.profile)
    except ValueError:
        return None
    counts = {name: total(profile.own, name) for name in ("vpip", "pfr", "three_bet")}
    return {"hands": profile.hands} | {name: taken / n if n else None for name, (taken, n) in counts.items()}


def counts_hud(counts: Counts) -> Json | None:
    if counts.vpip_chances < _LEAST_HANDS:
        return None
    return {"hands": counts.vpip_chances, "vpip": counts.vpip, "pfr": counts.pfr}
