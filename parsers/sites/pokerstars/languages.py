"""The words of PokerStars' clients in other languages. Notices need no entry unless they hold a figure."""

import re

from ...text.languages import Language

PORTUGUESE = Language(
    start=r"Mão\s(?:(?:Zoom|d[eao])\s)*PokerStars\s",
    title={
        "PokerStars Hand #": r"Mão (?:Zoom |de |da |do )*PokerStars (?:Zoom |Home Game )?#",
        "Tournament #": "Torneio #",
        "Level": "Nível",
    },
    lines={
        '{name} said, "{rest}': '{name} disse, "{rest}',
        "{name}: folds": "{name}: desiste",
        "{name}: checks": "{name}: passa",
        "{name}: calls {amount}": "{name}: iguala {amount}",
        "{name}: bets {amount}": "{name}: aposta {amount}",
        "{name}: raises {step} to {total}": "{name}: aumenta {step} para {total}",
        "{name}: posts the ante {amount}": "{name}: (?:coloca|paga) (?:o )?ante {amount}",
        "{name}: posts small blind {amount}": "{name}: (?:coloca|paga) (?:o )?small blind {amount}",
        "{name}: posts big blind {amount}": "{name}: (?:coloca|paga) (?:o )?big blind {amount}",
        "{name}: posts small & big blinds {amount}": (
            "{name}: (?:coloca|paga) (?:os? )?small (?:blind )?[e&] (?:o )?big blinds? {amount}"
        ),
        "{name}: folds {cards}": "{name}: desiste {cards}",
        "{name}: shows {cards}{rest}": "{name}: mostra {cards}{rest}",
        "{name}: mucks hand": "{name}: esconde a mão",
        "{name}: doesn't show hand": "{name}: não mostra a mão",
        "Dealt to {name} {cards}": "{name} recebe {cards}",
        "Uncalled bet ({amount}) returned to {name}": r"Aposta não-igualada \({amount}\) voltou para {name}",
        "{name} collected {amount} from pot": (
            r"{name} recebeu {amount} do (?:principal |secundário )?pote(?: \w+)?(?:-\d+)?"
        ),
        "Table '{name}' {rest}Seat #{n} is the button": "Mesa '{name}' {rest}Lugar #{n} é o botão",
        "Seat {n}: {name} ({amount} in chips)": r"Lugar {n}: {name} \({amount} em fichas(?:, [^()]*)?\)",
        "Seat {n}: {name} ({amount} in chips) out of hand": (
            r"Lugar {n}: {name} \({amount} em fichas(?:, [^()]*)?\) .*"
        ),
        "Seat {n}: {name} showed {cards}": "Lugar {n}: {name} mostrou {cards}.*",
        "Seat {n}: {name} mucked {cards}": "Lugar {n}: {name} escondeu as cartas {cards}",
        "Seat {n}: {rest}": "Lugar {n}: {rest}",
        "Total pot {pot} | Rake {rake}": r"Total pote {pot}(?: \D[^|]*)? \| [Cc]omissão {rake}",
        "Board {cards}": "Mesa {cards}",
        "*** HOLE CARDS ***": r"\*\*\* CARTAS DA MÃO \*\*\*",
        "*** SUMMARY ***": r"\*\*\* SUMÁRIO \*\*\*",
        "Hand cancelled": "Mão cancelada",
        "{name} finished the tournament in {n}th place and received {amount}.": (
            r"{name} (?:terminou|[Aa]cabou) o torneio em {n}º lugar e recebeu {amount}\.?"
        ),
        "{name} finished the tournament in {n}th place": (
            "{name} (?:terminou|[Aa]cabou) o torneio em {n}º lugar"
        ),
        "{name} wins the tournament and receives {amount} - congratulations!": (
            "{name} (?:ganha|ganhou|venceu?) o torneio e recebeu? {amount}(?: - .*)?"
        ),
        "{name} is sitting out": "{name}:? (?:está sit out|poderá jogar depois do botão)",
        "{name} has returned": (
            "{name} (?:voltou|está (?:ligado|sem ligação)|gastou o tempo.*|(?:sai|saiu|deixa) d?a mesa"
            r"|(?:entra|entrou|junta-se|senta-se) .*mesa.*"
            "|(?:terminou|Acabou|ganha|ganhou|venceu?) o torneio.*|(?:ganha|ganhou) .*elimin.*)"
        ),
    },
    endings={" and is all-in": " e está all-in"},
)

