"""python -m benchmarks.recognition PHOTOS [--stones FOLDER] [--tables FOLDER] [--only PART]

The published stones are from Gemstones Images (Kaggle, lsind18), as selected in Chow and Reyes-Aldasoro's hybchow/gems.
The tables are from Tremirre/cv-game-states-recognition, kasiabadio/image-recognition, nicolashahn/set-solver,
LeviRSelf/TTR-ImageAnalysis, brian-yu/cs4501-cv, tmikonen/magic_card_detector and the videos of benchmarks.footage.
The Examples' own script laid their cushions, with fresh seeds.
"""

import functools
import json
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import click
import cv2

from benchmarks.recognition import classical, laid, looks, scoring, spoiling
from benchmarks.recognition.scoring import Outcome, Photo
from vision import photos, recogniser, teaching, truth
from vision.errors import VisionError
from vision.lessons import Lesson
from vision.reading import COLOURS

PARTS = ("plain", "harder", "spoiled", "tables", "stones", "teaching", "speed", "memory")


def row(name: str, ours: list[Outcome], baseline: list[Outcome]) -> None:
    sure = [result for result in ours if result.sure]
    wrong, real = sum(not result.exact for result in sure), [result for result in ours if result.label]
    click.echo(
        f"{name:22} {len(ours):4} cushions  exact {scoring.exact(ours):6.1%}  "
        f"sure {len(sure) / max(1, len(ours)):6.1%}  "
        f"sure and wrong {wrong:2} ({wrong / max(1, len(sure)):.1%} of the sure)  "
        f"not there {len(ours) - len(real):3} in {len({one.photo for one in ours if not one.label}):2} photos  "
        f"real ones exact {scoring.exact(real):6.1%}  "
        f"baseline exact {scoring.exact(baseline):6.1%}"
    )


def compare(name: str, taken: Iterable[Photo]) -> tuple[list[Outcome], list[Outcome]]:
    listed = list(taken)
    name = f"{name} ({len(listed)})"
    ours, baseline = (scoring.outcomes(reader, listed) for reader in (recogniser.recognise, classical.recognise))
    row(name, ours, baseline)
    return ours, baseline


def plain(given: list[Photo]) -> None:
    both = compare("as given", given)
    for colour in COLOURS:
        row(f"  {colour}", *([one for one in side if one.label and one.label.colour == colour] for side in both))
    ours, baseline = map(scoring.final_score_right, both)
    click.echo(f"four-player final score right after a look at the unsure: {ours:.1%}, baseline {baseline:.1%}")


def taught(given: list[Photo]) -> None:
    usual = scoring.exact(scoring.outcomes(recogniser.recognise, given))
    for name, make in looks.NEW_LOOKS.items():
        first, second, *rest = make(17)
        before, _ = compare(name, rest)
        for how, marked in (("marked gems", True), ("counts only", False)):
            started = time.process_time()
            labels = [[one if marked else replace(one, gems=None) for one in photo.labels] for photo in (first, second)]
            try:
                profile = teaching.teach(map(Lesson.of, (first.frame, second.frame), labels))
            except VisionError:
                click.echo(f"  not taught by {how}: the gems could not be placed")
                continue
            seconds = time.process_time() - started
            reader = functools.partial(recogniser.recognise, profile=profile)
            errors = [sum(not one.exact for one in side) for side in (before, scoring.outcomes(reader, rest))]
            click.echo(
                f"  taught by {how} in {seconds:.1f} s: errors {errors[0]} -> {errors[1]}; "
                f"given photos exact {usual:.1%} -> {scoring.exact(scoring.outcomes(reader, given)):.1%}"
            )


def speed(tables: list[Path]) -> None:
    def best(work: Callable[[Path], object]) -> float:
        """The mean over the files of each one's best time in five, in seconds of CPU."""
        timers = [timeit.Timer(functools.partial(work, path), timer=time.process_time) for path in tables]
        return statistics.fmean(min(timer.repeat(5, 1)) for timer in timers)

    cv2.setNumThreads(1)
    decode = best(lambda path: cv2.imread(str(path)))
    ours = best(lambda path: recogniser.recognise(photos.read_photo(path)))
    baseline = best(lambda path: classical.recognise(photos.read_photo(path)))
    click.echo(
        f"table photo, read and counted: {ours * 1000:.0f} ms, {ours / decode:.1f} times cv2.imread "
        f"({decode * 1000:.0f} ms); baseline {baseline / decode:.1f} times; CPU time on one thread"
    )


def memory(table: Path) -> None:
    def count(path: Path) -> tuple[object, int]:
        # The peak that wait4 reports would include this process's own, from before the exec.
        peak = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
        program = f"{peak}; from companion.frontends.cli import main; main()"
        output = subprocess.check_output([sys.executable, "-c", program, "count", "--json", path], text=True)
        cushions = json.loads(output.splitlines()[0])["cushions"]
        kilobytes = int(output.split("VmHWM:")[1].split()[0])
        return sorted((one["colour"], *one["counts"].values()) for one in cushions), kilobytes // 1000

    small, small_peak = count(table)
    frame = photos.read_photo(table)
    zoom = (48e6 / frame[..., 0].size) ** 0.5
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.jpg"
        path.write_bytes(photos.encode(cv2.resize(frame, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)))
        large, large_peak = count(path)
    same = "the same" if large == small else "DIFFERENT"
    click.echo(f"{table.name} at 48 megapixels: {same} counts, peak {large_peak} MB ({small_peak} MB as given)")


@click.command()
@click.argument("folder", metavar="PHOTOS", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--stones", type=click.Path(exists=True, path_type=Path), help="Folders of photographs of real stones.")
@click.option("--tables", "real", type=click.Path(exists=True, path_type=Path), help="Photographs of real tables.")
@click.option("--only", type=click.Choice(PARTS), multiple=True)
def main(folder: Path, stones: Path | None, real: Path | None, only: tuple[str, ...]) -> None:
    """Measures the recogniser on a folder of JPEG photos, each with its truth beside it."""
    parts = only or PARTS
    given = [Photo(path.name, photos.read_photo(path), truth.read_truth(path)) for path in sorted(folder.glob("*.jpg"))]
    tables = [folder / photo.name for photo in given if photo.frame.shape[:2] == (1080, 1920)]
    click.echo(f"{len(given)} photos, OpenCV {cv2.__version__}")
    if "plain" in parts:
        plain(given)
    for part, changes in (("harder", spoiling.HARDER), ("spoiled", spoiling.SPOILED)):
        for name, change in changes.items() if part in parts else ():
            compare(name, spoiling.changed(change, given))
    if "tables" in parts and real:
        backgrounds = [photos.read_photo(path) for path in sorted(real.iterdir())]
        compare("on real tables", laid.with_cushions(backgrounds, given))
        compare("bare tables", laid.bare(backgrounds))
        compare("pasted patches", laid.with_patches(backgrounds, given))
    if "stones" in parts and stones:
        cut_out = looks.real_stones(stones)
        click.echo("photographs cut out: " + ", ".join(f"{kind} {len(found)}" for kind, found in cut_out.items()))
        compare("real stones", looks.staged("real stones", cut_out, 60))
    if "teaching" in parts:
        taught(given)
    if "speed" in parts and tables:
        speed(tables)
    if "memory" in parts and tables and sys.platform == "linux":
        memory(tables[0])


if __name__ == "__main__":
    main()
