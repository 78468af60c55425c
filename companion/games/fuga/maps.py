"""The owner's boards for Fuga: saved maps and unfinished tracings."""

import base64
import io
import re
import secrets
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from companion.core import fields
from companion.core.errors import Malformed, Refusal
from companion.core.fields import printable
from companion.core.messages import Words, _, joined
from companion.games.fuga.rules import citymap, places
from companion.games.fuga.rules.citymap import CityMap, Place, listed_places
from companion.games.fuga.rules.pieces import Road
from companion.records import disk, text

MAX_PICTURE_SIDE = 4096
FIRST_NAME = "My board"  # which is shown in the reader's language
OLD_LIST = "places"  # the id of the first release's list


@dataclass(frozen=True)
class Board:
    """A map with the JPEG that lies under it. `id` names its file among the saved maps."""

    city: CityMap
    picture: bytes | None = None
    id: str = ""


class SavedBoards(NamedTuple):
    maps: list[Board]
    tracings: list[Board]  # unfinished, so they may break a map's rules
    faults: list[Words]  # of the files that could not be read


def jpeg(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "JPEG", quality=85)
    return data.getvalue()


def new_id() -> str:
    return secrets.token_hex(6)


def read_file(path: Path) -> Board:
    """A map file from anywhere. Raises Malformed, naming the file and the place or road at fault."""
    with _naming(path):
        document = fields.fields(text.read_json(path), "map")
        return Board(citymap.read_playable_map(document, roadless=True), _read_picture(document.get("picture")))


def write_file(path: Path, board: Board) -> None:
    picture = {"picture": base64.b64encode(board.picture).decode()} if board.picture else {}
    disk.save_json(path, board.city.to_json() | picture)


def file_name(board: Board) -> str:
    """A name for an exported map that every system takes."""
    words = re.sub(r"[\W_]+", "-", board.city.name).strip("-")[:40]
    return f"fuga-{words or 'map'}.json"


def check(board: Board) -> None:
    """Refuses a board that no game could start on. It needs no roads."""
    citymap.read_playable_map(board.city.to_json(), roadless=True)


def save(board: Board) -> Board:
    """Saves a map over its earlier version, and deletes its tracing."""
    saved = replace(board, id=board.id or new_id())
    _write(saved)
    drop_tracing(saved.id)
    return saved


def rename(board: Board, typed: str) -> None:
    """Renames a saved map. A tracing of it stays, and takes the new name."""
    _write(replace(board, city=replace(board.city, name=fields.typed_name(typed))))


def extend(board_id: str, place: Place | str | None, road: Road | None) -> None:
    """Adds a place, a road or both to a saved map and to its tracing. A list takes only the place's name."""
    if saved := load(board_id):
        _write(_extended(saved, saved.city, place, road))
        if tracing := load_tracing(board_id):
            save_tracing(_extended(tracing, saved.city, place, road))


def _extended(board: Board, saved: CityMap, place: Place | str | None, road: Road | None) -> Board:
    """The road's ends are named as on the `saved` map. It is left out if one of them has been removed since."""
    city = board.city
    if place and places.key(place if isinstance(place, str) else place.name) not in map(places.key, city.names):
        city = city.with_names([place]) if isinstance(place, str) else city.with_place(place)
    at = {(x, y): name for name, x, y in city.places}
    names = {places.key(name): name for name in city.names}
    names |= {places.key(name): at[x, y] for name, x, y in saved.places if (x, y) in at}  # renamed, but not moved
    if road:
        start, end = (names.get(places.key(name)) for name in road[:2])
        if start and end and start != end:
            city = replace(city, roads=(*city.roads, Road(start, end, road.colour)))
    return replace(board, city=city)


def import_file(path: Path) -> Board:
    """Adds a map file to the saved maps, unless the same map is among them."""
    board = read_file(path)
    same = (kept for kept in saved_boards().maps if (kept.city, kept.picture) == (board.city, board.picture))
    return next(same, None) or save(board)


def load(board_id: str) -> Board | None:
    """A saved map, or None if it is gone or damaged."""
    try:
        return _read_saved(_map_path(board_id))
    except Malformed:
        return None


def delete(board_id: str) -> None:
    _remove(_map_path(board_id))


