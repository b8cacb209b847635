"""A small PokerStars log, for tests of everything around the parsers."""

HAND = """\
PokerStars Hand #{number}:  Hold'em No Limit ($0.25/$0.50 USD) - 2024/03/{day:02} 20:15:00 ET
Table 'Larch' 6-max Seat #1 is the button
Seat 1: Renée ($50 in chips)
Seat 2: bodo ($42.10 in chips)
Seat 3: Cy ($61 in chips)
bodo: posts small blind $0.25
Cy: posts big blind $0.50
*** HOLE CARDS ***
Renée: raises $1 to $1.50
bodo: folds
Cy: calls $1
*** FLOP *** [Kd 8s 3c]
Cy: checks
Renée: bets $2
Cy: calls $2
*** TURN *** [Kd 8s 3c] [5h]
Cy: checks
Renée: checks
*** RIVER *** [Kd 8s 3c 5h] [Jc]
Cy: checks
Renée: checks
*** SHOW DOWN ***
Cy: shows [8h 7h] (a pair of Eights)
Renée: shows [Ks Qs] (a pair of Kings)
Renée collected $6.90 from pot
*** SUMMARY ***
Total pot $7.25 | Rake $0.35
Board [Kd 8s 3c 5h Jc]


"""
LINES = HAND.count("\n")


def hand_text(number, day=9):
    return HAND.format(number=number, day=day)


def log_text(hands, first=1):
    return "".join(hand_text(number) for number in range(first, first + hands))


def dealt_to(text, name, cards):
    """A hand as one of its players logged it."""
    return text.replace("*** HOLE CARDS ***\n", f"*** HOLE CARDS ***\nDealt to {name} [{cards}]\n")


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
