"""`companion follow`: referees a filmed game, as the app does with a live camera."""

from pathlib import Path

import click

from companion.core.errors import Refusal
from companion.core.messages import Words, joined
from companion.frontends import cli
from companion.games.thieves.following import film, words
from companion.games.thieves.rules.game import RULES
from companion.records import disk, text

_SIGNATURE = text.encode([{"do": "note", "notes": {"written_by": "companion follow"}}])


@click.command("follow")
@click.argument("video", metavar="VIDEO")
@click.option(
    "--setup",
    metavar="FILE",
    required=True,
    type=click.Path(path_type=Path),
    help="A record's header, with `seats` and `cards`: where the white cushions are, and a photo of six cards.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@click.option("--record", type=click.Path(dir_okay=False, path_type=Path), help="Write the game's record there.")
def command(video: str, setup: Path, as_json: bool, record: Path | None) -> None:
    """Follow a game of Master Thieves in a video from a fixed camera above the table."""

    def follow(file: str) -> film.FilmedGame:
        if record:
            disk.check_output(record, _SIGNATURE)
        try:
            table = film.read_setup(setup)
        except Refusal as refusal:
            raise Refusal(joined([setup.name, refusal.reason], ": ")) from None
        game = film.FilmedGame(table.header, film.sights(Path(file), table))
        if record:
            disk.write_whole(record, text.encode(game.lines) + _SIGNATURE)
        return game

    cli.each_file([video], as_json, follow, film.FilmedGame.report, _text)


def _text(game: film.FilmedGame) -> Words:
    return joined([RULES.describe(game.state, "table"), *words.all_fouls(game.state)], "\n  ")
