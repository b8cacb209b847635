"""The log of a session: a new file, which is valid XML after every hand."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from ...schema import Hand, UsageError
from ...schema.files import check_outputs
from ...schema.hand import hand_key
from ...schema.xml_out import FOOTER, HEADER, hand_to_xml

SITE = "holdemml"
"""The site of the hands that a person played at this table."""


class HandLog:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if self.folder.is_file():
            raise UsageError(f"{folder} is a file: give the folder to save your hands in")
        self._stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
        check_outputs([self.folder / f"{self._stamp}.xml"], [])
        self.path: Path | None = None
        """Made with the first hand."""
        self.hands = 0
        self._end = 0
        self._waiting: list[Hand] = []

    def _create(self) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        for copy in count(1):
            path = self.folder / f"{self._stamp}{f'_{copy}' if copy > 1 else ''}.xml"
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                continue
            self._end = 0
            return path
        raise AssertionError

    def add(self, hand: Hand, hero: int) -> None:
        """Save a hand. After an OSError it is kept, and saved with the next."""
        hand.site, hand.hero, hand.time = SITE, hero, datetime.now().isoformat(timespec="seconds")
        self._waiting.append(hand)
        if self.path is None or not self.path.exists():
            self.path = self._create()
        for number, waiting in enumerate(self._waiting, self.hands + 1):
            waiting.id = f"{self.path.stem}-{number}"
            waiting.key = hand_key(waiting, unique_id=False)
        text = (("" if self._end else HEADER) + "".join(map(hand_to_xml, self._waiting))).encode()
        with self.path.open("r+b") as file:
            file.seek(self._end)
            file.write(text + FOOTER.encode())
            file.truncate()
            os.fsync(file.fileno())
        self._end += len(text)
        self.hands += len(self._waiting)
        self._waiting.clear()
