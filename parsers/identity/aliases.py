"""The aliases file: a CSV of site,name,person that says which accounts are one person."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from ...schema import Player, UsageError
from ...schema.files import csv_text
from ..format import formats
from ..io.decode import small_text

COLUMNS = ("site", "name", "person")
_DELIMITERS = ",;\t|"
_LIKE_A_VALUE = re.compile(
    r"\W*\d.*|true|false|#.*[!?]|#n/a|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\W*\d[\W\d]*",
    re.IGNORECASE,
)


def escaped(name: str) -> str:
    """A name that a spreadsheet keeps as it is: not as a formula, a number (007), a date or TRUE."""
    bare = name.lstrip("'")
    return "'" + name if csv_text(bare) != bare or _LIKE_A_VALUE.fullmatch(bare) else name


class Sheet(NamedTuple):
    """An aliases file as the user saved it."""

    text: str
    delimiter: str
    header: list[str]
    """The titles in lower case; those of `COLUMNS` where the file has none."""
    rows: list[tuple[int, Player, str]]
    """Each row's line, account and person, which may be empty."""


def listed_accounts(path: str | Path) -> dict[Player, tuple[str, int]]:
    """The person and the line of each account that is given to one."""
    persons: dict[Player, tuple[str, int]] = {}
    for line, account, person in read_sheet(Path(path)).rows:
        if person:
            first, at = persons.setdefault(account, (person, line))
            if first != person:
                raise UsageError(
                    f"{path}, line {line}: {account} is {person} here and {first} on line {at}: keep one"
                )
    return persons


def read_aliases(path: str | Path) -> dict[Player, Player]:
    """The person behind each listed account.

    A person's site is that of their accounts, or for several, all of them joined by "+".
    """
    persons = listed_accounts(path)
    homes: dict[str, set[str]] = {}
    for account, (person, _) in persons.items():
        homes.setdefault(person, set()).add(account.site)
    joined = {person: Player("+".join(sorted(home)), person) for person, home in homes.items()}
    # An account that bears a person's name, on one of their sites, is theirs unless the file says otherwise.
    namesakes = {Player(site, person): joined[person] for person, home in homes.items() for site in home}
    listed = {account: joined[person] for account, (person, _) in persons.items()}
    return {account: person for account, person in namesakes.items() if account != person} | listed


def _table(path: Path, text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_plain(cell) for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}: save the file as CSV") from None
    return [(line, row) for line, row in rows if any(row)]


def _plain(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and escaped(cell[1:]) == cell else cell


def read_sheet(path: Path) -> Sheet:
    """With a header, the columns may be in any order, and others and a title above are passed over."""
    text = small_text(path, "--aliases a CSV of site,name,person")
    # csv.Sniffer guesses wrongly under a title, or when names hold commas.
    tables = {delimiter: _table(path, text, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(tables, key=lambda d: sum(len(row) >= len(COLUMNS) for _, row in tables[d]))
    rows, header = tables[delimiter], list[str](COLUMNS)
    for at, (_, row) in enumerate(rows):
        if set(COLUMNS) <= set(titles := [cell.casefold() for cell in row]):
            header, rows = titles, rows[at + 1 :]
            break
    columns = [header.index(column) for column in COLUMNS]
    sites = {site.casefold(): site for f in formats().values() for site in [getattr(f, "site", f.name)]}
    found = []
    for line, row in rows:
        complete = len(row) > max(columns) and not any(row[len(header) :])
        # A name may begin with #, but a site never does.
        is_comment = row[0].startswith("#") and (header[0] == "site" or not complete or not row[columns[0]])
        if is_comment or [cell.casefold() for cell in row] == header:
            continue
        if not complete:
            raise UsageError(
                f"{path}, line {line}: expected site,name,person but found {len(row)} of"
                f" {len(header)} cells: put a name that holds a comma in double quotes"
            )
        if any("\n" in cell for cell in row):
            raise UsageError(f"{path}, line {line}: a cell runs over several lines: close its double quote")
        site, name, person = (row[column] for column in columns)
        if not site or not name:
            raise UsageError(f"{path}, line {line}: the site or the name is empty: write site,name,person")
        found.append((line, Player(sites.get(site.casefold(), site), name), person))
    return Sheet(text, delimiter, header, found)