SPANISH = Language(
    start=r"Mano\s(?:n\.?[º°o]?\.?\s?|#)\d+\sde\s(?:Zoom\sde\s)?PokerStars",
    title={
        "PokerStars Hand #{n}": r"Mano (?:n\.?[º°o]?\.? ?|#){n} de (?:Zoom de )?PokerStars",
        "Tournament #": r"Torneo (?:n\.?[º°o]?\.? ?|#)",
        "Level": "Nivel",
    },
    lines={
        '{name} said, "{rest}': '{name} (?:dijo|ha dicho)[,:] "{rest}',
        "{name}: folds": "{name}: se retira",
        "{name}: checks": "{name}: pasa",
        "{name}: calls {amount}": "{name}: iguala {amount}",
        "{name}: bets {amount}": "{name}: apuesta {amount}",
        "{name}: raises {step} to {total}": "{name}: sube {step} (?:a|hasta) {total}",
        "{name}: posts the ante {amount}": (
            "{name}: pone (?:(?:el )?ante|la apuesta inicial)(?: de)? {amount}"
        ),
        "{name}: posts small blind {amount}": "{name}: pone (?:la )?ciega pequeña (?:de )?{amount}",
        "{name}: posts big blind {amount}": "{name}: pone (?:la )?ciega grande (?:de )?{amount}",
        "{name}: posts small & big blinds {amount}": (
            "{name}: pone (?:las? )?ciegas? pequeña y (?:la )?(?:ciega )?grande (?:de )?{amount}"
        ),
        "{name}: folds {cards}": "{name}: se retira {cards}",
        "{name}: shows {cards}{rest}": "{name}: muestra {cards}{rest}",
        "{name}: mucks hand": "{name}: descarta su mano(?: sin mostrar)?",
        "{name}: doesn't show hand": "{name}: no muestra su mano",
        "Dealt to {name} {cards}": "Repartidas a {name} {cards}",
        "Uncalled bet ({amount}) returned to {name}": (
            r"La apuesta no igualada \({amount}\) ha sido devuelta a {name}"
        ),
        "{name} collected {amount} from pot": r"{name} se lleva {amount} del bote(?: \w+)?(?:[- ]\d+)?",
        "Table '{name}' {rest}Seat #{n} is the button": (
            r"""Mesa ["']{name}["'] {rest}El asiento (?:n\.?[º°o]?\.? ?|#){n} es el botón"""
        ),
        "Seat {n}: {name} ({amount} in chips)": r"Asiento {n}: {name} \({amount} en fichas(?:, [^()]*)?\)",
        "Seat {n}: {name} ({amount} in chips) out of hand": (
            r"Asiento {n}: {name} \({amount} en fichas(?:, [^()]*)?\) .*"
        ),
        "Seat {n}: {name} showed {cards}": "Asiento {n}: {name} (?:muestra|mostró) {cards}.*",
        "Seat {n}: {name} mucked {cards}": "Asiento {n}: {name} descartó sin mostrar {cards}",
        "Seat {n}: {rest}": "Asiento {n}: {rest}",
        "Total pot {pot} | Rake {rake}": r"Bote total {pot}(?: Bote [^|]*)? \| Comisión {rake}",
        "Board {cards}": "Comunitarias {cards}",
        "*** HOLE CARDS ***": r"\*\*\* CARTAS DE MANO \*\*\*",
        "*** SUMMARY ***": r"\*\*\* RESUMEN \*\*\*",
        "Hand cancelled": "Mano cancelada",
        "{name}: is sitting out": "{name}: (?:está ausente|se ausenta)",
        "{name} has returned": (
            "{name} (?:ha (?:vuelto|regresado|agotado su tiempo.*)|(?:no )?tiene conexión|está \\w+"
            "|(?:deja|abandona|se une a|se sienta en) la mesa.*|podrá jugar .*"
            "|(?:ha )?(?:termin|gan|acab)\\w+ el torneo.*|gana .*elimin.*)"
        ),
    },
    endings={" and is all-in": " y (?:está|va|se queda) all[- ]in"},
)

LANGUAGES = (PORTUGUESE, SPANISH)


def in_english(text: str) -> str:
    """The text of a hand, translated if it is in one of the languages."""
    for language in () if text.startswith("PokerStars") else LANGUAGES:
        if re.match(language.start, text.lstrip()):
            return language.translate(text)
    return text
