"""The `bots` command."""

from ..terminal.console import print_json, print_table, say
from .options import Json


def bots(as_json: Json = False) -> None:
    """List the built-in bots, with their settings."""
    import inspect

    from ...agents.bots import built_in
    from ...agents.loading import setting_text

    listed = [
        {
            "name": name,
            "description": (inspect.getdoc(bot) or "").partition("\n")[0],
            "settings": {
                key: p.default
                for key, p in inspect.signature(bot).parameters.items()
                if p.default is not p.empty
            },
        }
        for name, bot in built_in().items()
    ]
    if as_json:
        print_json({"bots": listed})
        return
    rows = []
    for bot in listed:
        rows.append([bot["name"], bot["description"]])
        if bot["settings"]:
            rows.append(["", "  " + ",".join(setting_text(*setting) for setting in bot["settings"].items())])
    print_table(["bot", "how it plays, and its settings"], rows, left=2)
    say("\nSettings follow the name after commas, as in threshold,raise_at=0.8")


COMMANDS = [bots]
