"""Replacing whatever identifies people in a hand, so that an archive can be shared."""

import os
import secrets
from copy import copy
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path

from ...schema import Hand, UsageError
from ...schema.hand import hand_key

_SECRET_SIZE = 32


@dataclass(frozen=True)
class Anonymiser:
    """Gives the same stand-in for the same name. Without the secret, guessing names cannot undo it."""

    secret: bytes = field(default_factory=lambda: secrets.token_bytes(_SECRET_SIZE), repr=False)

    @classmethod
    def from_file(cls, path: str | Path) -> "Anonymiser":
        """Use the secret in a file, which is made on first use. Never share it with the hands."""
        path = Path(path)
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with open(path, "x", encoding="ascii", opener=lambda p, how: os.open(p, how, 0o600)) as file:
                    file.write(secrets.token_hex(_SECRET_SIZE) + "\n")
            secret = path.read_bytes().strip()
        except OSError as error:
            raise UsageError(f"{path}: cannot keep the secret there: {error.strerror}") from None
        if len(secret) < 16:
            raise UsageError(
                f"{path}: a secret needs 16 characters or more: delete the file to get a new one"
            )
        return cls(blake2b(secret, digest_size=_SECRET_SIZE).digest())

    def _code(self, *parts: str) -> bytes:
        text = "\0".join(parts).encode(errors="surrogatepass")
        return blake2b(text, key=self.secret, digest_size=8).digest()

    def _word(self, prefix: str, site: str, text: str) -> str:
        return prefix + self._code(prefix, site, text).hex()

    def _number(self, *parts: str) -> str:
        # Trackers keep hand and tournament numbers in signed 64-bit integers.
        return str(10**18 + int.from_bytes(self._code(*parts)) % (8 * 10**18))

    def __call__(self, hand: Hand) -> Hand:
        """A copy with new names, accounts, table, tournament, id and key, and the time cut to its day."""
        site = hand.site
        seats = [copy(seat) for seat in hand.seats]
        for seat in seats:
            seat.name = self._word("p", site, seat.name)
            seat.account = seat.account and self._word("a", site, seat.account)
        repairs = hand.repairs
        for old, new in sorted(zip(hand.seats, seats, strict=True), key=lambda pair: -len(pair[0].name)):
            repairs = [f" {repair} ".replace(f" {old.name} ", f" {new.name} ")[1:-1] for repair in repairs]
        hidden = replace(
            hand,
            id=self._number("hand", site, hand.id, hand.key),
            time=hand.time and hand.time[:10] + "T00:00:00",
            table=hand.table and self._word("t", site, hand.table),
            tournament=hand.tournament and self._number("tournament", site, hand.tournament),
            seats=seats,
            repairs=repairs,
        )
        hidden.key = hand_key(hidden)
        return hidden
