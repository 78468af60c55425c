"""`companion dock`: watch a dock, flash it, or simulate one."""

import contextlib
import json
from pathlib import Path
from typing import Any

import click

from companion.core.errors import Refusal
from companion.devices.dock import bench, events, sensors
from companion.devices.dock.firmware import BAUD_RATES, choose_port, flash
from companion.devices.dock.link import Link, system_ports
from companion.frontends.cli import each_file, json_option
from companion.records import text

Timed = list[tuple[int, events.Event]]


@click.group("dock")
def command() -> None:
    """Watch, flash or simulate the sensor dock for Master Thieves."""


@command.command()
@click.option("--port", metavar="PORT", help="A serial port or pyserial URL. By default the dock is looked for.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each event.")
@click.option("--wait", is_flag=True, help="Keep looking if there is no dock at first.")
def watch(port: str | None, as_json: bool, wait: bool) -> None:
    """Print the dock's events until Ctrl+C, with the app's calibration.

    Once it has found the dock, it reconnects after an unplug or a reset.
    """
    settings = sensors.load_settings()
    link = Link(port or settings.port, settings.thresholds)
    shown = link.status
    link.start()
    try:
        while True:
            news = link.take(wait=0.1)
            if (status := link.status) != shown:
                wait = wait or status.state == "connected" or bool(news)
                if status.state == "trouble" and not wait:
                    raise Refusal(status.advice)
                trouble = str(status.advice) or "The dock has gone. Looking for it…"
                listening = f"Listening to the dock on {status.port}."
                click.echo(listening if status.state == "connected" else trouble, err=True)
                shown = status
            for event in news:
                click.echo(json.dumps(events.to_json(event)) if as_json else _event_text(event))
    except KeyboardInterrupt:
        pass
    finally:
        link.stop()


@command.command("flash")
@click.option("--port", metavar="PORT", help="The Nano's serial port. Not needed if only one board is plugged in.")
@click.option("--baud", type=click.Choice(BAUD_RATES), help="Try only this rate.")
def flash_command(port: str | None, baud: int | None) -> None:
    """Write the dock's firmware to an Arduino Nano, with avrdude."""
    ports = system_ports()
    worked = flash(port or choose_port(ports), ports, click.echo, (baud,) if baud else BAUD_RATES)
    click.echo(f"The firmware is written and verified ({worked} baud). Try “companion dock watch”.")


@command.command()
@click.argument("scenarios", metavar="SCENARIO...", nargs=-1, required=True)
@json_option
@click.option("--times", is_flag=True, help='With --json, give each event its simulated time as "ms".')
@click.option("--pty", is_flag=True, help="Offer a serial port instead, and play in real time to whoever opens it.")
def simulate(scenarios: tuple[str, ...], as_json: bool, times: bool, pty: bool) -> None:
    """Play scenarios to the real firmware in a simulator, and print the events."""
    if pty:
        _serve(scenarios)
        return

    def to_json(timed: Timed) -> dict[str, Any]:
        return {"events": [events.to_json(event) | ({"ms": ms} if times else {}) for ms, event in timed]}

    def to_text(timed: Timed) -> str:
        return "".join(f"\n{ms / 1000:9.2f} s  {_event_text(event)}" for ms, event in timed) or "no events"

    each_file(scenarios, as_json, lambda file: bench.simulate(_read(file)), to_json, to_text)


def _serve(files: tuple[str, ...]) -> None:
    def play(file: str) -> None:
        scenario = _read(file)
        cable.wait_for_host()
        cable.play(scenario)

    with bench.SimulatedDock() as board, contextlib.suppress(KeyboardInterrupt), bench.Cable(board) as cable:
        click.echo(f"The simulated dock is on {cable.port}")
        each_file(files, False, play, lambda _nothing: {}, lambda _nothing: "played")


def _read(file: str) -> bench.Scenario:
    return bench.read_scenario(text.decode(text.read_bytes(Path(file))))


def _event_text(event: events.Event) -> str:
    match event:
        case events.Opened(beam):
            return f"opened: level {beam.level} {beam.side}"
        case events.Closed(beam, fell):
            return f"closed: level {beam.level} {beam.side}, {'something' if fell else 'nothing'} fell"
        case events.Unsure(candidates):
            return "unsure: " + " or ".join(f"level {beam.level} {beam.side}" for beam in candidates)
        case events.Twisted(levels):
            return "twisted: the top level" if levels == 1 else "twisted: the top two levels"
        case events.Placed(magnet):
            return f"placed: {magnet.pole} pole over the {magnet.corner} corner"
        case events.Missed(cause):
            return f"missed: events may have been lost ({cause})"
    return str(events.to_json(event)["event"])
