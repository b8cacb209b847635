import re

import pytest
from typer.main import get_command

from holdemml.pipeline.cli import build_app, main

COMMANDS = get_command(build_app()).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_help_lists_every_option_and_no_python_type(name, capsys):
    assert main([name, "--help"]) == 0
    printed = capsys.readouterr().out
    flags = [flag for one in COMMANDS[name].params for flag in one.opts if flag.startswith("-")]
    assert [flag for flag in flags if flag not in printed] == []
    assert not re.findall(r"<(?:int|float|str|list|path)\b.*?>|\{[A-Z]", printed)


def test_each_commands_summary_is_whole(capsys):
    assert main(["--help"]) == 0
    printed = "".join(capsys.readouterr().out.split())
    for command in COMMANDS.values():
        assert "".join(command.help.splitlines()[0].split()) in printed