def saved_boards() -> SavedBoards:
    """Everything that is kept, by name. One damaged file never hides the others."""
    found = SavedBoards([], [], adopt_first_release())
    for folder, read, boards in (("maps", _read_saved, found.maps), ("tracings", _read_tracing, found.tracings)):
        for path in sorted((disk.data_folder() / folder).glob("*.json")):
            try:
                boards.append(read(path))
            except Malformed as fault:
                found.faults.append(fault.reason)
        boards.sort(key=lambda board: places.key(board.city.name))
    return found


def save_tracing(board: Board) -> None:
    """Runs after every stroke, so the picture, which never changes, is written once and beside it."""
    path = _tracing_path(board.id)
    if board.picture and not path.with_suffix(".jpg").exists():
        disk.write_whole(path.with_suffix(".jpg"), board.picture)
    disk.save_json(path, board.city.to_json())


def load_tracing(board_id: str) -> Board | None:
    """A tracing, or None if there is none or it is damaged."""
    try:
        return _read_tracing(_tracing_path(board_id))
    except Malformed:
        return None


def drop_tracing(board_id: str) -> None:
    _remove(_tracing_path(board_id))
    _remove(_tracing_path(board_id).with_suffix(".jpg"))


def adopt_first_release() -> list[Words]:
    """Makes a board of the first release's list of places, and a tracing of its photo. Gives any faults."""
    faults = []
    for name in (OLD_LIST, "board-photo"):
        if (path := disk.data_folder() / f"{name}.json").exists():
            try:
                board, kept = _read_first_release(path), load(name) or load_tracing(name)
                if kept != board and (board.picture or board.city.places):
                    playable = len(board.city.places) >= places.MIN_PLACES
                    (save if playable else save_tracing)(replace(board, id=new_id() if kept else name))
                _remove(path)
            except Refusal as fault:
                faults.append(fault.reason)
    return faults


def _write(board: Board) -> None:
    check(board)
    write_file(_map_path(board.id), board)


def _remove(path: Path) -> None:
    with disk.saving(path):
        disk.remove(path)


def _map_path(board_id: str) -> Path:
    # An id can come from a record's header, so it must not lead out of the folder.
    if not board_id or re.search(r"[/\\:\x00]", board_id):
        raise Malformed(_("There is no such file."))
    return disk.data_folder() / "maps" / f"{board_id}.json"


def _tracing_path(board_id: str) -> Path:
    return disk.data_folder() / "tracings" / _map_path(board_id).name


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Puts the file's name before a fault."""
    try:
        yield
    except Malformed as fault:
        name = printable(path.name)
        where = f"{name}:{fault.line}" if fault.line else name
        raise Malformed(joined([where, fault.reason], ": ")) from None


def _read_saved(path: Path) -> Board:
    return replace(read_file(path), id=path.stem)


def _read_tracing(path: Path) -> Board:
    with _naming(path):
        city, photo = citymap.read_map(disk.load_json(path), unfinished=True), path.with_suffix(".jpg")
        if saved := load(path.stem):
            return replace(saved, city=replace(city, name=saved.city.name))
        return Board(city, _checked_picture(text.read_bytes(photo)) if photo.exists() else None, path.stem)


def _read_first_release(path: Path) -> Board:
    with _naming(path):
        document = disk.load_json(path)
        if path.stem != OLD_LIST:
            return Board(CityMap(FIRST_NAME, (), ()), _read_picture(document.get("picture")), path.stem)
        rows = fields.sequence(fields.required(document, "places"), "places", places.MAX_PLACES)
        names = {places.key(name): name for name in (fields.name(row, "places") for row in rows)}
        return Board(replace(listed_places(tuple(names.values())), name=FIRST_NAME), None, path.stem)


def _read_picture(value: object) -> bytes | None:
    if value is None:
        return None
    try:
        data = base64.b64decode("".join(value.split()), validate=True) if isinstance(value, str) else b""
    except ValueError:
        data = b""
    return _checked_picture(data)


def _checked_picture(data: bytes) -> bytes:
    too_large = Malformed(
        _("The picture is too large: the limit is {most} pixels a side.").format(most=MAX_PICTURE_SIDE)
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
            if max(image.size) > MAX_PICTURE_SIDE:
                raise too_large
            image.draft("L", (1, 1))  # decodes it small, which is enough to find one that was cut short
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Malformed(_("The map’s picture is not a whole JPEG in base64.")) from None
    return data
