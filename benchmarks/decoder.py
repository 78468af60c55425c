"""Follows made-up games from scripts of noisy sights, with no pictures, and scores the decoder against the truth."""

import math
import time
from collections import Counter
from random import Random

import click

from benchmarks import films
from benchmarks.script import Clear, Reach, Script, Show, Wait
from benchmarks.tabletop import NoisyTabletop
from companion.core.fields import Line
from companion.devices.dock.events import Closed, Event, Unsure
from companion.devices.dock.sensors import Beam
from companion.games.thieves.actions import NoSight
from companion.games.thieves.camera.film import FilmedGame
from companion.games.thieves.match import ThievesMatch
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.setup import STARTING_FAKES, Depth
from companion.match.seats import TABLE
from vision.track.sight import Sight

Felt = list[tuple[float, Event]]
DOCKS = ("none", "sound", "faulty", "alone")


def noisy_game(seed: int, dock: str = "none") -> tuple[Script, list[Sight], Felt | None]:
    """Of 2 to 6 rough players. One game in five has the full ten fakes."""
    dice, sights, felt = Random(seed), list[Sight](), Felt()
    names, fakes = films.NAMES[: dice.randint(2, 6)], STARTING_FAKES if seed % 5 == 0 else films.FAKES
    script = Script(names, fakes, seed, foul_chance=0.04, rough=True, handles=dock != "none")
    table = NoisyTabletop(
        names,
        fakes,
        lambda told: sights.append(told) if isinstance(told, Sight) else felt.append((sights[-1].time, told)),
        seed,
    )
    for happening in (*script.happenings, Wait(6)):
        table.act(happening)
    return script, sights, {"none": None, "sound": felt, "faulty": _spoilt(felt, dice)}[dock]


def _spoilt(felt: Felt, dice: Random) -> Felt:
    """The clock is up to 4 s off. Of 100 openings, 2 are missed, 4 unsure, 2 misheard, and 4 told up to 3 s late."""
    offset, spoilt, last = dice.uniform(-4, 4), Felt(), -math.inf
    for at, event in felt:
        fault = dice.random() if isinstance(event, Closed) else 1
        if fault < 0.02:
            continue
        if fault < 0.06:
            other = Beam(event.beam.level % 3 + 1, event.beam.side)
            event = Unsure(tuple(sorted((event.beam, other))), event.fell)
        elif fault < 0.08:
            event = Closed(event.beam, not event.fell)
        last = max(last, at + offset + dice.uniform(0, 3) * (0.08 <= fault < 0.12))
        spoilt.append((last, event))
    return spoilt


def with_a_dock_alone(script: Script) -> Counter[str]:
    """Players tap their cards, and answer truly. An answer that is not offered takes a tap a gem, and two more."""
    match = ThievesMatch.unsaved(lines.header(script.names, Depth.HANDS_FREE, script.fakes, camera=False))
    gems, total, truth = dict(script.start), Counter(games=1), script.truth()

    def tap(line: Line) -> None:
        match.submit(TABLE, line, match.view(TABLE).version)

    def answer(part: str) -> None:
        while doubts := (view := match.view(TABLE).game).sensors.doubts:
            true = gems[cushion := doubts[0].cushion]
            total[part] += 1 if true in doubts[0].counts else 2 + sum(map(abs, true.minus(view.cushions[cushion])))
            tap(lines.cushions_line("correct", {cushion: true}))

    for number, happening in enumerate((*script.happenings, Wait(1))):
        match.observe(NoSight(3 * number))
        for seat, role in happening.cards.items() if isinstance(happening, Show) else ():
            if match.view(TABLE).game.players[seat].card is None:
                tap({"do": "card", "player": script.names[seat], "role": role.value})
                total["cards"] += 1
        for event in happening.felt if isinstance(happening, Reach) else ():
            match.observe(event)
        if isinstance(happening, Reach) and happening.cushion:
            gems[happening.cushion] = happening.gems
        if isinstance(happening, Clear):
            answer("in play" if number < len(script.happenings) - 1 else "at the end")
    if not match.view(TABLE).game.over:  # it believes that a fake is left
        tap({"do": "end"})
        total["ended by the players"] += 1
        answer("at the end")
    view = match.view(TABLE).game
    right = view.over and {player.name: player.score for player in view.players} == truth["scores"]
    total.update(rounds=len(truth["rounds"]), scores=right, winners=list(view.winners) == truth["winners"])
    return total


@click.command(help=__doc__)
@click.option("--seeds", type=(int, int), default=(10_000, 2000), help="The first seed, and how many games.")
@click.option("--dock", type=click.Choice(DOCKS), default="none", help="With a dock beside the camera, or alone.")
def main(seeds: tuple[int, int], dock: str) -> None:
    if dock == "alone":
        games = (Script(films.NAMES[:4], STARTING_FAKES, seed, handles=True) for seed in range(seeds[0], sum(seeds)))
        click.echo(
            ", ".join(f"{name}: {count}" for name, count in sum(map(with_a_dock_alone, games), Counter()).items())
        )
        return
    total, slowest = Counter[str](), 0.0
    for seed in range(seeds[0], sum(seeds)):
        script, sights, felt = noisy_game(seed, dock)
        began = time.process_time()
        game = FilmedGame(lines.header(script.names, Depth.HANDS_FREE, script.fakes), sights, felt)
        got, truth = game.report(), script.truth() | {"seconds": sights[-1].time}
        cpu, checked = time.process_time() - began, films.after_the_check(truth, game)
        total.update(films.score(truth, got) + checked, cpu=cpu)
        slowest = max(slowest, cpu / len(sights))
        if checked["stays_wrong"]:
            click.echo(f"Seed {seed} ends with a wrong {'winner' if checked['wrong_winners'] else 'score'}.", err=True)
    click.echo(f"{films.HEADING}\n{films.row('scripts', total)}\nAt most {slowest * 1000:.1f} ms a sight, over a game.")


if __name__ == "__main__":
    main()
