"""`companion demo`."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from companion.core.language import LANGUAGES
from companion.demo import SCENES, play_scene
from companion.frontends.kivy import graphics, launch
from companion.records.disk import saving

SIZES = {f"{width}x{height}": (width, height) for width, height in (*launch.SIZES, (600, 1024), (1024, 700))}


@click.command()
@click.option("--screenshots", type=click.Path(file_okay=False, path_type=Path), help="Save each kind of screen here.")
@click.option(
    "--film", type=click.Path(dir_okay=False, path_type=Path), help="Save it as an MP4, at 30 frames a second."
)
@click.option("--size", type=click.Choice(list(SIZES)), default="1280x800", show_default=True)
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="[default: en]")
@click.option("--scene", "scenes", type=click.Choice(SCENES), multiple=True, help="Play only this part.")
@click.option("--text-size", type=click.IntRange(80, 150), metavar="PERCENT", help="From 80 to 150.  [default: 100]")
@click.option("--fit", is_flag=True, help="Draw nothing, and try every size of window, language and text size.")
def command(
    screenshots: Path | None,
    film: Path | None,
    size: str,
    language: str | None,
    scenes: tuple[str, ...],
    text_size: int | None,
    fit: bool,
) -> None:
    """Play both games through the real screens, with no display and no hardware."""
    if fit and (screenshots or film):
        raise click.UsageError("--fit draws nothing, so it cannot save screenshots or a film.")
    if film is not None and film.suffix.lower() != ".mp4":
        raise click.BadParameter(f"{film} does not end in .mp4.", param_hint="--film")
    if screenshots is not None:
        with saving(screenshots):
            screenshots.mkdir(parents=True, exist_ok=True)
    launch.prepare(SIZES[size], offscreen=True)
    if not launch.open_window():
        raise click.ClickException(str(graphics.advice()))
    if fit:
        _check_fit(scenes or tuple(SCENES), language, text_size)
        return
    with _recording(film, SIZES[size]) if film else contextlib.nullcontext() as record:
        for scene in scenes or SCENES:
            for fault in play_scene(scene, language or "en", screenshots, (text_size or 100) / 100, film=record):
                click.echo(fault, err=True)
            click.echo(f"Played: {scene}")
    if film:
        click.echo(f"The film is {film}.")
    if screenshots or not film:
        click.echo(f"The screens are in {screenshots}." if screenshots else "Add --screenshots DIR to see the screens.")


def _recording(film: Path, size: tuple[int, int]) -> contextlib.AbstractContextManager[Callable[[Any], None]]:
    from companion.demo.driver import FRAMES_A_SECOND
    from companion.demo.mp4 import recording

    return recording(film, size, FRAMES_A_SECOND)


def _check_fit(scenes: tuple[str, ...], language: str | None, text_size: int | None) -> None:
    from companion.demo.fit import measuring_only
    from companion.frontends.kivy.settings import TEXT_SCALES

    count, (largest, *others) = 0, [text_size / 100] if text_size else TEXT_SCALES[::-1]
    with measuring_only():
        for code in [language] if language else LANGUAGES:
            for scene in scenes:
                for fault in play_scene(scene, code, None, largest, every_window=True, other_scales=others):
                    click.echo(f"{code}, {fault}", err=True)
                    count += 1
            for scale in (largest, *others):
                click.echo(f"Checked: {code}, {scale:.0%}")
    if count:
        raise click.ClickException(f"Things that do not fit: {count}.")
