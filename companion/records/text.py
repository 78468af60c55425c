"""Turns files as people have them into text and JSON, within limits."""

import codecs
import json
import math
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from companion.core.errors import Malformed
from companion.core.fields import shown
from companion.core.messages import _

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 20
# Once read, a value takes some 70 bytes, and a text is copied several times at up to 4 bytes a character.
MAX_VALUES, MAX_LINE = 2_000_000, 8 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


# What is left after the decoder's complaint when the text stops inside a word, a number or an escape.
_STUMP = re.compile(r"|t|tr|tru|f|fa|fal|fals|n|nu|nul|-|\.|[eE][+-]?|\\?u[0-9a-fA-F]{0,4}")


# What editors, people and chat programs add to JSON. Strings are matched only so that their insides are passed over.
_STRING = r'("(?:[^"\\]|\\.)*+"?)|'
_REMARK = re.compile(_STRING + r"(?://|#|```)[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r",(?=\s*+[]}])|(?<=[]}]),(?=\s*+\Z)", re.DOTALL)
_REMARK_MARKS = ("//", "#", "```")
_NOT_LINES = re.compile(r"(?:\s*+(?://|#|```).*)*+\s*+(\[|\{(?= *\n))")


class BrokenJson(Malformed):
    """Not JSON. It is `cut_short` if all that it lacks is its end."""

    def __init__(self, error: json.JSONDecodeError) -> None:
        reason = _("This is not valid JSON: the fault is at column {column}.").format(column=error.colno)
        super().__init__(reason, error.lineno)
        rest = error.doc[error.pos :].rstrip("\ufffd")
        self.cut_short = error.msg.startswith("Unterminated string") or _STUMP.fullmatch(rest) is not None


def too_large(most: int) -> Malformed:
    return Malformed(_("The file is too large: the limit is {size} MB.").format(size=f"{most / 2**20:.4g}"))


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise Malformed(_("This is a folder, not a file."))
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise Malformed(_("There is no such file.")) from None
    except OSError as error:
        raise Malformed(_("The file cannot be read: {cause}.").format(cause=error.strerror or error)) from None
    if len(data) > most:
        raise too_large(most)
    return data


def _check_values(data: bytes) -> None:
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        raise Malformed(_("The file holds too many values: the limit is {most}.").format(most=MAX_VALUES))


def _check_line(line: str) -> None:
    if len(line) > MAX_LINE:
        raise Malformed(_("A line or list is too long: the limit is {size} MB.").format(size=MAX_LINE // 2**20))


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # JSON starts with an ASCII character, so its zero byte shows UTF-16 without a mark.
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def decode(data: bytes) -> str:
    """The text, with plain line ends. A character cut short at the very end becomes U+FFFD."""
    _check_values(data)
    encoding = encoding_of(data)
    decoder = codecs.getincrementaldecoder(encoding)()
    # A flat battery can leave zeros in place of the last write, even from the middle of a character.
    unit = len("\0".encode(encoding))
    written = data[: math.ceil(len(data.rstrip(b"\0")) / unit) * unit]
    try:
        text = decoder.decode(written) + ("\ufffd" if decoder.getstate()[0] else "") + "\0" * (written != data)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Malformed(_("This is not UTF-8 or UTF-16 text. Save the file as UTF-8."), line) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen: set[str] = set()
        for key, _value in pairs:
            if key in seen:
                raise Malformed(_("{value} is given twice.").format(value=shown(key)))
            seen.add(key)
    return result


def _no_constant(word: str) -> Any:
    raise Malformed(_("{value} is not a number.").format(value=word))


def _finite(digits: str) -> float:
    number = float(digits)
    if math.isinf(number):
        raise ValueError(digits)
    return number


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_no_constant, parse_float=_finite)


def _too_deep(value: Any) -> bool:
    level = [value]
    for _depth in range(MAX_DEPTH):
        level = [
            item
            for holder in level
            if isinstance(holder, dict | list)
            for item in (holder.values() if isinstance(holder, dict) else holder)
        ]
        if not level:
            break
    return any(isinstance(holder, dict | list) for holder in level)


def _bare(text: str) -> str:
    """With spaces in place of comments, code fences and last commas, so that a fault stays at its line and column."""
    for extra in (_REMARK, _LAST_COMMA):
        text = extra.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    return text


def _decoded(text: str) -> Any:
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError:
        return _DECODER.decode(_bare(text).rstrip())


def parse_json(text: str) -> Any:
    if not text.strip():
        raise Malformed(_("The file is empty."))
    try:
        value = _decoded(text)
        too_deep = text.count("{") + text.count("[") > MAX_DEPTH and _too_deep(value)
    except json.JSONDecodeError as error:
        raise BrokenJson(error) from None
    except ValueError:
        raise Malformed(_("A number here is too long.")) from None
    except RecursionError:
        too_deep = True
    if too_deep:
        raise Malformed(_("This is nested too deeply: the limit is {most} levels.").format(most=MAX_DEPTH))
    return value


def as_lines(content: str) -> str:
    """JSON Lines from the same objects in one list, or each spread over several lines. Else the text itself."""
    if not (start := _NOT_LINES.match(content)):
        return content
    _check_line(content)
    whole = content if start[1] == "[" else "[" + re.sub(r"(?m)^}(?=\s*\{)", "},", _bare(content)) + "]"
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in parse_json(whole))


def rows_of(content: str) -> Iterator[tuple[int, str]]:
    """The rows of JSON Lines that hold something, each with its number."""
    for number, row in enumerate(content.split("\n"), 1):
        _check_line(row)
        if (row := row.strip().lstrip("\ufeff")) and not row.startswith(_REMARK_MARKS):
            yield number, row


def read_json(path: Path, most: int = MAX_BYTES) -> Any:
    return parse_json(decode(read_bytes(path, most)))
