"""Follows made-up games in films of our own, and scores what it saw against the truth.

The `dock` kinds have a dock too, and `hour` is a whole game at a real table's pace. They are run only when named.
`hour` goes straight from the studio to the tracker. Its memory is read from /proc, so it runs on Linux.
"""

import json
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import Any

import click
import cv2

from benchmarks import studio
from benchmarks.camera_memory import megabytes
from benchmarks.script import Script
from benchmarks.studio import Conditions, Studio
from companion.games.thieves.camera import deck, film
from companion.games.thieves.rules import lines
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.moves import Offence
from companion.games.thieves.rules.setup import STARTING_FAKES, Depth
from vision.track.sight import Sight
from vision.track.tracker import Tracker, whites

NAMES = ("Ada", "Bo", "Cy", "Dara", "Eli", "Fay")
FAKES = Gems(diamond=4, sapphire=1)
WOOD, BAIZE, LINEN = (58, 92, 138), (60, 100, 50), (165, 180, 188)
KINDS = ("overhead", "stand", "untidy-overhead", "untidy-stand", "rough-overhead", "rough-stand")
HEADING = "| Films | Results | Sure | Cards | Cushions | Fouls | Questions | Processor time |\n" + "|---" * 8 + "|"
CLOTHS = WOOD, BAIZE, LINEN, (105, 120, 130), (130, 70, 40), (50, 45, 150)


def conditions_of(kind: str, seed: int) -> tuple[int, Conditions]:
    """The number of players, and a table that the seed decides."""
    dice = Random(f"{kind} {seed}")
    tilt = dice.uniform(40, 55) if "stand" in kind else dice.uniform(0, 25)
    chances = {"chequered": 0.35, "plain_cards": 0.25, "piles_face_up": 0.5, "bodies": 0.5}
    chances |= {"untidy": 1, "glare": 0.4} if "untidy" in kind else {}
    chances |= {"habits": 1, "phone": 1, "glare": 0.2} if "rough" in kind else {}
    flags = {name: dice.random() < chance for name, chance in chances.items()}
    return dice.randint(2, 6), Conditions(seed, cloth=dice.choice(CLOTHS), tilt=tilt, mishaps=True, **flags)


HOUR = 4, Conditions(8, width=1280, cloth=WOOD, untidy=True, mishaps=True, pause=10)


def make(name: str, folder: Path) -> None:
    """Writes the film, its set-up file and its truth."""
    kind, seed = name.split("_")
    players, conditions = conditions_of(kind, int(seed))
    script = Script(
        NAMES[:players],
        FAKES,
        conditions.seed,
        foul_chance=0.1,
        every_foul=True,
        rough="rough" in kind,
        handles="dock" in kind,
    )
    table = Studio(script, conditions)
    photo, points = table.lesson()
    cv2.imwrite(str(folder / f"{name}.cards.jpg"), photo)
    cards = {"photo": f"{name}.cards.jpg", "points": points}
    setup = lines.header(script.names, fakes=FAKES) | {"seats": table.seats(), "cards": cards}
    (folder / f"{name}.setup.json").write_text(json.dumps(setup))
    seconds = studio.write(str(folder / f"{name}.mp4"), table.frames(), "mp4v") / studio.RATE
    (folder / f"{name}.dock.json").write_text(json.dumps({"events": table.felt}))
    (folder / f"{name}.expected.json").write_text(
        json.dumps(script.truth() | {"seconds": seconds, "troubles": table.troubles})
    )


def follow(name: str, folder: Path) -> tuple[dict[str, Any], film.FilmedGame, float]:
    """The truth, the game as it was seen, and the processor's seconds."""
    truth = folder / f"{name}.expected.json"
    if not truth.exists():
        make(name, folder)
    began, setup = time.process_time(), film.read_setup(folder / f"{name}.setup.json")
    felt = film.read_dock(folder / f"{name}.dock.json") if "dock" in name else None
    game = film.FilmedGame(setup.header, film.sights(folder / f"{name}.mp4", setup), felt)
    return json.loads(truth.read_text()), game, time.process_time() - began


def follow_an_hour() -> tuple[dict[str, Any], film.FilmedGame, float]:
    """The studio's own time and memory are included."""
    players, conditions = HOUR
    script = Script(NAMES[:players], STARTING_FAKES, conditions.seed, foul_chance=0.1, every_foul=True)
    table, began, seconds = Studio(script, conditions), time.process_time(), 0.0
    tracker = Tracker(whites(table.seats().values()), deck.faces(*table.lesson()))

    def sights() -> Iterator[Sight]:
        nonlocal seconds
        for number, frame in enumerate(table.frames()):
            seconds = number / studio.RATE
            if seconds % 300 == 0:
                click.echo(f"Minute {seconds / 60:.0f}: {megabytes('VmRSS')} MB", err=True)
            yield tracker.update(frame, seconds)

    game = film.FilmedGame(lines.header(script.names, Depth.HANDS_FREE), sights())
    return script.truth() | {"seconds": seconds, "troubles": table.troubles}, game, time.process_time() - began


