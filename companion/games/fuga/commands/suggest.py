"""`companion suggest`."""

import json

import click

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import _
from companion.frontends.cli import each_file, json_option, read_record
from companion.games.fuga.bots import next_line
from companion.games.fuga.rules.pieces import Strength
from companion.games.fuga.rules.state import State

BOT = click.Choice(Strength, case_sensitive=False)


@click.command()
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@json_option
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same line.")
@click.option("--bot", type=BOT, default="search", help="The computer player's strength; search by default.")
def command(records: tuple[str, ...], as_json: bool, seed: int, bot: Strength) -> None:
    """Print the computer player's next line for Fuga records on a map.

    The die is rolled for a fight. A line for the criminals shows where they are.
    """

    def suggest(file: str) -> Line:
        state = read_record(file).replay().state
        if not isinstance(state, State):
            raise Illegal(_("The computer only plays Fuga da Clerville."))
        return next_line(state, bot, seed)

    each_file(records, as_json, suggest, lambda line: {"line": line}, lambda line: json.dumps(line, ensure_ascii=False))
