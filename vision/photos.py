"""Photo files, as upright BGR pixels."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, features

from vision import files
from vision.arrays import Array
from vision.errors import Cause, VisionError

MOST_MEGABYTES = 150
MOST_MEGAPIXELS = 80

_TIFF_MARKS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_AVIF_BRANDS = (b"avif", b"avis")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# Behind clear pixels: a green that no cushion and no gem has.
_BACKDROP = (70, 110, 80)
_STRIP = 128
# Pillow's exif_transpose also writes the EXIF back, which fails on the odd tags of some cameras.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def read_photo(path: Path | str) -> Array:
    """Raises VisionError unless the file is a whole JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP within the limits."""
    return decode(files.read_bytes(Path(path), MOST_MEGABYTES), path)


def decode(data: bytes, name: object) -> Array:
    with _opened(data, name) as image:
        plain = _plain_jpeg(image, data)
        return _pixels(image) if plain is None else plain


def read_small(path: Path, side: int) -> Image.Image:
    """As RGBA, no longer than `side`. A JPEG is decoded only as finely as that needs."""
    with _opened(files.read_bytes(path, MOST_MEGABYTES), path) as image:
        image.draft(None, (side, side))
        small = Image.fromarray(cv2.cvtColor(_pixels(image), cv2.COLOR_BGR2RGBA))
    small.thumbnail((side, side))
    return small


@contextlib.contextmanager
def _opened(data: bytes, name: object) -> Iterator[Image.Image]:
    formats = _formats(data, name)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            if image.format == "TIFF":
                _pass_over_previews(image, name)
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise VisionError(Cause.TOO_MANY_PIXELS, name, MOST_MEGAPIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, OverflowError):
        raise VisionError(Cause.DAMAGED_PHOTO, name) from None


def _formats(data: bytes, name: object) -> list[str]:
    """By the file's first bytes, since names lie."""
    if data.startswith((b"\xff\xd8", b"\x89PNG")) or data[8:12] == b"WEBP":
        return ["JPEG", "PNG", "WEBP"]
    if data.startswith(_TIFF_MARKS):
        return ["TIFF"]
    if data.startswith(b"BM") and data[15:18] == bytes(3):
        return ["BMP"]
    listed = data[8 : min(256, int.from_bytes(data[:4]))] if data[4:8] == b"ftyp" else b""
    brands = {listed[at : at + 4] for at in range(0, len(listed), 4)}
    if brands.intersection(_AVIF_BRANDS):
        if not features.check("avif"):
            raise VisionError(Cause.NO_DECODER, name, "AVIF")
        return ["AVIF"]
    if not brands.intersection(_HEIF_BRANDS):
        raise VisionError(Cause.NOT_A_PHOTO, name)
    try:
        import pi_heif  # slow to load, and absent on Android
    except ImportError:
        raise VisionError(Cause.NO_DECODER, name, "HEIC") from None
    pi_heif.register_heif_opener()
    return ["HEIF"]


def _pass_over_previews(tiff: Image.Image, name: object) -> None:
    """A camera's raw file is a TIFF too, of which only the small preview could be read."""
    try:
        while tiff.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
            tiff.seek(tiff.tell() + 1)
    except EOFError:
        raise VisionError(Cause.NOT_A_PHOTO, name) from None
    if tiff.info.get("compression", "raw") != "raw" and not features.check("libtiff"):
        raise VisionError(Cause.NO_DECODER, name, "TIFF")


def _turn(image: Image.Image) -> Image.Transpose | None:
    return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))


def _plain_jpeg(image: Image.Image, data: bytes) -> Array | None:
    """OpenCV gives BGR in half Pillow's time, but some versions fill a file that is cut short with grey."""
    if (image.format, image.mode) != ("JPEG", "RGB") or not data.endswith(b"\xff\xd9") or _turn(image) is not None:
        return None
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def _pixels(image: Image.Image) -> Array:
    image.load()
    turn = _turn(image)
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode == "F":  # shades from 0 to 1
        image = Image.fromarray((np.nan_to_num(np.asarray(image)).clip(0, 1) * 255).astype(np.uint8))
    elif (image.format, image.mode) == ("BMP", "RGBA") and image.getchannel("A").getbbox() is None:
        image = image.convert("RGB")  # many programs leave a BMP's fourth byte at zero
    if image.has_transparency_data:
        clear = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new("RGB", clear.size, _BACKDROP)
        image.paste(clear, mask=clear)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    if turn is not None:
        image = image.transpose(turn)
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    # By strips, so that a large photo is not held in memory a third and a fourth time.
    for top in range(0, image.height, _STRIP):
        strip = image.crop((0, top, image.width, min(top + _STRIP, image.height)))
        pixels[top : top + _STRIP] = np.frombuffer(strip.tobytes("raw", "BGR"), np.uint8).reshape(-1, image.width, 3)
    return pixels


def encode(frame: Array, suffix: str = ".jpg") -> bytes:
    options = [cv2.IMWRITE_JPEG_QUALITY, 95] if suffix == ".jpg" else []
    return cv2.imencode(suffix, frame, options)[1].tobytes()


def shrunk(frame: Array, size: tuple[int, int]) -> Array:
    """The frame at this width and height. Halving first is as smooth as INTER_AREA, and much faster."""
    while frame.shape[1] >= 2 * size[0] and frame.shape[0] >= 2 * size[1]:
        frame = cv2.resize(frame, (frame.shape[1] // 2, frame.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    smaller = frame.shape[1] > 1.3 * size[0]
    return cv2.resize(frame, size, interpolation=cv2.INTER_AREA if smaller else cv2.INTER_LINEAR)


def zoomed(frame: Array, zoom: float) -> Array:
    return shrunk(frame, (max(1, round(frame.shape[1] * zoom)), max(1, round(frame.shape[0] * zoom))))


def within(frame: Array, side: int) -> Array:
    """The frame, shrunk if its longer side is longer than that."""
    zoom = side / max(frame.shape[:2])
    return zoomed(frame, zoom) if zoom < 1 else frame
