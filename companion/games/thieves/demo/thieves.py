"""Master Thieves at each depth."""

from companion.demo.driver import Driver
from companion.games.thieves.demo import thieves_taps as taps
from companion.games.thieves.rules import lines, simulate
from companion.games.thieves.rules.gems import Gems
from companion.games.thieves.rules.stages import Depth, Stage

FOUR = ("Ada", "Bo", "Niccolò", "Gül")
EIGHT = (*FOUR, "Maximiliane-Sophie", "Émile", "[b]Fay[/b]", "Bartholomew Jr.")
FEW_FAKES = Gems(3, 2)


def play(driver: Driver) -> None:
    _full(driver)
    _guess(driver)
    _referee(driver)
    _untracked(driver)
    _score_only(driver)


def _full(driver: Driver) -> None:
    driver.tap("master-thieves")
    driver.shot("thieves-depths")
    taps.choose_players(driver, Depth.TRACKED, FOUR)
    driver.tap("options")
    for _fake in range(5):
        driver.tap("diamond-")
    driver.shot("thieves-options")
    driver.tap("ok")
    driver.tap("continue")
    driver.shot("thieves-guide")
    driver.tap("start")
    driver.shot("thieves-seats")
    driver.tap("start")
    driver.shot("thieves-stock")
    wanted = {Stage.SMUGGLERS, Stage.PLACE, Stage.CHOOSE, Stage.PICK, Stage.ORDER}
    once = {"twist", "open"}
    for line in simulate.random_game(lines.header(FOUR, fakes=FEW_FAKES), 3):
        view = taps.view_of(driver)
        if view.round > 3 and line["do"] == "open" and "open" in once:
            once.remove("open")
            taps.tap_drawer(driver, line)
            driver.shot("thieves-drawer")
            taps.say_what_fell(driver, line)
            _mending(driver)
            continue
        taps.enter(driver, line)
        view = taps.view_of(driver)
        if view.round > 1 and view.stage in wanted:
            wanted.remove(view.stage)
            driver.shot(f"thieves-{view.stage}")
        if view.round > 3 and view.stage is Stage.OPEN and line["do"] in once - {"open"}:
            once.remove(line["do"])
            driver.shot("thieves-turn")
    driver.shot("thieves-end")
    driver.tap("podium")
    driver.shot("thieves-podium")
    driver.back()


def _mending(driver: Driver) -> None:
    driver.tap("menu")
    driver.shot("thieves-menu")
    driver.back()
    driver.tap("mend")
    driver.shot("thieves-mend")
    driver.tap("correct")
    driver.shot("thieves-correct")
    driver.back()
    driver.tap("mend")
    driver.tap("forgot")
    driver.tap("past:0")
    driver.shot("thieves-forgotten")
    driver.tap("cancel")


def _guess(driver: Driver) -> None:
    """A twist is not entered, and more than one slip would explain what falls."""
    taps.start(driver, Depth.TRACKED, FOUR[:3])
    for level, side in ((1, "east"), (2, "east"), (3, "south")):
        taps.enter(driver, {"do": "stock", "level": level, "side": side, "fell": {}})
    taps.tap_cards(driver, zip(FOUR, ("thief", "master_thief", "detective"), strict=False))
    taps.tap_drawer(driver, {"level": 1, "side": "west"})
    driver.tap("something-fell")
    driver.shot("thieves-fall")
    driver.tap("again")
    taps.enter(driver, {"do": "open", "level": 2, "side": "east", "fell": {}})
    taps.enter(driver, {"do": "open", "level": 3, "side": "west", "fell": {"diamond": 4}})
    driver.tap("share")
    driver.shot("thieves-guess")
    driver.tap(driver.keys("cushion:")[0])
    driver.shot("thieves-guess-count")
    driver.tap("ok")
    driver.back()


def _eight_cards(driver: Driver, roles: tuple[str, ...], shot: str) -> None:
    taps.tap_cards(driver, list(zip(EIGHT, roles, strict=True))[:5])
    driver.shot(shot)
    taps.tap_cards(driver, list(zip(EIGHT, roles, strict=True))[5:])
    while lowest := driver.keys("lowest:"):
        driver.tap(lowest[0])


def _referee(driver: Driver) -> None:
    driver.tap("master-thieves")
    taps.choose_players(driver, Depth.CARDS, EIGHT)
    driver.shot("thieves-players")
    driver.tap("continue")
    driver.tap("start")
    roles = ("smuggler", "thief", "jeweller", "detective", "master_thief", "gemmologist", "thief", "jeweller")
    _eight_cards(driver, roles, "thieves-cards")
    driver.shot("thieves-referee")
    driver.tap("out-of-fakes")
    driver.shot("thieves-last-round")
    driver.back()
    taps.start(driver, Depth.TRACKED, EIGHT)
    for line in simulate.random_game(lines.header(EIGHT), 5):
        taps.enter(driver, line)
        if line["do"] == "reveal":
            break
        if taps.view_of(driver).stage is Stage.SMUGGLERS and line["do"] == "stock":
            driver.shot("thieves-eight-cards")
    driver.shot("thieves-eight")
    driver.back()


def _untracked(driver: Driver) -> None:
    taps.start(driver, Depth.UNTRACKED, FOUR)
    driver.tap("something-fell")
    taps.tap_gems(driver, "fell", {"diamond": 2})
    driver.shot("thieves-untracked")
    driver.back()


def _score_only(driver: Driver) -> None:
    taps.start(driver, Depth.SCORE, EIGHT)
    driver.tap("phones")
    driver.shot("thieves-phones")
    driver.tap("phones-off")
    for seat in range(len(EIGHT)):
        taps.tap_gems(driver, "black", {"diamond": 1 + seat % 3, "sapphire": seat % 2, "ruby": int(seat in (1, 4))})
        taps.tap_gems(driver, "white", {"diamond": seat % 2, "sapphire": int(seat in (1, 6))})
        if seat == 4:
            driver.shot("thieves-count")
            driver.tap("black:diamond=")
            driver.shot("thieves-pad")
            driver.tap("pad:2")
        driver.tap("next-player" if seat < len(EIGHT) - 1 else "podium")
    driver.shot("thieves-podium-eight")
