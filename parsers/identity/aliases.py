"""The aliases file: a CSV of site,name,person that says which accounts are one person."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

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


def read_aliases(path: str | Path) -> dict[Player, Player]:
    """The person behind each listed account.

    A person's site is that of their accounts, or for several, all of them joined by "+".
    """
    sites = {site.casefold(): site for f in formats().values() for site in [getattr(f, "site", f.name)]}
    persons: dict[Player, tuple[str, int]] = {}
    for line, (site, name, person) in _rows(Path(path)):
        if not site or not name:
            raise UsageError(f"{path}, line {line}: the site or the name is empty: write site,name,person")
        if person:
            account = Player(sites.get(site.casefold(), site), name)
            first, at = persons.setdefault(account, (person, line))
            if first != person:
                raise UsageError(
                    f"{path}, line {line}: {account} is {person} here and {first} on line {at}: keep one"
                )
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
        rows = [(reader.line_num, [_plain(cell) for cell in row]) for row in reader]
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}: save the file as CSV") from None
    return [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]


def _plain(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and escaped(cell[1:]) == cell else cell


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and three cells. With a header, other columns and a title above are passed over."""
    text = small_text(path, "--aliases a CSV of site,name,person")
    tables = [_table(path, text, delimiter) for delimiter in _DELIMITERS]
    rows = max(tables, key=lambda table: sum(len(row) >= len(COLUMNS) for _, row in table))
    columns, header = list(range(len(COLUMNS))), None
    for at, (_, row) in enumerate(rows):
        titles = [cell.casefold() for cell in row]
        if set(COLUMNS) <= set(titles):
            columns, header, rows = [titles.index(column) for column in COLUMNS], titles, rows[at + 1 :]
            break
    for line, row in rows:
        if len(row) <= max(columns) or any(row[len(header or COLUMNS) :]):
            raise UsageError(
                f"{path}, line {line}: expected site,name,person but found {len(row)} of"
                f" {len(header or COLUMNS)} cells: put a name that holds a comma in double quotes"
            )
        if any("\n" in cell for cell in row):
            raise UsageError(f"{path}, line {line}: a cell runs over several lines: close its double quote")
        if [cell.casefold() for cell in row] != header:
            yield line, [row[column] for column in columns]