def score(truth: dict[str, Any], got: dict[str, Any]) -> Counter[str]:
    total = Counter(films=1, rounds=len(truth["rounds"]), questions=got["questions"], seconds=truth["seconds"])
    right = all(got[key] == truth[key] for key in ("over", "winners", "scores"))
    total.update(results=right, sure=got["sure"], sure_and_wrong=got["sure"] and not right)
    for true, seen in zip(truth["rounds"], [*got["rounds"], *[None] * len(truth["rounds"])], strict=False):
        total.update(cards=len(true["cards"]), cushions=1 + 2 * len(true["players"]))
        for name, player in true["players"].items() if seen else ():
            total["cards_right"] += seen["cards"].get(name) == true["cards"][name]
            total["cushions_right"] += sum(seen["players"][name][colour] == gems for colour, gems in player.items())
        total["cushions_right"] += bool(seen) and seen["red"] == true["red"]
    happened, called = ({tuple(foul.values()) for foul in game["fouls"]} for game in (truth, got))
    total.update(fouls=len(happened), called=len(happened & called), false=len(called - happened))
    total.update(kind for _round, _player, kind in happened)
    total.update(f"{kind} called" for _round, _player, kind in happened & called)
    total.update(score_box(truth["box"], got["box"]) if "box" in got else {})
    return total


def after_the_check(truth: dict[str, Any], game: film.FilmedGame) -> Counter[str]:
    """Whether a cushion's points, and the winners, are wrong once the table has answered the final check truly."""
    stays_wrong, scores = False, Counter[str]()
    for name, own in truth["rounds"][-1]["players"].items():
        for colour, gems in own.items():
            true = Gems(**gems).points
            told = true if (name, colour) in game.doubted else game.state.cushions[name, colour].points
            stays_wrong |= told != true
            scores[name] += told if colour == "black" else -told
    winners = [name for name, score in scores.items() if score == max(scores.values())]
    return Counter(stays_wrong=int(stays_wrong), wrong_winners=int(winners != truth["winners"]))


def score_box(true: list[dict[str, Any]], told: list[dict[str, Any]]) -> Counter[str]:
    """Openings and handlings are lined up by all but their directions."""
    felt = ([(line | {"turn": None, "axis": None}).items() for line in each] for each in (true, told))
    blocks = SequenceMatcher(None, *([frozenset(line) for line in each] for each in felt), False).get_matching_blocks()
    pairs = [(true[a + step], told[b + step]) for a, b, size in blocks for step in range(size)]
    claims = [one["turn"] == other["turn"] for one, other in pairs if one["do"] == "twist" and other["turn"]]
    twists = sum(line["do"] == "twist" for line in true)
    return Counter(
        deeds=max(len(true), len(told)),
        deeds_right=len(pairs),
        all_twists=twists,
        claimed=len(claims),
        claims_right=sum(claims),
    )


def row(name: str, total: Counter[str]) -> str:
    text = (
        "{results}/{films} | {sure}, {sure_and_wrong} wrong;"
        " after the check {stays_wrong} wrong, {wrong_winners} in the winner"
        " | {cards_right}/{cards} | {cushions_right}/{cushions}"
        " | {called}/{fouls}, {false} false | {questions} in {rounds} rounds | {cpu:.0f} s of {seconds:.0f} s"
    )
    box = " box {deeds_right}/{deeds}, directions {claims_right} right of {claimed} claimed, of {all_twists} |"
    return f"| {name} | {text.format_map(total)} |" + box.format_map(total) * bool(total["deeds"])


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice([*KINDS, "dock-overhead", "dock-stand", "hour"]))
@click.option("--seeds", type=(int, int), default=(0, 5), help="The first seed, and how many films of each kind.")
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep the films there, and use them again."
)
def main(names: tuple[str, ...], seeds: tuple[int, int], keep: Path | None) -> None:
    click.echo(HEADING)
    totals, troubles = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for kind in names or KINDS:
            total = Counter[str]()
            for seed in range(seeds[0], seeds[0] + (1 if kind == "hour" else seeds[1])):
                truth, game, cpu = follow_an_hour() if kind == "hour" else follow(f"{kind}_{seed}", folder)
                total.update(score(truth, game.report()) + after_the_check(truth, game), cpu=round(cpu))
                troubles.update(truth["troubles"])
            totals.update(total)
            click.echo(row(kind, total))
    click.echo(row("all", totals))
    click.echo("Called: " + ", ".join(f"{kind} {totals[f'{kind} called']}/{totals[kind]}" for kind in Offence))
    click.echo("Staged: " + ", ".join(f"{count} {trouble}" for trouble, count in troubles.items()))
    click.echo(f"Most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
