"""Who a seat belongs to."""

from typing import NamedTuple


class Player(NamedTuple):
    """An account, or a person whose accounts were joined by aliases."""

    site: str
    name: str

    def __str__(self) -> str:
        return f"{self.site}/{self.name}"
