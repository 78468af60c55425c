"""Between games: the first screen, the history, the rules and the settings."""

from companion.demo import past
from companion.demo.driver import Driver
from companion.frontends.plugins import PLUGINS

NAMES = ("Ada", "Bo", "Cy", "Dorotea", "Maximiliane von Hohenberg", "Giovanni Battista Rossi", "Søren", "Zoë")


def play(driver: Driver) -> None:
    first, *_others, last = PLUGINS
    for week in range(10):
        past.store(past.made_up(first, NAMES[: 3 + week % 3], week), 7 * week)
    past.store(past.made_up(last, NAMES[:3], 1), 66)
    crowded = past.store(past.made_up(first, NAMES, 1), 70, "Zoë found the last ruby with her eyes shut.")
    damaged = past.store([*past.made_up(first, NAMES[:2], 2)[:20], {"do": "opne"}], 60)
    latest = past.store(past.made_up(last, NAMES[1::-1], 2), 73)
    past.store(past.made_up(first, NAMES[:4], 3)[:50], 77)

    driver.tap("history")
    driver.shot("home-history")
    driver.tap(f"game:{latest.name}")
    driver.tap("replay")
    driver.shot("home-ending")
    driver.tap("back")
    driver.tap(f"game:{crowded.name}")
    driver.shot("home-game")
    driver.tap("cancel")
    if not driver.has(f"game:{damaged.name}"):
        driver.tap("next")
    driver.tap(f"game:{damaged.name}")
    driver.shot("home-damaged")
    driver.tap("cancel")
    driver.tap("tab:players")
    driver.tap("of:master-thieves")
    driver.tap("player:Ada")
    driver.shot("home-chart")
    driver.tap("names")
    driver.tap("name:Cy")
    driver.type("text", "Cyrus", enter=True)
    driver.tap("name:Dorotea")
    driver.shot("home-rename")
    driver.tap("cancel")
    driver.shot("home-names")
    driver.tap("back")
    driver.tap("back")
    driver.shot("home")

    driver.tap("rules")
    driver.tap("chapter:4")
    driver.shot("home-rules")
    driver.tap(driver.keys("rules:")[-1])
    driver.tap(driver.keys("chapter:")[-1])
    driver.shot("home-readings")
    driver.tap("back")

    driver.tap("settings")
    driver.shot("home-settings")
    driver.tap("device")
    driver.shot("home-device")
    driver.tap("doctor")
    driver.shot("home-doctor")
    driver.tap("back")
    driver.tap("about")
    driver.shot("home-about")
    driver.tap("ok")
