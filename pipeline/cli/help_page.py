"""The layout of a command's `--help`."""

from collections import defaultdict
from typing import Any

from typer.core import TyperArgument, TyperCommand


def _name(argument: TyperArgument) -> str:
    return argument.metavar or str(argument.name).upper()


class PlainCommand(TyperCommand):
    """Lists arguments without their Python types, and options under the heading of their group."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [one for one in self.params if isinstance(one, TyperArgument)]
        return ["[OPTIONS]", *[_name(one) if one.required else f"[{_name(one)}]" for one in arguments]]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list, Arguments=[], Options=[])
        for one in self.get_params(ctx):
            if isinstance(one, TyperArgument):
                sections["Arguments"].append((_name(one), one.help or ""))
            elif row := one.get_help_record(ctx):
                sections[getattr(one, "rich_help_panel", None) or "Options"].append(row)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
